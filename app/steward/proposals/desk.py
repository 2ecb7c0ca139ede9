"""Leases. They live in memory, so no batch's text reaches the disk and a killed core leaves none behind."""

import secrets
import threading
import time
from dataclasses import dataclass

from pydantic import ValidationError

from steward.audit import trail
from steward.home import Home
from steward.proposals.work import Offer, Refusal, Work
from steward_protocol.proposals import AgentName, Envelope, Lease


@dataclass
class Outcome:
    applied: int = 0
    failed: int = 0
    outage: bool = False


class Desk:
    """Leases one job's batches to one agent, and applies or refuses what comes back."""

    def __init__(self, home: Home, work: Work, agent: AgentName) -> None:
        self.outcome = Outcome()
        self._home = home
        self._work = work
        self._agent = agent
        self._leased: dict[str, tuple[Offer, float]] = {}
        self._last_heard = time.monotonic()
        self._lock = threading.Lock()

    def has_work(self) -> bool:
        with self._lock:
            return self._next_offer() is not None

    def lease(self) -> Lease | None:
        with self._lock:
            offer = self._next_offer()
            if offer is None:
                return None
            lease = Lease(id=secrets.token_hex(12), kind=self._work.kind, batch=offer.batch.model_dump(mode="json"))
            self._last_heard = time.monotonic()
            self._leased[lease.id] = (offer, self._last_heard)
            return lease

    def answer(self, lease_id: str, untrusted_body: bytes | None) -> str | None:
        """Apply an envelope whole, or return why not. The body is None when it was over the size limit."""
        with self._lock:
            if lease_id not in self._leased:
                trail.record(self._home, "envelope_refused", kind=self._work.kind, reason="unknown_lease")
                return "unknown_lease"
            offer, _ = self._leased.pop(lease_id)
            self._last_heard = time.monotonic()
            try:
                self._apply(offer, untrusted_body)
            except (Refusal, ValidationError) as refusal:
                reason = refusal.reason if isinstance(refusal, Refusal) else "malformed"
                self._fail(offer, "envelope_refused", reason)
                return reason
            return None

    def is_overdue(self) -> bool:
        """Whether the agent has sat on a lease, or been silent, for longer than a lease lasts."""
        with self._lock:
            oldest = min((since for _, since in self._leased.values()), default=self._last_heard)
            return time.monotonic() - oldest > self._home.settings.lease_seconds

    def take_back(self, reason: str) -> None:
        """The agent is gone: each batch that it held costs a try and can be leased again."""
        with self._lock:
            while self._leased:
                self._fail(self._leased.popitem()[1][0], "batch_failed", reason)
            self._last_heard = time.monotonic()

    def _next_offer(self) -> Offer | None:
        if self.outcome.outage:
            return None
        return self._work.next_offer(frozenset(offer.key for offer, _ in self._leased.values()))

    def _apply(self, offer: Offer, untrusted_body: bytes | None) -> None:
        if untrusted_body is None:
            raise Refusal("too_large")
        envelope = Envelope.model_validate_json(untrusted_body)
        if envelope.failure == "outage":
            self.outcome.outage = True
        elif envelope.failure or envelope.proposal is None:
            self._fail(offer, "batch_failed", envelope.failure or "malformed")
        else:
            with self._home.transaction():
                offer.apply(envelope.proposal)
            self.outcome.applied += 1

    def _fail(self, offer: Offer, action: str, reason: str) -> None:
        with self._home.transaction():
            trail.record(self._home, action, kind=self._work.kind, agent=self._agent, reason=reason)
            offer.failed(reason)
        self.outcome.failed += 1
