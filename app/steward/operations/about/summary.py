"""What `about` gives back."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

SubjectKind = Literal["person", "project", "thread", "item"]


@dataclass(frozen=True)
class AboutLine:
    text: str
    sources: tuple[str, ...]
    """Refs of messages, `claim:N` for the owner's own words, or `item:N` for an item that the owner added."""
    by: str
    at: datetime
    stranger: bool = False
    """A source is from someone whom the owner does not know, or may be forged."""


@dataclass(frozen=True)
class AboutSection:
    heading: str
    lines: list[AboutLine]


@dataclass(frozen=True)
class About:
    subject: str
    kind: SubjectKind
    sections: list[AboutSection]
    written_by: Literal["builtin", "model"]
    notices: list[str]
