"""What stands around a sender's own words and can be told from one mail: banners, signatures and footers."""

import re

_DEVICE = re.compile(
    r"(?:sent (?:from|with|via) (?:my |mail for |outlook|yahoo|proton|gmail)[\w ]{0,30}\.?(?: \(www\.\S+\))?"
    r"|get outlook for \w+(?: ?[<(]\S+[>)])?|von meinem \w+ gesendet|envoyé de mon \w+|enviado desde mi \w+)$",
    re.IGNORECASE,
)
_FOOTER = re.compile(
    r"-- ++$|confidentiality notice\b|you (?:have )?received this (?:message|e-?mail) because\b"
    r"|this (?:e-?mail|message|communication)\b.{0,80}\b(?:is|are|may)\b.{0,40}\b(?:confidential|privileged)\b"
    r".{0,120}\bintended\b",
    re.IGNORECASE,
)
_LEGAL_WORD = re.compile(
    r"confidential|privileged|intended\s+(?:recipient|addressee|only|solely)|in\s+error|prohibited|unauthori[sz]ed"
    r"|notify\s+the\s+sender|disseminat"
)
_ABOUT_THIS_MAIL = re.compile(r"\bthis\s+(?:e-?mail|message|communication|transmission|electronic)")
_JOINING = re.compile(
    r"microsoft teams(?: meeting| need help\?.*)?$|join (?:zoom meeting|with google meet|microsoft teams meeting)\b"
    r"|.{1,60} is inviting you to a scheduled zoom meeting|-::~:~::~",
    re.IGNORECASE,
)
_JOINING_DETAIL = re.compile(r"://|\d{3}|^join\b|^or call in\b|^please do not edit\b|^for organi[sz]ers", re.IGNORECASE)
_SIGN_OFF = re.compile(
    r"(?:(?:best|kind|warm|many|with) )?(?:regards|wishes|thanks)[,.!]?$|(?:best|cheers|sincerely|thank you|yours \w+"
    r"|all the best|cordially|cordialement|saludos|(?:mit freundlichen|viele|beste) grü(?:ß|ss)en?)[,.!]?$",
    re.IGNORECASE,
)
_PROSE = re.compile(r"\?(?:\s|$)|^p\.? ?s\b|\b(?:i|we|you|please|is|are|will)\s|^(?:[-*•]|\d[.)])\s", re.IGNORECASE)
_POSTSCRIPT = re.compile(r"p\.? ?(?:p\.? ?)?s\b", re.IGNORECASE)
_AFTERTHOUGHT = re.compile(
    r"^\W{0,3}(?:p\.? ?(?:p\.? ?)?s|n\.?b|oh|also|and|btw|by the way|one more|forgot|sorry|update|edit|reminder)\b"
    r"|\b(?:can|could|would|will) you\b|\bI(?:['’]ll| will| need| forgot)\b"
    r"|\b(?:by|before|due(?: on)?) (?:the )?(?:\d|today|tomorrow|tonight|noon|end of|eod|cob|next|(?-i:[A-Z][a-z]+ \d)"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day)",
    re.IGNORECASE,
)
_POINTS_DOWN = re.compile(r"\b(?:below|following|as follows)\b", re.IGNORECASE)
_WARNING = re.compile(
    r"\W{0,4}(?:(?:caution|warning|attention|notice)\W{1,5})?"
    r"(?:external(?: e-?mail| sender| message)(?:\W{0,3}$|\W{1,4}(?=.*\b(?:click|caution|phishing|suspicious))"
    r"|[.:!\]*]{1,3}\s(?=.*\b(?:sender|links|attachments|expecting)\b))"
    r"|this (?:e-?mail|message|sender) (?:originated|came|comes|was sent|is) (?:from )?(?:outside|an external)"
    r"|(?:you|some people who received this message) don['’]t often get e-?mail from )",
    re.IGNORECASE,
)
_SAFETY_ADVICE = re.compile(r"\b(?:click|links|attachments|sender|phishing|suspicious|safe)\b", re.IGNORECASE)
_NAME_AND_TITLE = re.compile(r"[^\W\d_][\w.'’-]*+(?: [\w.'’-]++){1,3} [|•] [^|]")
_WARNING_LINES = 10
_SIGNATURE_LINES = 12
_LONGEST_FOOTER = 1500


def boilerplate_lines(lines: list[str], sender_name: str) -> set[int]:
    """The numbers of the lines that the sender did not write for this mail. Quoted lines must be given as empty."""
    marks = [line.strip() for line in lines]
    found = {number for number, mark in enumerate(marks) if _DEVICE.match(mark)}
    whole = "\n".join(marks).lower()
    found |= _warnings(marks) | _disclaimers(marks, whole) | _joining_instructions(marks, whole)
    written = [number for number, mark in enumerate(marks) if mark and number not in found]
    found.update(written[_signature([lines[number] for number in written])])
    return found | _under_signature(["" if number in found else mark for number, mark in enumerate(marks)], sender_name)


