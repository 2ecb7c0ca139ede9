"""Putting one batch to the model, once."""

from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

from steward.base.errors import StewardError
from steward.boundary.proposals.session import work_through
from steward.boundary.proposals.work import Offer, explain_outage
from steward.store.home import Home
from steward_protocol.base import Closed
from steward_protocol.proposals import BatchKind

T = TypeVar("T")


def ask_model(
    home: Home, kind: BatchKind, batch: Closed, messages: tuple[int, ...], check: Callable[[dict[str, Any]], T]
) -> T | None:
    """What `check` makes of the proposal, or None if it gave nothing usable. Raises StewardError in an outage."""
    work = _OneBatch(kind, batch, messages, check)
    outcome = work_through(home, work, "model")
    if outcome.outage and work.result is None:
        raise StewardError(explain_outage(outcome.outage))
    return work.result


class _OneBatch(Generic[T]):
    def __init__(
        self, kind: BatchKind, batch: Closed, messages: tuple[int, ...], check: Callable[[dict[str, Any]], T]
    ) -> None:
        self.kind, self._check = kind, check
        self.result: T | None = None
        self._offer: Offer | None = Offer(kind, batch, messages, self._apply, self._failed)

    def next_offer(self, leased: frozenset[Hashable]) -> Offer | None:
        return None if leased else self._offer

    def _apply(self, untrusted: dict[str, Any]) -> None:
        self.result, self._offer = self._check(untrusted), None

    def _failed(self, reason: str) -> None:
        self._offer = None
