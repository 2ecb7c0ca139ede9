"""A message divided by who wrote each part of it, and those parts cut into short windows."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from steward.evidence.mail.history import Heading, author_of, headings, trimmed, without_quote_marks
from steward.evidence.message import StoredMessage
from steward.evidence.threads import is_forward
from steward_protocol.answers import Part, Passage
from steward_protocol.language.dates import find_dates
from steward_protocol.language.sentences import sentence_spans

WINDOW = 300
MAX_NAME = 60
_LONGEST_PART = 20_000
_LONGEST_SIGNATURE = 400
_LONGEST_RECIPIENTS = 80
_RECIPIENTS = re.compile(r"To:\s*(.+)")


def sections(message: StoredMessage, sent: Passage, *, history: bool) -> list[Passage]:
    """`sent` is the message's new text. With `history`, the earlier mails that it forwards or quotes follow it."""
    lines = without_quote_marks(message.rest[:_LONGEST_PART]).split("\n")
    found = list(headings(trimmed(lines)))
    parts = [sent.model_copy(update={"text": _tidy(sent.text[:_LONGEST_PART])})]
    # With no heading, only the marks tell a quotation from a signature.
    below = message.rest.split("\n", len(lines))[: found[0].start if found else None]
    if is_forward(message.subject) and not found:
        found = [Heading(0, 0)]
    elif signature := _tidy("\n".join(line for line in below if not line.lstrip().startswith(">"))):
        parts.append(sent.model_copy(update={"part": "signature", "text": signature[:_LONGEST_SIGNATURE]}))
    if history and found:
        part: Part = "forwarded" if found[0].forward or is_forward(message.subject) else "quoted"
        at = sent.at
        for heading, end in zip(found, [*(each.start for each in found[1:]), len(lines)], strict=True):
            above = "\n".join(lines[heading.start : heading.end])
            at, to = _written_at(above, at), _RECIPIENTS.search(above)
            theirs = {
                "part": part,
                "text": _tidy("\n".join(lines[heading.end : end])),
                "at": at,
                "writer": author_of(heading)[:MAX_NAME],
                "by_owner": False,
                "via": sent.writer,
                "to": to[1][:_LONGEST_RECIPIENTS] if to else "",
                "asked": "",
            }
            parts.append(sent.model_copy(update=theirs))
    return [each for each in parts if each.text]


def windows(text: str) -> Iterator[tuple[int, int]]:
    """Runs of whole sentences of up to WINDOW characters. Each starts with the last of the one before, if it can."""
    spans = [piece for span in sentence_spans(text) for piece in _pieces(text, *span)]
    first = 0
    while first < len(spans):
        last = first
        while last + 1 < len(spans) and spans[last + 1][1] - spans[first][0] <= WINDOW:
            last += 1
        yield spans[first][0], spans[last][1]
        overlaps = first < last < len(spans) - 1 and spans[last + 1][1] - spans[last][0] <= WINDOW
        first = last if overlaps else last + 1


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A sentence, or the overlapping pieces of one that is longer than a window."""
    while end - start > WINDOW:
        stop = max(text.rfind(" ", start + WINDOW // 2, start + WINDOW), 0) or start + WINDOW
        yield start, stop
        start = text.find(" ", stop - WINDOW // 4, stop) + 1 or stop
    yield start, end


def _written_at(heading: str, quoted_at: datetime) -> datetime:
    """Always before the mail that quotes it, so that an old value never passes for a new one."""
    latest = quoted_at - timedelta(seconds=1)
    dated = re.sub(r"(?im)^.*(?:forwarded by|subject:).*$", "", heading)
    named = [each for each in find_dates(dated, quoted_at, "past") if each.explicit][:1]
    days = [day for each in named for day in (each.first, each.alternative) if day and day <= latest.date()]
    return datetime.combine(max(days), latest.timetz()) if days else latest


def _tidy(text: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(" ".join(line.split()) for line in text.split("\n"))).strip()
