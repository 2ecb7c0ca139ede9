"""An obligation, with everything that the rules may look at."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

Kind = Literal["ask", "promise", "waiting"]
Tier = Literal["high", "medium", "low"]
Status = Literal["open", "snoozed", "lapsed", "done", "ignored"]

TIERS: tuple[Tier, ...] = ("high", "medium", "low")


@dataclass(frozen=True)
class Signal:
    """One thing that weighed with the judge: for the item when positive, else against it."""

    name: str
    weight: float


@dataclass(frozen=True)
class State:
    """What corrections, closures and lapsing change."""

    status: Literal["open", "lapsed", "done", "ignored"] = "open"
    pin: Tier | None = None
    snoozed_until: float | None = None
    merged_into: int | None = None
    closed_by: int | None = None
    """The message that closed it. On an item that is still open, that closure is only suggested."""
    kept: bool = False
    """The owner has acted on it, or a later message bore it out, so it is no maybe whatever a judge says."""

    def status_at(self, now: float) -> Status:
        asleep = self.status == "open" and self.snoozed_until is not None and self.snoozed_until > now
        return "snoozed" if asleep else self.status


@dataclass(frozen=True, kw_only=True)
class Obligation:
    id: int
    kind: Kind
    title: str
    quote: str = ""
    state: State = field(default_factory=State)
    due: date | None = None
    occasion: date | None = None
    """The day after which it is moot."""
    maybe: bool = False
    confidence: float | None = None
    signals: tuple[Signal, ...] = ()
    raised_at: float
    active_at: float
    counterparty: str | None = None
    counterparty_name: str = ""
    aliases: tuple[str, ...] = ()
    """The counterparty's identities that the owner has linked, in order."""
    known: bool = False
    """The other party is known to the owner, or there is none."""
    priority: str | None = None
    """The active priority that it names."""
    corroborated: bool = False
    broadcast: bool = False
    channel: str | None = None
    chases: int = 0
    sources: tuple[str, ...] = ()

    @property
    def person(self) -> str | None:
        """One key for the other party, whether they wrote by mail or in Slack."""
        return self.aliases[0] if self.aliases else self.counterparty