def is_for_this_mail(paragraph: str) -> bool:
    """Whether it is an afterthought, asks or promises in person, or sets a deadline. A footer does none of these."""
    return bool(_AFTERTHOUGHT.search(" ".join(paragraph.split())))


def closes_the_mail(line: str, sender_name: str) -> bool:
    """A sign-off, or the sender's name."""
    line, names = line.strip(" -,").casefold(), sender_name.casefold().split()
    return len(line) < 60 and bool(_SIGN_OFF.match(line) or line in names[:1] or _is_full_name(line, names))


def _is_full_name(line: str, names: list[str]) -> bool:
    words = line.partition(",")[0].split()
    return len(names) > 1 and 1 < len(words) <= 4 and (words[0], words[-1]) == (names[0], names[-1])


def _warnings(marks: list[str]) -> set[int]:
    """The lines that a mail gateway put above the sender's own."""
    lines: set[int] = set()
    continues = False
    for number, mark in enumerate(marks[:_WARNING_LINES]):
        if _WARNING.match(mark[:400]) or (continues and mark and _SAFETY_ADVICE.search(mark)):
            lines.add(number)
        elif mark:
            break
        continues = number in lines
    return lines


def _disclaimers(marks: list[str], whole: str) -> set[int]:
    """Paragraphs about "this message" that have three different legal phrases, from the first line with either."""
    if "confidential" not in whole and "privileged" not in whole:
        return set()
    lines: set[int] = set()
    start = 0
    for paragraph in whole.split("\n\n"):
        own = paragraph.split("\n")
        if _ABOUT_THIS_MAIL.search(paragraph) and len(set(_LEGAL_WORD.findall(paragraph))) >= 3:
            legal = [n for n, line in enumerate(own) if _ABOUT_THIS_MAIL.search(line) or _LEGAL_WORD.search(line)]
            if legal and any(marks[: start + legal[0]]) and not is_for_this_mail(paragraph):
                lines.update(range(start + legal[0], start + len(own)))
        start += len(own) + 1
    return lines


def _joining_instructions(marks: list[str], whole: str) -> set[int]:
    """What Teams, Zoom and Meet add to an invitation, with the rule above it."""
    if "://" not in whole or not any(name in whole for name in ("teams", "zoom", "google meet")):
        return set()
    start = next((number for number, mark in enumerate(marks) if _JOINING.match(mark)), len(marks))
    end = start + 1
    while end < len(marks) and (_JOINING_DETAIL.search(marks[end]) or not _PROSE.search(marks[end])):
        if is_for_this_mail(marks[end]):
            break
        end += 1
    while 0 < start < len(marks) and not marks[start - 1].strip("_-"):
        start -= 1
    return set(range(start, min(end, len(marks))))


def _signature(lines: list[str]) -> slice:
    """Of the new lines that are not empty: a footer, and what stands under the name after a sign-off."""
    start = next((number for number, line in enumerate(lines) if _FOOTER.match(line)), len(lines))
    end = next((number for number in range(start, len(lines)) if _POSTSCRIPT.match(lines[number])), len(lines))
    # Bare dashes and "Thanks" also come in the middle of a mail, so what follows must not read as prose.
    for number in range(start - 1, max(start - _SIGNATURE_LINES, 0), -1):
        line = lines[number].strip()
        if line == "--":
            start = number
        elif len(line) > 100 or _PROSE.search(line):
            break
        elif number > 1 and _SIGN_OFF.match(lines[number - 1].strip()) and _is_name(line):
            return slice(min(start, number + 1), end)
        elif _NAME_AND_TITLE.match(line) and line.startswith(f"{lines[number - 1].strip()} "):
            return slice(number, end)
    return slice(start, end)


def _under_signature(marks: list[str], sender_name: str) -> set[int]:
    """The sender's full name with a title or a firm under it ends the mail. Paragraphs below that are its footer."""
    names = sender_name.casefold().split()
    named = [n for n, mark in enumerate(marks) if 0 < len(mark) < 60 and _is_full_name(mark.casefold(), names)]
    if not named:
        return set()
    above, below = "\n".join(marks[: named[-1]]), "\n".join(marks[named[-1] + 1 :])
    block, *paragraphs = below.split("\n\n")
    is_signature = block[:1].strip() and block.count("\n") < _SIGNATURE_LINES and not _PROSE.search(block)
    if not is_signature or len(above.split()) < 4 or len(below) > _LONGEST_FOOTER or _POINTS_DOWN.search(above):
        return set()
    lines: set[int] = set()
    start = named[-1] + block.count("\n") + 3
    for paragraph in paragraphs:
        length = paragraph.count("\n") + 1
        # Lists, tables and dates that someone pastes below their name are no footer.
        if len(paragraph.split()) > 5 and paragraph.endswith((".", "!")) and not is_for_this_mail(paragraph):
            lines.update(range(start, start + length))
        start += length + 1
    return lines


def _is_name(line: str) -> bool:
    words = line.split()
    return len(words) <= 4 and not words[-1][0].islower() and not line.endswith(":")
