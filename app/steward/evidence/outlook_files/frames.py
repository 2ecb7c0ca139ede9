"""What passes between the core and the converting process: a line of JSON, and then bytes."""

import json
from dataclasses import dataclass
from typing import IO, Literal

from steward.evidence.bounds import MAX_MAIL_BYTES, MIB

Kind = Literal["msg", "pst", "mail", "calendar", "skipped", "failure", "end"]
_MAX_CONTENT = 2 * MAX_MAIL_BYTES


@dataclass(frozen=True)
class Frame:
    kind: Kind
    content: bytes = b""
    """A .msg file, the path of a .pst, a mail, iCalendar text, or the reason for a failure."""
    where: str = ""
    folders: tuple[str, ...] = ()


def send(stream: IO[bytes], frame: Frame) -> None:
    stream.write(json.dumps([frame.kind, len(frame.content), frame.where, frame.folders]).encode() + b"\n")
    stream.write(frame.content)
    stream.flush()


def receive(stream: IO[bytes]) -> Frame | None:
    """None when the other side has gone, or makes no sense."""
    try:
        kind, size, where, folders = json.loads(stream.readline(MIB))
        content = stream.read(min(size, _MAX_CONTENT))
        return Frame(kind, content, where, tuple(folders)) if len(content) == size else None
    except (ValueError, TypeError):
        return None
