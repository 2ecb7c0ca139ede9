"""One agent process and the internal API that it calls."""

import logging
import time
from contextlib import ExitStack

from steward.boundary.proposals.leases import Leases
from steward.boundary.runtime.interface import RUN_SECONDS, Endpoints, Runtime
from steward.boundary.runtime.listeners import listening
from steward.store import turns
from steward.store.home import Home
from steward_protocol.proposals import AgentName, Lease

_POLL_SECONDS = 0.05
_EXIT_SECONDS = 2

_log = logging.getLogger(__name__)


def agent_arguments(agent: AgentName, places: int) -> list[str]:
    return ["-m", "steward_agent", agent, str(places)]


class RunningAgent:
    """Each has its own listener, so a dead agent's request never takes a lease.

    Once its work is finished it is idle: its request for the next lease stays unanswered until it is served or closed.
    """

    def __init__(self, agent: AgentName, places: int, runtime: Runtime, broker: Endpoints) -> None:
        self.places = places
        self.has_called = False
        self.is_idle = False
        self._leases: Leases | None = None
        self._started_at = time.monotonic()
        with ExitStack() as held:
            listener = held.enter_context(listening(runtime.transport))
            endpoints: Endpoints = {"proposals": listener.endpoint, **broker}
            self.process = held.enter_context(runtime.start(agent, agent_arguments(agent, places), endpoints))
            from steward.boundary.proposals.serving import serving  # FastAPI loads while the agent starts.

            self._calls = held.enter_context(serving(self, listener))
            self._held = held.pop_all()

    def serve(self, home: Home, leases: Leases) -> str | None:
        """Until these leases are finished or the job must stop. Returns what it did wrong, if that ended it."""
        self._leases, self.is_idle = leases, False
        leases.begin_run(RUN_SECONDS - (time.monotonic() - self._started_at))
        while not (self.is_idle or home.stopping.is_set() or turns.must_pause()):
            if fault := leases.fault() or (None if self.process.wait() is None else "agent_stopped"):
                return fault
            self._calls.serve_one(_POLL_SECONDS)
        return None

    def lease(self) -> Lease | None:
        self.has_called = True
        if self._leases is None:
            return None
        lease = self._leases.lease()
        if self._leases.is_finished():
            self._leases, self.is_idle = None, True
            self._calls.postpone()
        return lease

    def answer(self, lease_id: str, untrusted_body: bytes | None) -> str | None:
        self.has_called = True
        return self._leases.answer(lease_id, untrusted_body) if self._leases else "unknown_lease"

    def close(self) -> None:
        with self._held:
            if self.is_idle:
                self.is_idle = False
                self._calls.serve_one(_POLL_SECONDS)
                self.process.wait(_EXIT_SECONDS)
        _log.debug("The agent's last output: %s", self.process.last_output())
