"""Leases. They live in memory, so no batch's text reaches the disk and a killed core leaves none behind."""

import math
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager

from steward.base.telemetry import past_span, span
from steward.boundary.disclosures import record_disclosure
from steward.boundary.proposals.work import Offer, Outcome, Refusal, Work
from steward.store import audit, turns
from steward.store.home import Home
from steward_protocol.proposals import AgentName, Envelope, Lease

MAX_UNKNOWN_LEASES = 3
START_SECONDS = 60

# What a proposal's own values can cause, such as a number too large for SQLite. ValidationError is a ValueError.
_BAD_VALUES = (ValueError, OverflowError, RecursionError, sqlite3.IntegrityError)


class Leases:
    """Leases one job's batches to one agent at a time, and applies or refuses what comes back. For one thread."""

    def __init__(self, home: Home, work: Work, agent: AgentName) -> None:
        self.outcome = Outcome()
        # Questions are answered in order, and waiting for the next one must not hold up an answer.
        self.places = home.settings.model_concurrency if agent == "model" and work.kind != "answer" else 1
        self._home = home
        self._work = work
        self._agent = agent
        self._leased: dict[str, tuple[Offer, float]] = {}
        self._unknown_leases = 0
        self._paused_seconds = 0.0
        self._opened_ns = time.time_ns()
        self.begin_run(math.inf)

    def begin_run(self, seconds: float) -> None:
        """A new agent is starting, and may take leases for this long."""
        self._finished = False
        self._awaiting_answers = False
        self._misbehaved = False
        self._run_ends = time.monotonic() + seconds
        self._next_call_due = self._agent_clock() + START_SECONDS

    def has_work(self) -> bool:
        return self._next_offer() is not None

    def lease(self) -> Lease | None:
        if len(self._leased) >= self.places or self._awaiting_answers:
            return None
        with self._timeout_paused():
            offer = self._next_offer()
        if offer is None or time.monotonic() > self._run_ends:
            self._finished = not self._leased
            self._awaiting_answers = True  # Else repeated requests would pause the timeout for ever.
            return None
        if self._agent == "model":
            record_disclosure(self._home, offer.messages, self._work.kind)
        lease = Lease(id=secrets.token_hex(12), kind=self._work.kind, batch=offer.batch.model_dump(mode="json"))
        self._leased[lease.id] = (offer, self._new_deadline())
        return lease

    def answer(self, lease_id: str, untrusted_body: bytes | None) -> str | None:
        """Apply an envelope whole, or return why not. The body is None when it was over the size limit."""
        if lease_id not in self._leased:
            self._note_unknown_lease()
            return "unknown_lease"
        offer, _ = self._leased.pop(lease_id)
        self._awaiting_answers = False
        self._next_call_due = self._new_deadline()
        with self._timeout_paused():
            try:
                self._apply(offer, untrusted_body)
            except (Refusal, *_BAD_VALUES) as refusal:
                reason = refusal.reason if isinstance(refusal, Refusal) else "malformed"
                self._fail(offer, "envelope_refused", reason)
                return reason
        return None

    def is_finished(self) -> bool:
        """Whether the agent holds no lease and has been told that there is no more."""
        return self._finished

    def fault(self) -> str | None:
        """Why the agent must be stopped now, if it must."""
        if self._misbehaved:
            return "agent_misbehaved"
        due = min((due for _, due in self._leased.values()), default=self._next_call_due)
        return "agent_hung" if self._agent_clock() > due else None

    def release_all(self, reason: str) -> None:
        """After the agent has stopped, count a failed try for each batch that it held, and release it."""
        while self._leased:
            self._fail(self._leased.popitem()[1][0], "batch_failed", reason)

    def _next_offer(self) -> Offer | None:
        if self.outcome.outage or self._home.stopping.is_set() or turns.should_pause():
            return None
        return self._work.next_offer(frozenset(offer.key for offer, _ in self._leased.values()))

    def _apply(self, offer: Offer, untrusted_body: bytes | None) -> None:
        if untrusted_body is None:
            raise Refusal("too_large")
        envelope = Envelope.model_validate_json(untrusted_body)
        if (timing := envelope.timing) and self._opened_ns <= timing.start <= timing.end <= time.time_ns():
            past_span("agent", f"propose {self._work.kind}", timing.start, timing.end, failure=envelope.failure)
        if envelope.failure == "outage":
            self.outcome.outage = self.outcome.outage or envelope.outage
        elif envelope.failure or envelope.proposal is None:
            self._fail(offer, "batch_failed", envelope.failure or "malformed")
        else:
            with span(f"apply {self._work.kind}", messages=len(offer.messages)), self._home.transaction():
                offer.apply(envelope.proposal)
            self.outcome.applied += 1
            turns.advance()

    def _fail(self, offer: Offer, action: str, reason: str) -> None:
        with self._home.transaction():
            audit.record(self._home, action, kind=self._work.kind, agent=self._agent, reason=reason)
            offer.failed(reason)
        self.outcome.failed += 1
        turns.advance()

    def _note_unknown_lease(self) -> None:
        """Audit the first few answers to unknown leases, then stop the agent, so that it cannot fill the trail."""
        self._unknown_leases += 1
        if self._unknown_leases <= MAX_UNKNOWN_LEASES:
            audit.record(self._home, "envelope_refused", kind=self._work.kind, reason="unknown_lease")
        else:
            self._misbehaved = True

    def _new_deadline(self) -> float:
        return self._agent_clock() + self._home.settings.lease_seconds

    def _agent_clock(self) -> float:
        return time.monotonic() - self._paused_seconds

    @contextmanager
    def _timeout_paused(self) -> Iterator[None]:
        """Pause the agent's timeout while the core works or waits, as for a question or a rate limit."""
        began = time.monotonic()
        try:
            yield
        finally:
            self._paused_seconds += time.monotonic() - began
