"""The headings that mail programs put above an earlier mail, when they quote or forward it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from steward.evidence.names import given_name
from steward.evidence.threads import is_forward, is_reply

_LONGEST_LINE = 400
_LONGEST_HEADING = 60
_LONGEST_DATE = 32
_FORWARD = (
    r"forwarded (?:message|by)|weitergeleitete nachricht|message transféré|mensaje reenviado|messaggio inoltrato"
    r"|doorgestuurd bericht|mensagem encaminhada"
)
_FORWARD_BANNER = re.compile(
    rf"[-_=]{{2,}}+\s?(?:{_FORWARD})"
    r"|(?:begin forwarded message|anfang der weitergeleiteten nachricht|début du message réexpédié)\s?:",
    re.IGNORECASE,
)
_REPLY_BANNER = re.compile(
    r"[-_=]{2,}+\s?(?:original (?:message|appointment|text)|reply (?:message|separator)|ursprüngliche nachricht"
    r"|message d['’]origine|mensaje original|messaggio originale|oorspronkelijk bericht|mensagem original|原始邮件)",
    re.IGNORECASE,
)
_FIELD = re.compile(r"\*{0,2}[^\W\d_][\w-]{0,20}+(?: \w{1,12}+)?\s?[:：](?!//)\*{0,2}\s*+(.*)")
_FROM = re.compile(r"\*{0,2}(?:From|Von|De|Da|Van|Från|Fra|Od|От|发件人|差出人)\s?[:：]")
_DATE = re.compile(r"\*{0,2}(?:Date|Datum|Fecha|Data)\s?:")
_SENT = re.compile(
    r"\*{0,2}(?:Sent|Gesendet|Envoyé|Enviad[oa](?: el| em)?|Inviato|Verzonden|Skickat|Sendt|Отправлено"
    r"|发送时间|送信日時)\s?[:：]"
)
_SUBJECT = re.compile(r"\*{0,2}(?:Subject|Betreff|Objet|Asunto|Assunto|Oggetto|Onderwerp)\s?[:：]")
_TO = re.compile(r"To:(?:\s|$)")
_ADDRESS = re.compile(r"[\w.+'-]{1,64}+@[\w-]++\.[\w.-]++")
_TIME = re.compile(r"\b\d{1,2}[:.h]\d\d\b")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\b\d{1,2}[/.]\d{1,2}[/.]\d\d\b")
# Lotus Notes ends a line with the date, after the author's name or under it.
_NOTES_DATE = re.compile(
    r"(?:\bon )?(?:\d{1,2}[/.]\d{1,2}[/.]\d{2,4}|\d{4}-\d\d-\d\d) \d{1,2}:\d\d(?::\d\d)?(?: ?[AP]M)?"
    r"(?: [A-Z][A-Z\d]{2,3})?$"
)
_WROTE = r"wrote|writes|schrieb|a écrit|escribió|ha scritto|schreef|escreveu|skrev|kirjoitti|napisał|написал|пишет|写道"
_ENDS_IN_WROTE = re.compile(
    rf"(?:{_WROTE})(?:\(а\)|\(a\))?\s?[:：]$|\b(?:schrieb|schreef|skrev)\b.*:$|@\S+>\s?:$",
)
_OPENS_WITH_DATE = re.compile(r"(?:On|Am|Le|El|Il|Op|Em|Den|At|W dniu|在|In a message dated)\b.*\d|\d{4}[-/年]\d")
_YEAR_THEN_NAME = re.compile(r"\d{4}, (?:[A-Z][\w.'’-]*+ ){1,3}wrote:$")
_AUTHOR_WROTE = re.compile(rf".*\d(?: ?[AP]M)?,? (\D+?|.*@.*) (?:{_WROTE})")
_GROUPWISE = re.compile(r">>> (.+?) \d\d/\d\d/\d{2,4} \d\d:\d\d(?::\d\d)? ?(?:[AP]M)? ?>>>$")
_RULE = re.compile(r"[-_=]{8,}$")
_QUOTE_MARKS = re.compile(r"^(?:[ \t]*+>(?!>> \S.*>>>))++ ?", re.MULTILINE)


class Heading(NamedTuple):
    start: int
    end: int
    """The number of the first line after it."""
    author: str = ""
    forward: bool = False
    attribution: bool = False
    """A line like "On Monday, Ada wrote:". The lines that it quotes may be marked, and others may follow them."""


def trimmed(lines: list[str]) -> list[str]:
    """Lines in the form that `headings` reads."""
    return [line.strip() if len(line) <= _LONGEST_LINE else line.lstrip()[:_LONGEST_LINE] for line in lines]


def headings(lines: list[str]) -> Iterator[Heading]:
    end = 0
    for number, line in enumerate(lines):
        # Most lines are prose, and only a banner has no colon.
        may_start = number >= end and line and (":" in line or "：" in line or line[0] in "-_=")
        if may_start and (heading := _heading_at(lines, number)):
            yield heading._replace(start=max(end, _with_rule_above(lines, heading.start)))
            end = heading.end


def author_of(heading: Heading) -> str:
    """Their name, or else their address. Empty if the heading gives neither."""
    address = _ADDRESS.search(heading.author)
    return given_name(heading.author.replace("[mailto:", "<")) or (address[0] if address else "")


def without_quote_marks(text: str) -> str:
    return _QUOTE_MARKS.sub("", text)


def forwarded_text(subject: str, rest: str, limit: int) -> str:
    """The start of the mail that a mail forwards, under a From line if its heading names the author."""
    lines = without_quote_marks(rest[: 20 * limit]).split("\n")
    found = list(headings(trimmed(lines)))
    if not found:
        return ""
    # Outlook heads a forward as it does a reply, and people give a forward a subject of their own.
    answers = is_reply(subject) or (found[0].attribution and not is_forward(subject))
    if answers and not found[0].forward:
        return ""
    return _first_mail(lines, found)[:limit]


def quoted_text(rest: str, limit: int) -> str:
    """The start of the first earlier mail in a mail's history, in the same form. Lines marked ">" need no heading."""
    history = rest[: 20 * limit]
    lines = without_quote_marks(history).split("\n")
    marked = (line for line, written in zip(lines, history.split("\n"), strict=True) if line != written)
    return (_first_mail(lines, found) if (found := list(headings(trimmed(lines)))) else "\n".join(marked))[:limit]


