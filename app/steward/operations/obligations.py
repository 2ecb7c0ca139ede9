"""Showing and adding one obligation. The other corrections are one call each to `ledger.corrections`."""

from dataclasses import dataclass

from steward.base.clock import parse_due
from steward.evidence import messages
from steward.ledger.history import Happening, history_of
from steward.ledger.listing import Item, get_item
from steward.ledger.obligation import Kind
from steward.operations.originals import original_link
from steward.store.home import Home


@dataclass(frozen=True, kw_only=True)
class ItemWithHistory(Item):
    history: list[Happening]
    original: str | None = None
    """The address of its message in Outlook or Slack."""


def show_item(home: Home, item_id: str) -> ItemWithHistory:
    item = get_item(home, item_id)
    source = messages.find(home, item.sources[0]) if item.sources else None
    original = original_link(home, source) if source else None
    return ItemWithHistory(**vars(item), history=history_of(home, int(item.id)), original=original)


def add_item(home: Home, text: str, *, kind: Kind, due: str | None = None, person: str | None = None) -> Item:
    """Add something that no message raised. `due` is as the owner typed it, and a blank one is none."""
    from steward.ledger import corrections  # `list` and `today` import this module.

    day = parse_due(due, home.now()) if due and due.strip() else None
    return get_item(home, corrections.add(home, text, kind=kind, due=day, person=person))
