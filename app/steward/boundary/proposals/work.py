"""The interface that a job implements to have an agent judge its batches, and how such a run ended."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from steward_protocol.base import Closed
from steward_protocol.proposals import BatchKind, OutageReason


class Refusal(Exception):
    """A proposal broke a rule. The reason is an enum, as it goes into the audit trail."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass(frozen=True)
class Offer:
    """One batch, and what to do with its answer."""

    key: Hashable
    """Two offers with one key, such as two stretches of a channel, are never leased at once."""
    batch: Closed
    messages: tuple[int, ...]
    """The row id of every message whose text is in the batch."""
    apply: Callable[[dict[str, Any]], None]
    """Check an untrusted proposal and apply it. Runs in a transaction that Refusal or ValidationError undoes."""
    failed: Callable[[str], None]
    """Count a try, for this reason. An outage is not a try."""


class Work(Protocol):
    @property
    def kind(self) -> BatchKind: ...

    def next_offer(self, leased: frozenset[Hashable]) -> Offer | None:
        """The next batch whose key is not leased. Asking changes nothing: an unanswered offer comes again."""


Outage = OutageReason | Literal["agent_failing"]

_EXPLANATIONS: dict[Outage, str] = {
    "unreachable": "{service} cannot be reached. Check that it is running, then run again.",
    "timeout": "{service} did not answer in time. Run again when it is less busy.",
    "rate_limited": "{service} asked Steward to slow down. Run again later.",
    "daily_cap": "Today's token cap is used up. Run again tomorrow, or raise the cap and approve the policy.",
    "unauthorized": "{service} refused the credential. Run `steward connect` again.",
    "denied": "The broker refused the request. See `steward policy review`.",
    "server_error": "{service} is answering with errors. Check it, then run again.",
    "agent_failing": "The agent keeps crashing or hanging. Run `steward doctor`.",
}


@dataclass
class Outcome:
    applied: int = 0
    failed: int = 0
    outage: Outage | None = None
    """Why the run ended with work still pending."""
    stopped: bool = False
    """Whether `home.stopping` ended it."""


def explain_outage(outage: Outage, service: str = "The model endpoint") -> str:
    """The cause and the next step, for the owner."""
    return _EXPLANATIONS[outage].format(service=service)