def _first_mail(lines: list[str], found: list[Heading]) -> str:
    # One who only passed it on wrote nothing, and then the next mail down is what was forwarded.
    for heading, end in zip(found, [*(each.start for each in found[1:]), len(lines)], strict=True):
        if text := "\n".join(line.rstrip() for line in lines[heading.end : end]).strip():
            author = author_of(heading)
            return f"From: {author}\n\n{text}" if author else text
    return ""


def _heading_at(lines: list[str], number: int) -> Heading | None:
    line = lines[number]
    if line[0] == ">":
        groupwise = _GROUPWISE.match(line)
        return Heading(number, number + 1, groupwise[1]) if groupwise else None
    if (forward := bool(_FORWARD_BANNER.match(line))) or _REPLY_BANNER.match(line):
        return _under_banner(lines, number)._replace(start=number, forward=forward)
    return _fields(lines, number) or _notes(lines, number) or _columns(lines, number) or _attribution(lines, number)


def _under_banner(lines: list[str], number: int) -> Heading:
    wrapped = not lines[number].endswith(("-", "_", "=", ":")) and "".join(lines[number + 1 : number + 2]).endswith(
        "--"
    )
    after = number + 1 + wrapped
    for each in [each for each in range(after, min(after + 12, len(lines))) if lines[each]][:4]:
        if heading := _fields(lines, each) or _notes(lines, each):
            return heading
    return Heading(number, after)


