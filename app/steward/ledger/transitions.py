"""How an obligation's state may change by the owner's correction or a later message."""

from dataclasses import dataclass, field, replace
from typing import Literal

from steward.base.errors import Refused
from steward.ledger.obligation import Edits, State, Tier

Action = Literal[
    "done", "ignore", "snooze", "pin", "unpin", "reopen", "merge", "unmerge", "keep", "dismiss", "edit", "add"
]  # fmt: skip

_SETTLED_BY = {"done": ("done",), "ignored": ("ignore", "dismiss")}


@dataclass(frozen=True)
class Change:
    action: Action
    tier: Tier | None = None
    until: float | None = None
    into: int | None = None
    edits: Edits = field(default_factory=Edits)


def corrected(item_id: int, state: State, change: Change) -> State:
    """The state after a correction. A repeat gives the same state back."""
    after = _changed(item_id, state, change)
    # Whatever else the owner does with an item shows that it is one.
    vouches = change.action == "keep" or (after != state and change.action not in ("ignore", "dismiss"))
    return replace(after, kept=True) if vouches else after


def _changed(item_id: int, state: State, change: Change) -> State:
    if change.action == "reopen":
        return replace(state, status="open", snoozed_until=None, merged_into=None, closed_by=None)
    if change.action == "unmerge":
        return replace(state, merged_into=None)
    if state.merged_into is not None:
        if change.into == state.merged_into:
            return state
        raise Refused(
            f"Item {item_id} is merged into {state.merged_into}.",
            step=f"Correct that one, or part them first with `steward reopen {item_id}`.",
            web_step="Correct that one, or part them first with Reopen.",
        )
    if change.action == "unpin":
        return replace(state, pin=None)
    if change.action == "edit":
        return replace(state, edits=change.edits.over(state.edits))
    if state.status in _SETTLED_BY:
        if change.action in _SETTLED_BY[state.status]:
            return state
        raise Refused(
            f"Item {item_id} is {state.status}.",
            step=f"Run `steward reopen {item_id}` first.",
            web_step="Reopen it first.",
        )
    match change.action:
        case "done":
            return replace(state, status="done", snoozed_until=None, closed_by=None)
        case "ignore" | "dismiss":
            return replace(state, status="ignored", snoozed_until=None, closed_by=None)
        case "keep":
            return replace(state, status="open", closed_by=None)
        case "snooze":
            return replace(state, status="open", snoozed_until=change.until)
        case "pin":
            return replace(state, status="open", pin=change.tier)
        case "merge":
            return replace(state, merged_into=change.into)
        case "add":
            return state


def closed(state: State, message: int, *, sure: bool = True) -> State:
    """A message never overrules the owner: it leaves what they settled, and only suggests closing a pin.

    A closure that the judge is not sure of is only suggested too.
    """
    if state.status in _SETTLED_BY:
        return state
    if state.pin or not sure:
        return replace(state, closed_by=message)
    return replace(state, status="done", snoozed_until=None, closed_by=message)


def chased(state: State) -> State:
    """A chaser revives what lapsed or closed by itself, and nothing that the owner settled."""
    if state.status == "lapsed" or state.closed_by is not None:
        return replace(state, status="open", closed_by=None)
    return state
