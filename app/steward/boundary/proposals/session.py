"""Having an agent work through a job's batches."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from steward.base.errors import StewardError
from steward.base.telemetry import span
from steward.boundary.proposals.leases import Desk
from steward.boundary.proposals.work import Outcome, Work
from steward.boundary.runtime.interface import SHIFT_SECONDS, Endpoints, Runtime
from steward.boundary.runtime.listeners import listening
from steward.boundary.runtime.none import announce_once
from steward.boundary.runtime.process import AgentProcess
from steward.boundary.runtime.selection import choose_runtime
from steward.store.home import Home
from steward_protocol.proposals import AgentName

if TYPE_CHECKING:
    from steward.boundary.proposals.serving import Inbox

MAX_FRUITLESS_SHIFTS = 10
_GLANCE_SECONDS = 0.05
_LEAVING_SECONDS = 2

_log = logging.getLogger(__name__)


def work_through(home: Home, work: Work, agent: AgentName) -> Outcome:
    """Run `agent` until `work` has nothing more to offer. With nothing to offer, no agent is started.

    `work` is called on this thread only. An outage, or `home.stopping`, ends the run early and costs no try.
    """
    desk = Desk(home, work, agent)
    if desk.has_work():
        runtime = choose_runtime(home)
        with span(f"agent {agent}", runtime=runtime.name), _broker_for(home, agent, runtime) as broker:
            if runtime.name == "none":
                announce_once()
            _run_shifts(home, desk, agent, runtime, broker)
            if desk.outcome.outage == "denied":
                # The agent's word proves nothing. If the cause is drift, asking again raises it with the difference.
                with _broker_for(home, agent, runtime):
                    pass
    desk.outcome.stopped = home.stopping.is_set()
    return desk.outcome


def agent_arguments(agent: AgentName, places: int) -> list[str]:
    return ["-m", "steward_agent", agent, str(places)]


@contextmanager
def _broker_for(home: Home, agent: AgentName, runtime: Runtime) -> Iterator[Endpoints]:
    if agent == "builtin":
        yield {}
        return
    from steward.boundary.policy import broker_endpoint

    with broker_endpoint(home, agent, runtime) as endpoint:
        yield {"broker": endpoint}


def _run_shifts(home: Home, desk: Desk, agent: AgentName, runtime: Runtime, broker: Endpoints) -> None:
    fruitless = 0
    while fruitless < MAX_FRUITLESS_SHIFTS:
        applied = desk.outcome.applied
        _run_shift(home, desk, agent, runtime, broker)
        if not desk.has_work():
            return
        fruitless = 0 if desk.outcome.applied > applied else fruitless + 1
    desk.outcome.outage = "agent_failing"


def _run_shift(home: Home, desk: Desk, agent: AgentName, runtime: Runtime, broker: Endpoints) -> None:
    """One agent's life. Each has a listener of its own, so a dead agent's request never takes a lease."""
    desk.begin_shift(SHIFT_SECONDS)
    with (
        listening(runtime.transport) as listener,
        runtime.start(
            agent, agent_arguments(agent, desk.places), {"proposals": listener.endpoint, **broker}
        ) as process,
    ):
        from steward.boundary.proposals.serving import (
            serving,  # FastAPI is slow to import, so the agent starts meanwhile.
        )

        with serving(desk, listener) as inbox:
            fault = _attend(home, desk, inbox, process)
    _log.debug("The agent's last words: %s", process.last_words())
    if fault and not desk.heard_from_agent:
        raise StewardError(
            f"The agent did not start in the runtime {runtime.name} ({process.last_words()}). "
            "Nothing is lost. Run `steward doctor`."
        )
    if fault:
        desk.take_back(fault)


def _attend(home: Home, desk: Desk, inbox: "Inbox", process: AgentProcess) -> str | None:
    """Serve the agent until its shift is over. Returns what it did wrong, if that is what ended it."""
    while not home.stopping.is_set():
        if desk.shift_is_over():
            process.wait(_LEAVING_SECONDS)
            return None
        if fault := desk.complaint() or (None if process.wait() is None else "agent_stopped"):
            return fault
        inbox.serve_one(_GLANCE_SECONDS)
    return None
