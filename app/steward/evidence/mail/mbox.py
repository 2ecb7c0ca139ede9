"""Splitting an mbox into its mails, a block at a time."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from steward.evidence.bounds import MAX_MAIL_BYTES

_CANDIDATE = re.compile(rb"\nFrom ([^\n]{0,400}+)(?=\n)")
_STANDARD = re.compile(rb"\S++ ++\w{3} \w{3} [ \d]?\d [ \d]?\d:\d\d.{0,20} \d{4}\s*+")
_PLAUSIBLE = re.compile(rb"\S*+\s*+|(?=.*\d:\d\d)(?=.*\d{4}).*")
_FIELD = re.compile(rb"\n(?:[!-9;-~]{1,80}+[ \t]?:|>From )")
_TRANSPORT_FIELD = re.compile(rb"\n(?:return-path|received|delivered-to|message-id|x-gm-thrid|x-mozilla-status):", re.I)
_MAIL_FIELD = re.compile(rb"\n(?:from|subject|message-id|received):", re.I)
_LOOKAHEAD = 4096
_ESCAPED = re.compile(rb"\n>(>*+From )")
_Mail = tuple[bytes | None, str, int]


@dataclass(frozen=True)
class Entry:
    raw: bytes | None
    """None when it is over the size limit."""
    date: str
    line: int
    number: int


def entries(blocks: Iterable[bytes], first_line: int = 1, first_number: int = 1) -> Iterator[Entry]:
    """Mails with LF line ends, and with one level of `>From ` escaping undone."""
    for number, (raw, date, line) in enumerate(_split(blocks), first_number):
        yield Entry(raw, date, line + first_line - 1, number)


def _split(blocks: Iterable[bytes]) -> Iterator[_Mail]:
    pieces: list[bytes] = []
    window, position = b"\n\n", 1
    size, date, line, start_line = 0, b"", 0, 1
    for block in _then_empty(blocks):
        window = window[:position] + (window[position:] + block).replace(b"\r\n", b"\n")
        # A line this close to the end cannot be judged until the next block has come.
        settled = len(window) - _LOOKAHEAD if block else len(window)
        for found in _CANDIDATE.finditer(window, position):
            if found.start() < settled and _is_separator(found):
                pieces.append(window[position : found.start()])
                yield from _entry(pieces, size + len(pieces[-1]), date, start_line)
                line += window.count(b"\n", position, found.end())
                pieces, size, start_line, position = [], 0, line, found.end()
                date = found[1].partition(b" ")[2]
        pieces.append(rest := window[position : max(position, settled)])
        line, size = line + rest.count(b"\n"), size + len(rest)
        window, position = window[position + len(rest) - 1 :], 1
        if size > MAX_MAIL_BYTES:
            pieces.clear()
    yield from _entry(pieces, size, date, start_line)


def _is_separator(line: re.Match[bytes]) -> bool:
    """Some programs leave body lines that start "From " unescaped, so the less standard a line, the more must fit."""
    text, start, end = line.string, line.start(), line.end()
    if _STANDARD.fullmatch(line[1]):
        return text[start - 1 : start] == b"\n" or bool(_FIELD.match(text, end))
    if _PLAUSIBLE.fullmatch(line[1]) and _FIELD.match(text, end):
        head = text[end : start + _LOOKAHEAD].partition(b"\n\n")[0]
        return bool(_MAIL_FIELD.search(head) or _TRANSPORT_FIELD.match(head))
    return bool(_TRANSPORT_FIELD.match(text, end))


def _then_empty(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The blocks, and an empty one to mark the end. Lines that end in CR alone, as on old Macs, end in LF."""
    cr_only = None
    for block in filter(None, blocks):
        if cr_only is None:
            cr_only = b"\r" in block[:-1] and b"\n" not in block
        yield block.replace(b"\r", b"\n") if cr_only else block
    yield b""


def _entry(pieces: list[bytes], size: int, date: bytes, line: int) -> Iterator[_Mail]:
    if size > MAX_MAIL_BYTES:
        yield None, "", line
    elif raw := _ESCAPED.sub(rb"\n\1", b"".join(pieces)).lstrip():
        yield raw, date.decode(errors="replace").strip(), line
