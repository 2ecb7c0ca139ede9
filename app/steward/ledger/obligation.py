"""An obligation, with everything that the rules may look at."""

from dataclasses import dataclass, field, replace
from datetime import date
from typing import Literal

Kind = Literal["ask", "promise", "waiting"]
Tier = Literal["high", "medium", "low"]
Status = Literal["open", "snoozed", "lapsed", "done", "ignored"]
LapseReason = Literal["quiet", "overdue", "occasion_passed", "no_longer_raised", "invitation_settled"]

TIERS: tuple[Tier, ...] = ("high", "medium", "low")


@dataclass(frozen=True)
class Signal:
    """One thing that weighed with the judge: for the item when positive, else against it."""

    name: str
    weight: float


@dataclass(frozen=True)
class Edits:
    """What the owner put in place of the judge's words. None leaves the judge's, and "" is no date or person."""

    title: str | None = None
    due: str | None = None
    person: str | None = None

    def over(self, earlier: "Edits") -> "Edits":
        return replace(earlier, **{name: value for name, value in vars(self).items() if value is not None})

    def names(self) -> str:
        return ", ".join(name for name, value in vars(self).items() if value is not None)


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
    """The owner has acted on it, so it is no maybe whatever a judge says."""
    edits: Edits = field(default_factory=Edits)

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
    unscored: bool = False
    """It is from before items were scored, and is still to be judged again."""
    rescored_on: date | None = None
    lapse_reason: LapseReason | None = None
    raised_at: float
    active_at: float
    counterparty: str | None = None
    counterparty_name: str = ""
    aliases: tuple[str, ...] = ()
    """The counterparty's identities that the owner has linked, in order."""
    known: bool = False
    """The other party is known to the owner, or there is none."""
    colleague: bool = False
    """The other party is in the owner's own mail domain: no stranger, though not thereby known."""
    priority: str | None = None
    """The active priority that it names."""
    corroborated: bool = False
    broadcast: bool = False
    channel: str | None = None
    chases: int = 0
    closure_quote: str = ""
    sources: tuple[str, ...] = ()
    merged: tuple[int, ...] = ()
    """The items that were merged into it."""

    @property
    def is_stranger(self) -> bool:
        return not (self.known or self.colleague)

    @property
    def person(self) -> str | None:
        """One key for the other party, whether they wrote by mail or in Slack."""
        return self.aliases[0] if self.aliases else self.counterparty
