"""An obligation, with everything that the rules may look at."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

Kind = Literal["ask", "promise", "waiting"]
Tier = Literal["high", "medium", "low"]
Status = Literal["open", "snoozed", "lapsed", "done", "ignored"]

TIERS: tuple[Tier, ...] = ("high", "medium", "low")


@dataclass(frozen=True)
class State:
    """What corrections, closures and lapsing change."""

    status: Literal["open", "lapsed", "done", "ignored"] = "open"
    pin: Tier | None = None
    snoozed_until: float | None = None
    merged_into: int | None = None
    closed_by: int | None = None
    """The message that closed it. On an item that is still open, that closure is only suggested."""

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
