"""Splitting an mbox into its mails, a block at a time."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from steward.evidence.bounds import MAX_MAIL_BYTES

# A line that starts "From " is a separator only if it ends as one does and a header follows it.
_SEPARATOR = re.compile(
    rb"\nFrom (?:([^\n]{0,400}?\d:\d\d[^\n]{0,60})\n(?=[!-9;-~]{1,80}[ \t]?:|>From )"
    rb"|[^\n]{0,400}+\n(?=(?i:return-path|received|delivered-to|message-id|x-gm-thrid|x-mozilla-status):)"
    rb"|[^ \n]{0,320}+ ?\n(?=[!-9;-~]{1,80}:))"
)
_DATED_SEPARATOR = re.compile(rb"\nFrom \S{1,320}+ {1,4}(\w{3} \w{3} [ \d]?\d [ \d]?\d:\d\d[^\n]{0,20} \d{4})\n")
_ANY_SEPARATOR = re.compile(_DATED_SEPARATOR.pattern + b"|" + _SEPARATOR.pattern)
_LONGEST_SEPARATOR = 1024
_ESCAPED = re.compile(rb"\n>(>*+From )")


@dataclass(frozen=True)
class Entry:
    raw: bytes | None
    """None when it is over the size limit."""
    date: str
    line: int


def entries(blocks: Iterable[bytes]) -> Iterator[Entry]:
    """Mails with LF line ends, and with one level of `>From ` escaping undone."""
    pieces: list[bytes] = []
    window, size, date, line, start_line = b"\n", 0, b"", 0, 1
    for block in _then_empty(blocks):
        window = (window + block).replace(b"\r\n", b"\n")
        # A separator that begins this close to the end may be cut short, so it waits for the next block.
        settled = max(len(window) - _LONGEST_SEPARATOR, 0) if block else len(window)
        position = 0
        while (found := _ANY_SEPARATOR.search(window, position)) and found.start() < settled:
            pieces.append(window[position : found.start()])
            yield from _entry(pieces, size + len(pieces[-1]), date, start_line)
            line += window.count(b"\n", position, found.end() - 1)
            pieces, size, start_line, position = [], 0, line, found.end() - 1
            date = found[1] or (found[2] or b"").partition(b" ")[2]
        rest, window = window[position:settled], window[max(position, settled) :]
        line, size = line + rest.count(b"\n"), size + len(rest)
        pieces.append(rest)
        if size > MAX_MAIL_BYTES:
            pieces.clear()
    yield from _entry(pieces, size, date, start_line)


def _then_empty(blocks: Iterable[bytes]) -> Iterator[bytes]:
    yield from filter(None, blocks)
    yield b""


def _entry(pieces: list[bytes], size: int, date: bytes, line: int) -> Iterator[Entry]:
    if size > MAX_MAIL_BYTES:
        yield Entry(None, "", line)
    elif raw := _ESCAPED.sub(rb"\n\1", b"".join(pieces)).lstrip():
        yield Entry(raw, date.decode(errors="replace").strip(), line)
