"""The ranked list, as every face shows it."""

from dataclasses import dataclass
from datetime import date, datetime

from steward.base.clock import instant
from steward.base.text import short_day
from steward.ledger import rows
from steward.ledger.lapsing import WORDING
from steward.ledger.obligation import Kind, Obligation, Signal, Status, Tier
from steward.ledger.preferences.file import read_preferences
from steward.ledger.ranking import ROUTINE_REASONS, rank
from steward.store.home import Home


@dataclass(frozen=True)
class Item:
    id: str
    kind: Kind
    status: Status
    tier: Tier | None
    rank: int | None
    """From 1. Like `tier`, None unless the item is open."""
    title: str
    due: date | None
    counterparty: str | None
    counterparty_name: str
    priority: str | None
    why: str
    highlights: tuple[str, ...]
    """The parts of `why` that are worth a place in the brief."""
    sources: tuple[str, ...]
    quote: str
    raised_at: datetime
    pinned: bool
    closure_suggested: bool
    maybe: bool = False
    """The judge doubts it. It ranks last, and stays out of the brief until the owner keeps it."""
    confidence: float | None = None
    signals: tuple[Signal, ...] = ()
    """What weighed with the judge, the heaviest first."""
    occasion: date | None = None
    merged: tuple[str, ...] = ()
    """The items that were merged into it."""
    closure_quote: str = ""
    """The words that closed it, or that suggest closing it."""


def list_items(home: Home, everything: bool = False, *, maybes: bool = False) -> list[Item]:
    """Open items in rank order, then with `maybes` the maybe pile. With `everything`, both, then the rest."""
    now = home.now()
    loaded = rows.load(home, everything=everything)
    awake = [each for each in loaded if each.state.status_at(now.timestamp()) == "open"]
    awake = [each for each in awake if everything or maybes or not each.maybe]
    placings = rank(awake, now.date(), read_preferences(home).rules)
    items = [_item(each.item, "open", each.reasons, each.tier, place) for place, each in enumerate(placings, 1)]
    if everything:
        for each in sorted(loaded, key=lambda each: (-each.raised_at, each.id)):
            if (status := each.state.status_at(now.timestamp())) != "open":
                items.append(_item(each, status, (_why_not_open(each, status, now),)))
    return items


def undecided(home: Home) -> list[Item]:
    """What awaits a yes or no from the owner: listed items that look finished, then the maybe pile."""
    return [item for item in list_items(home, maybes=True) if item.maybe or item.closure_suggested]


def get_item(home: Home, item_id: str | int) -> Item:
    obligation = rows.load_one(home, rows.parse_id(home, item_id))
    status = obligation.state.status_at(home.now().timestamp())
    if status == "open":
        for item in list_items(home, maybes=obligation.maybe):
            if item.id == str(obligation.id):
                return item
    return _item(obligation, status, (_why_not_open(obligation, status, home.now()),))


def _why_not_open(item: Obligation, status: Status, now: datetime) -> str:
    if status == "snoozed" and item.state.snoozed_until:
        until = instant(item.state.snoozed_until)
        return f"you snoozed it until {short_day(until, now)} {until:%H:%M}"
    if status == "done":
        return "a later message closed it" if item.state.closed_by else "you marked it done"
    ignored = "you dismissed it" if item.maybe else "you ignored it"
    return ignored if status == "ignored" else WORDING[item.lapse_reason or "quiet"]


def _item(
    item: Obligation, status: Status, reasons: tuple[str, ...], tier: Tier | None = None, place: int | None = None
) -> Item:
    why = "; ".join(reasons)
    return Item(
        id=str(item.id),
        kind=item.kind,
        status=status,
        tier=tier,
        rank=place,
        title=item.title,
        due=item.due,
        counterparty=item.counterparty,
        counterparty_name=item.counterparty_name,
        priority=item.priority,
        why=why[:1].upper() + why[1:],
        highlights=tuple(reason for reason in reasons if reason not in ROUTINE_REASONS),
        sources=item.sources,
        quote=item.quote,
        raised_at=instant(item.raised_at),
        pinned=item.state.pin is not None,
        closure_suggested=item.state.status in ("open", "lapsed") and item.state.closed_by is not None,
        maybe=item.maybe,
        confidence=item.confidence,
        signals=tuple(sorted(item.signals, key=lambda each: -abs(each.weight))),
        occasion=item.occasion,
        merged=tuple(map(str, item.merged)),
        closure_quote=item.closure_quote,
    )
