"""Reading mail files that another program may be writing."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from steward.evidence.bounds import MAX_HEADER_BYTES, MIB, fingerprint
from steward.evidence.mail import mbox
from steward.evidence.tree import explained
from steward.jobs.watching.marks import LastMail

# Mail programs rewrite these in place when a mail is read or tagged.
_STATUS = re.compile(rb"^(?:x-mozilla-\w++|(?:x-)?status|x-keywords):.*+\n?", re.IGNORECASE | re.MULTILINE)
_BOUNDARY = re.compile(rb'^content-type:\s*+multipart/(?:.|\n[ \t]){0,500}?boundary="?([^";\n]++)', re.I | re.M)


def looks_whole(raw: bytes) -> bool:
    """Whether a mail, with LF line ends, could end here."""
    head, gap, body = raw.partition(b"\n\n")
    boundary = _BOUNDARY.search(head, 0, MAX_HEADER_BYTES)
    return bool(gap and raw.endswith(b"\n") and (not boundary or boundary[1].rstrip() + b"--" in body))


def digest(entry: mbox.Entry) -> str:
    """Of its headers, so that it stays the same while the mail grows."""
    head = (entry.raw or b"").partition(b"\n\n")[0]
    return fingerprint(_STATUS.sub(b"", head).decode("latin-1"))


def entries_from(path: Path, last: LastMail) -> Iterator[mbox.Entry] | None:
    """That mail and those after it. None if it is no longer in its place, as after compaction."""
    entries = mbox.entries(_blocks(path, last.offset), last.line, last.number)
    first = next(entries, None)
    return chain([first], entries) if first and first.line == last.line and digest(first) == last.digest else None


def locate(path: Path, entry: mbox.Entry, earlier: LastMail | None) -> LastMail | None:
    """None if the file cannot be read from there, as when it is gzipped.

    `earlier` is a mail whose place is known, so that lines need not be counted from the top.
    """
    offset, line = (earlier.offset, earlier.line) if earlier else (0, 1)
    for block in _blocks(path, offset):
        if line + block.count(b"\n") >= entry.line:
            offset += len(block) - len(block.split(b"\n", entry.line - line)[-1])
            break
        offset, line = offset + len(block), line + block.count(b"\n")
    found = LastMail(offset, entry.line, entry.number, digest(entry))
    return found if not offset or entries_from(path, found) else None


def _blocks(path: Path, offset: int) -> Iterator[bytes]:
    with explained(), path.open("rb") as file:
        file.seek(offset)
        while block := file.read(MIB // 4):
            yield block
