"""Separating what a sender newly wrote from quoted history, forwarded text and signature."""

import re

from steward.evidence.mail.history import headings, trimmed

_NOT_A_QUOTE = re.compile(r">(?:From |[=$£€]?\d++(?![.)]\s))")
_DEVICE = re.compile(
    r"(?:sent (?:from|with|via) (?:my |mail for |outlook|yahoo|proton|gmail)[\w ]{0,25}\.?"
    r"|get outlook for \w+(?: ?<\S+>)?|von meinem \w+ gesendet|envoyé de mon \w+|enviado desde mi \w+)$",
    re.IGNORECASE,
)
_FOOTER = re.compile(
    r"-- ++$|confidentiality notice\b|you received this message because you are subscribed"
    r"|this (?:e-?mail|message|communication)\b.{0,80}\b(?:is|are|may)\b.{0,40}\b(?:confidential|privileged)\b"
    r".{0,120}\bintended\b",
    re.IGNORECASE,
)
_SIGN_OFF = re.compile(
    r"(?:(?:best|kind|warm|many|with) )?(?:regards|wishes|thanks)[,.!]?$|(?:best|cheers|sincerely|thank you|yours \w+"
    r"|all the best|cordialement|saludos|(?:mit freundlichen|viele|beste) grü(?:ß|ss)en?)[,.!]?$",
    re.IGNORECASE,
)
_PROSE = re.compile(r"\?(?:\s|$)|^p\.? ?s\b|\b(?:i|we|you|please|is|are|will)\s|^(?:[-*•]|\d[.)])\s", re.IGNORECASE)
_POSTSCRIPT = re.compile(r"p\.? ?s\b", re.IGNORECASE)
_WARNING = re.compile(
    r"\W{0,4}(?:(?:caution|warning|attention|notice)\W{1,5})?"
    r"(?:external(?: e-?mail| sender| message)(?:\W{0,3}$|\W{1,4}(?=.*\b(?:click|caution|phishing|suspicious)))"
    r"|this (?:e-?mail|message) (?:originated|came|comes|was sent|is) from (?:outside|an external)"
    r"|(?:you|some people who received this message) don['’]t often get e-?mail from )",
    re.IGNORECASE,
)
_SAFETY_ADVICE = re.compile(r"\b(?:click|links|attachments|sender|phishing|suspicious|safe)\b", re.IGNORECASE)
_NAME_AND_TITLE = re.compile(r"[^\W\d_][\w.'’-]*+(?: [\w.'’-]++){1,3} [|•] [^|]")
_WARNING_LINES = 10
_SIGNATURE_LINES = 12


def split_body(body: str) -> tuple[str, str]:
    """The new text and the rest. Every line lands in one or the other, and answers between quotes are new text."""
    lines = body.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    marks = trimmed(lines)
    old = _history(marks)
    old.update(number for number, mark in enumerate(marks) if _DEVICE.match(mark))
    old.update(_warnings(marks))
    new = [number for number, mark in enumerate(marks) if mark and number not in old]
    old.update(new[_signature([lines[number] for number in new])])
    for number in range(1, len(marks)):
        if not marks[number] and number - 1 in old:
            old.add(number)
    new_lines = [line.rstrip() for number, line in enumerate(lines) if number not in old]
    return "\n".join(new_lines).strip(), "\n".join(lines[number] for number in sorted(old)).strip()


def _history(marks: list[str]) -> set[int]:
    old = {number for number, mark in enumerate(marks) if mark[:1] == ">" and not _NOT_A_QUOTE.match(mark)}
    for heading in headings(marks):
        if not (heading.attribution and next(filter(None, marks[heading.end : heading.end + 4]), "").startswith(">")):
            return old.union(range(heading.start, len(marks)))
        old.update(range(heading.start, heading.end))
    return old


def _warnings(marks: list[str]) -> set[int]:
    """The lines that a mail gateway put above the sender's own."""
    lines: set[int] = set()
    continues = False
    for number, mark in enumerate(marks[:_WARNING_LINES]):
        if _WARNING.match(mark) or (continues and mark and _SAFETY_ADVICE.search(mark)):
            lines.add(number)
        elif mark:
            break
        continues = number in lines
    return lines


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


def _is_name(line: str) -> bool:
    words = line.split()
    return len(words) <= 4 and not words[-1][0].islower() and not line.endswith(":")