def _fields(lines: list[str], number: int) -> Heading | None:
    """From, Sent, To and Subject. In an unknown language they are told by their shape: an address, then a time."""
    if not (first := _FIELD.match(lines[number])):
        return None
    below = lines[number + 1 : number + 8]
    if _FROM.match(lines[number]):
        # An itinerary has From, To and Date too, but no address or subject.
        known = any(
            _SENT.match(each) or _SUBJECT.match(each) or ("@" in first[1] and _DATE.match(each)) for each in below
        )
        if known:
            return Heading(number, _end_of_fields(lines, number), _NOTES_DATE.sub("", first[1]))
    is_first = number == 0 or not _FIELD.match(lines[number - 1])
    is_block = is_first and len(below) > 2 and all(map(_FIELD.match, below[:3]))
    if is_block and "<" in first[1] and _ADDRESS.search(first[1]) and _is_a_moment(below[0]):
        return Heading(number, _end_of_fields(lines, number), first[1])
    return None


def _notes(lines: list[str], number: int) -> Heading | None:
    """Lotus Notes: the author and the date without labels, then To, cc and Subject."""
    if not (date := _NOTES_DATE.search(lines[number], len(lines[number]) - _LONGEST_DATE)):
        return None
    below = [each for each in lines[number + 1 : number + _LONGEST_HEADING] if each]
    if not (any(map(_TO.match, below[:4])) and any(map(_SUBJECT.match, below))):
        return None
    start, author = number, lines[number][: date.start()].removeprefix("From:")
    while not author and start > max(number - 3, 0) and lines[start - 1]:
        start -= 1
        author = "" if lines[start].startswith("Sent by:") else lines[start].removeprefix("From:")
    return Heading(start, _end_of_fields(lines, number), author)


def _columns(lines: list[str], number: int) -> Heading | None:
    """Lotus Notes again: the author and the date on the left, and To, cc and Subject on the right."""
    if "  To: " not in lines[number]:
        return None
    last = min(number + _LONGEST_HEADING, len(lines))
    end = next((each for each in range(number, last) if not lines[each]), last)
    block = "\n".join(lines[number:end])
    if not ("cc:" in block and "Subject:" in block and _TIME.search(block)):
        return None
    start = number - (number > 0 and bool(lines[number - 1]))
    return Heading(start, end, " ".join(line.partition("  ")[0] for line in lines[start : number + 1]))


def _attribution(lines: list[str], number: int) -> Heading | None:
    """Prose may say "On 3 May the auditor wrote:" too. A program gives the time or an address, or marks the quote."""
    line = lines[number]
    if line[-1] not in ":：":
        return None
    wrapped = number > 0 and not _OPENS_WITH_DATE.match(line) and bool(_OPENS_WITH_DATE.match(lines[number - 1]))
    whole = f"{lines[number - 1]} {line}" if wrapped else line
    marked = next(filter(None, lines[number + 1 : number + 5]), "").startswith(">")
    if _ENDS_IN_WROTE.search(line):
        exact = _is_a_moment(whole) or _YEAR_THEN_NAME.search(whole) or (_ADDRESS.search(whole) and _YEAR.search(whole))
        found = marked or bool(exact and _OPENS_WITH_DATE.match(whole))
    else:
        found = _is_a_moment(whole) and (marked or bool("<" in whole and _ADDRESS.search(whole)))
    if not found:
        return None
    author = _AUTHOR_WROTE.match(whole)
    return Heading(number - wrapped, number + 1, author[1] if author else "", attribution=True)


def _is_a_moment(line: str) -> bool:
    return bool(_YEAR.search(line) and _TIME.search(_YEAR.sub("", line)))


def _end_of_fields(lines: list[str], number: int) -> int:
    """Lists of recipients wrap and Notes leaves gaps, so the subject ends a heading. Without one, a gap does."""
    last = min(number + _LONGEST_HEADING, len(lines))
    gap = next((each for each in range(number, last) if not lines[each]), last)
    for each in range(number + 1, last):
        if _SUBJECT.match(lines[each]):
            return next((end for end in range(each + 1, gap) if not _FIELD.match(lines[end])), max(gap, each + 1))
        if _FROM.match(lines[each]) and each > gap:
            break
    return gap


def _with_rule_above(lines: list[str], number: int) -> int:
    above = next((each for each in range(number - 1, max(number - 3, -1), -1) if lines[each]), number)
    return above if _RULE.match(lines[above]) else number
