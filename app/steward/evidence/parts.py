"""What a mail carries besides its text."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

CALENDAR = "text/calendar"
UNNAMED = "attachment"
"""Stands for the files of a mail whose source has said only that there are some."""


def text_for_files(names: Iterable[str]) -> str:
    """The text of a mail that has files and no words."""
    return "\n".join(f"[file: {each}]" for each in names)


@dataclass(frozen=True)
class Part:
    """An attachment, or iCalendar text. Its name and type are the sender's claims, and its bytes may be hostile."""

    name: str
    """Empty for an invitation that has none."""
    declared_type: str
    """In lower case, without parameters."""
    held_bytes: int
    """The memory that it takes before it is read, which is about its size."""
    read: Callable[[], bytes]
    """Decodes it, at each call."""
    charset: str = ""
    forwarded: bool = False
    """It belongs to a mail that was attached to this one."""
