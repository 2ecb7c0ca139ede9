"""Having an agent work through a job's batches."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from steward.base.errors import StewardError
from steward.base.telemetry import span
from steward.boundary.proposals.leases import Leases
from steward.boundary.proposals.running_agent import RunningAgent
from steward.boundary.proposals.spare import on_offer
from steward.boundary.proposals.work import Outcome, Work
from steward.boundary.runtime.interface import Endpoints, Runtime
from steward.boundary.runtime.none import announce_once
from steward.boundary.runtime.selection import choose_runtime
from steward.store import turns
from steward.store.home import Home
from steward_protocol.proposals import AgentName

MAX_RUNS_WITHOUT_PROGRESS = 10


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


@contextmanager
def broker_for(home: Home, agent: AgentName, runtime: Runtime) -> Iterator[Endpoints]:
    if agent in ("builtin", "extractor"):
        yield {}
        return
    from steward.boundary.policy import broker_endpoint  # Slow to load, and the agents above need no broker.

    with broker_endpoint(home, agent, runtime) as endpoint:
        yield {"broker": endpoint}


def _run_agents(home: Home, leases: Leases, agent: AgentName, runtime: Runtime, broker: Endpoints) -> None:
    spare = on_offer() if agent == "builtin" else None
    without_progress = 0
    while without_progress < MAX_RUNS_WITHOUT_PROGRESS:
        applied = leases.outcome.applied
        running = (spare and spare.take()) or RunningAgent(agent, leases.places, runtime, broker)
        with ExitStack() as closing:
            closing.callback(running.close)
            fault = running.serve(home, leases)
            if spare and running.is_idle and not (leases.outcome.failed or turns.is_paused() or leases.has_work()):
                closing.pop_all()
                spare.keep(running)
                return
        if fault and not running.has_called:
            raise StewardError(
                f"The agent did not start in the runtime {runtime.name} ({running.process.last_output()}). "
                "Nothing is lost. Run `steward doctor`."
            )
        if fault:
            leases.release_all(fault)
        if not leases.has_work():
            return
        without_progress = 0 if leases.outcome.applied > applied else without_progress + 1
    leases.outcome.outage = "agent_failing"
