"""Ranking: a total order from the rows, the owner's preferences and the date, with a reason for each place."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

from steward.base.fair_share import taking_turns
from steward.ledger.gate import NEW_COLLEAGUE, OFF_PRIORITY, why_gate_is_shut
from steward.ledger.obligation import TIERS, Obligation, Tier
from steward.ledger.preferences.rule import Rule, rule_for

PLACES = 10
PLACES_PER_PERSON = 3
LOW_PLACES_PER_TURN = 20
NEARLY_DUE_DAYS = 2
LONG_OVERDUE_DAYS = 21
DOUBTED = "the judge is not sure that this needs you"
LOOKS_FINISHED = "a later message seems to finish it"
_KIND_ORDER = {"ask": 0, "promise": 1, "waiting": 2}
_FULL = "{tier} is full"
_FULL_FOR_PERSON = f"{{tier}} already holds {PLACES_PER_PERSON} from this person"
ROUTINE_REASONS = {
    DOUBTED,
    LOOKS_FINISHED,
    OFF_PRIORITY,
    NEW_COLLEAGUE,
    *(each.format(tier=tier) for each in (_FULL, _FULL_FOR_PERSON) for tier in TIERS),
}
"""Those that explain a place and say nothing about the item."""


@dataclass(frozen=True)
class Placing:
    item: Obligation
    tier: Tier
    reasons: tuple[str, ...]
    pressing: bool = False
    favoured: bool = False
    """It passed the gate, or a preference raised it."""


def rank(items: Iterable[Obligation], today: date, rules: Sequence[Rule] = ()) -> list[Placing]:
    """Open items, first to last. What looks finished takes no place from the rest. Maybes follow, likeliest first."""
    claims = sorted((_claim(item, today, rules) for item in items), key=lambda each: _order(each, today))
    finished = [each for each in claims if LOOKS_FINISHED in each.reasons]
    waiting = [each for each in claims if not each.item.maybe and LOOKS_FINISHED not in each.reasons]
    maybes = sorted((each for each in claims if each.item.maybe), key=lambda each: -(each.item.confidence or 0))
    placed = []
    for tier, below in pairwise(TIERS):
        taken: Counter[str | None] = Counter()
        rest = []
        for claim in waiting:
            if claim.tier != tier:
                rest.append(claim)
            elif not claim.item.state.pin and (full := _why_full(tier, taken, claim.item.person)):
                rest.append(replace(claim, tier=below, reasons=(*claim.reasons, full)))
            else:
                placed.append(claim)
                taken[claim.item.person] += 1
        waiting = rest
    low = taking_turns(waiting, lambda each: each.item.person or each.item.id, places=LOW_PLACES_PER_TURN)
    return placed + low + finished + maybes


def due_phrase(due: date, today: date) -> str:
    days = (due - today).days
    if days < -1:
        return f"{-days} days overdue"
    soon = {-1: "due yesterday", 0: "due today", 1: "due tomorrow"}
    return soon.get(days) or f"due {due:%a} {due.day} {due:%b}" + ("" if due.year == today.year else f" {due.year}")


def _claim(item: Obligation, today: date, rules: Sequence[Rule]) -> Placing:
    """The tier that an item would get if there were room."""
    shut = why_gate_is_shut(item)
    pressing = _is_pressing(item, today)
    reasons = [shut or f"on your priority “{item.priority}”"]
    if item.broadcast:
        reasons.append("sent to everyone")
    if item.due:
        reasons.append(due_phrase(item.due, today))
    if item.chases:
        reasons.append("chased once" if item.chases == 1 else f"chased {item.chases} times")
    if item.state.pin:
        return Placing(item, item.state.pin, (f"you pinned it {item.state.pin}", *reasons[1:]), pressing)
    if item.maybe:
        return Placing(item, "low", (DOUBTED, *reasons[1:]))
    # A guess that it is finished does not hide what passed the gate or has a date still to meet.
    if item.state.closed_by and shut and not (item.due and item.due >= today):
        return Placing(item, "low", (LOOKS_FINISHED, *reasons[1:]))

    tier: Tier = "high" if not shut else "medium" if pressing or not (item.is_stranger or item.broadcast) else "low"
    rule = rule_for(rules, [item.counterparty, *item.aliases], item.channel)
    if rule and rule.direction == "lower" and item.kind != "promise":
        return Placing(item, "low" if shut else "medium", (*reasons, f"lowered by your preference “{rule}”"))
    if rule and rule.direction == "raise" and shut:
        return Placing(item, "medium", (*reasons, f"raised by your preference “{rule}”"), pressing, favoured=True)
    return Placing(item, tier, tuple(reasons), pressing, favoured=not shut)


def _is_pressing(item: Obligation, today: date) -> bool:
    """A date long gone that nobody has chased stops pressing, or old misses would fill medium for good."""
    if item.is_stranger or item.due is None:
        return False
    days_left = (item.due - today).days
    return days_left <= NEARLY_DUE_DAYS and (days_left >= -LONG_OVERDUE_DAYS or item.chases > 0)


def _order(claim: Placing, today: date) -> tuple[float, ...]:
    """Pins, then what presses (the nearest date first), is favoured, familiar, personal, chased, owed, and new."""
    item = claim.item
    return (
        item.state.pin is None,
        not claim.pressing,
        not claim.favoured,
        item.is_stranger,
        item.broadcast,
        abs((item.due - today).days) if item.due and claim.pressing else 0,
        item.chases == 0,
        not item.known,
        _KIND_ORDER[item.kind],
        -item.raised_at,
        item.id,
    )


def _why_full(tier: Tier, taken: Counter[str | None], person: str | None) -> str | None:
    if taken.total() >= PLACES:
        return _FULL.format(tier=tier)
    if person is not None and taken[person] >= PLACES_PER_PERSON:
        return _FULL_FOR_PERSON.format(tier=tier)
    return None
