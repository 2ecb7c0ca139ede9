"""What a job gives the core in order to have an agent work for it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Protocol

from steward_protocol.base import Closed
from steward_protocol.proposals import BatchKind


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
