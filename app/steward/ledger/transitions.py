"""How an obligation's state may change: by the owner's correction, a later message, or time."""

from dataclasses import dataclass, replace
from typing import Literal

from steward.base.errors import Refused
from steward.ledger.obligation import Obligation, State, Tier

Action = Literal["done", "ignore", "snooze", "pin", "unpin", "reopen", "merge"]


@dataclass(frozen=True)
class Change:
    action: Action
    tier: Tier | None = None
    until: float | None = None
    into: int | None = None


def corrected(item_id: int, state: State, change: Change) -> State:
    """The state after a correction. A repeat gives the same state back."""
    if change.action == "reopen":
        return State(pin=state.pin)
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
    if state.status in ("done", "ignored"):
        if (change.action, state.status) in (("done", "done"), ("ignore", "ignored")):
            return state
        raise Refused(
            f"Item {item_id} is {state.status}.",
            step=f"Run `steward reopen {item_id}` first.",
            web_step="Reopen it first.",
        )
    match change.action:
        case "done":
            return State("done", pin=state.pin)
        case "ignore":
            return State("ignored", pin=state.pin)
        case "snooze":
            return replace(state, status="open", snoozed_until=change.until)
        case "pin":
            return replace(state, status="open", pin=change.tier)
        case "merge":
            return replace(state, merged_into=change.into)


def closed(state: State, message: int, *, sure: bool = True) -> State:
    """A message never overrules the owner: it leaves what they settled, and only suggests closing a pin.

    A closure that the judge is not sure of is only suggested too.
    """
    if state.status in ("done", "ignored"):
        return state
    if state.pin or not sure:
        return replace(state, closed_by=message)
    return replace(state, status="done", snoozed_until=None, closed_by=message)


def chased(state: State) -> State:
    """A chaser revives what lapsed or closed by itself, and nothing that the owner settled."""
    if state.status == "lapsed" or state.closed_by is not None:
        return replace(state, status="open", closed_by=None)
    return state


def lapses(item: Obligation, quiet_since: float) -> bool:
    state = item.state
    last_heard = max(item.active_at, state.snoozed_until or 0)
    return state.status == "open" and not state.pin and item.due is None and last_heard < quiet_since
