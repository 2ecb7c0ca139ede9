"""Narrowing and ordering a list of items."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any, Literal

from steward.ledger.listing import Item
from steward.ledger.obligation import Kind
from steward_protocol.language.words import folded, folded_words

Age = Literal["day", "week", "over a week", "over a month"]
Order = Literal["rank", "newest", "oldest", "due", "person"]

_DAYS_OLD: dict[Age, tuple[float, float]] = {
    "day": (float("-inf"), 1),
    "week": (float("-inf"), 7),
    "over a week": (7, float("inf")),
    "over a month": (30, float("inf")),
}
_KEYS: dict[Order, Callable[[Item], Any]] = {
    "rank": lambda _: 0,
    "newest": lambda item: -item.raised_at.timestamp(),
    "oldest": lambda item: item.raised_at,
    "due": lambda item: item.due or date.max,
    "person": lambda item: (not item.counterparty, folded(item.counterparty_name)),
}


@dataclass(frozen=True)
class ItemFilter:
    """A field that is left out admits every item."""

    identities: frozenset[str] = frozenset()
    """Those of one person."""
    priority: str = ""
    kind: Kind | None = None
    age: Age | None = None
    words: str = ""

    def admits(self, item: Item, now: datetime) -> bool:
        return (
            (not self.identities or item.counterparty in self.identities)
            and self.priority in ("", item.priority)
            and self.kind in (None, item.kind)
            and (self.age is None or _has_age(item, self.age, now))
            and (not self.words.strip() or _has_words(item, self.words))
        )


def ordered(items: Iterable[Item], order: Order) -> list[Item]:
    """`items` come in rank order, which settles ties."""
    return sorted(items, key=_KEYS[order])


def _has_age(item: Item, age: Age, now: datetime) -> bool:
    least, most = _DAYS_OLD[age]
    return least <= (now - item.raised_at) / timedelta(days=1) < most


def _has_words(item: Item, words: str) -> bool:
    said, wanted = folded(f"{item.title} {item.quote} {item.counterparty_name}"), folded_words(words)
    return bool(wanted) and all(word in said for word in wanted)
