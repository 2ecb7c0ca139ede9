"""Having an agent work through a job's batches."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from steward.base.errors import StewardError
from steward.base.telemetry import span
from steward.boundary.proposals.leases import Leases
from steward.boundary.proposals.work import Outcome, Work
from steward.boundary.runtime.interface import RUN_SECONDS, Endpoints, Runtime
from steward.boundary.runtime.listeners import listening
from steward.boundary.runtime.none import announce_once
from steward.boundary.runtime.process import AgentProcess
from steward.boundary.runtime.selection import choose_runtime
from steward.store import turns
from steward.store.home import Home
from steward_protocol.proposals import AgentName

if TYPE_CHECKING:
    from steward.boundary.proposals.serving import CallQueue

MAX_RUNS_WITHOUT_PROGRESS = 10
_POLL_SECONDS = 0.05
_EXIT_SECONDS = 2

_log = logging.getLogger(__name__)


def work_through(home: Home, work: Work, agent: AgentName) -> Outcome:
    """Run `agent` until `work` has nothing more to offer. With nothing to offer, no agent is started.

    `work` is called on this thread only. An outage, a pause or `home.stopping` ends the run early and costs no try.
    """
    leases = Leases(home, work, agent)
    if leases.has_work():
        runtime = choose_runtime(home)
        with span(f"agent {agent}", runtime=runtime.name), broker_for(home, agent, runtime) as broker:
            if runtime.name == "none":
                announce_once()
            _run_agents(home, leases, agent, runtime, broker)
            if leases.outcome.outage == "denied":
                # The agent's report is untrusted. If the policy did change, this raises with the difference.
                with broker_for(home, agent, runtime):
                    pass
    leases.outcome.stopped = home.stopping.is_set()
    return leases.outcome


def agent_arguments(agent: AgentName, places: int) -> list[str]:
    return ["-m", "steward_agent", agent, str(places)]


@contextmanager
def broker_for(home: Home, agent: AgentName, runtime: Runtime) -> Iterator[Endpoints]:
    if agent in ("builtin", "extractor"):
        yield {}
        return
    from steward.boundary.policy import broker_endpoint  # Slow to load, and the agents above need no broker.

    with broker_endpoint(home, agent, runtime) as endpoint:
        yield {"broker": endpoint}


def _run_agents(home: Home, leases: Leases, agent: AgentName, runtime: Runtime, broker: Endpoints) -> None:
    without_progress = 0
    while without_progress < MAX_RUNS_WITHOUT_PROGRESS:
        applied = leases.outcome.applied
        _run_agent(home, leases, agent, runtime, broker)
        if not leases.has_work():
            return
        without_progress = 0 if leases.outcome.applied > applied else without_progress + 1
    leases.outcome.outage = "agent_failing"


def _run_agent(home: Home, leases: Leases, agent: AgentName, runtime: Runtime, broker: Endpoints) -> None:
    """Run one agent process. Each has its own listener, so a dead agent's request never takes a lease."""
    leases.begin_run(RUN_SECONDS)
    with (
        listening(runtime.transport) as listener,
        runtime.start(
            agent, agent_arguments(agent, leases.places), {"proposals": listener.endpoint, **broker}
        ) as process,
    ):
        from steward.boundary.proposals.serving import (
            serving,  # FastAPI is slow to import, so the agent starts meanwhile.
        )

        with serving(leases, listener) as calls:
            fault = _serve_agent(home, leases, calls, process)
    _log.debug("The agent's last output: %s", process.last_output())
    if fault and not leases.heard_from_agent:
        raise StewardError(
            f"The agent did not start in the runtime {runtime.name} ({process.last_output()}). "
            "Nothing is lost. Run `steward doctor`."
        )
    if fault:
        leases.release_all(fault)


def _serve_agent(home: Home, leases: Leases, calls: "CallQueue", process: AgentProcess) -> str | None:
    """Serve the agent until it has finished. Returns what it did wrong, if that is what ended it."""
    while not (home.stopping.is_set() or turns.must_pause()):
        if leases.is_finished():
            process.wait(_EXIT_SECONDS)
            return None
        if fault := leases.fault() or (None if process.wait() is None else "agent_stopped"):
            return fault
        calls.serve_one(_POLL_SECONDS)
    return None
