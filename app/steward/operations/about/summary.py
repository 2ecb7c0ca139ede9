"""What `about` gives back."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from steward.ledger.listing import Item
from steward.memory.claim_text import day
from steward.memory.pages.lines import OWED

SubjectKind = Literal["person", "project", "thread", "item", "meeting"]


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


def item_line(item: Item) -> AboutLine:
    due = f", due {day(item.due)}" if item.due else ""
    status = "" if item.status == "open" else f", {item.status}"
    text = f"{OWED[item.kind]}{due}: {item.title} (item {item.id}{status})"
    by = item.counterparty_name if item.kind == "ask" and item.sources else "You"
    return AboutLine(text, item.sources or (f"item:{item.id}",), by, item.raised_at)
