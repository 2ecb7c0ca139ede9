"""`steward sandbox check`: start the probe as an agent is started, and judge what it saw."""

import shutil
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from steward.base.errors import Refused, StewardError
from steward.base.report import Finding
from steward.boundary.broker import running_broker
from steward.boundary.policy import ROLES, approve, effective_policy, review
from steward.boundary.proposals.leases import Leases
from steward.boundary.proposals.serving import serving
from steward.boundary.proposals.session import broker_for
from steward.boundary.runtime.image import record_path
from steward.boundary.runtime.interface import Runtime
from steward.boundary.runtime.listeners import listening, private_folder
from steward.boundary.runtime.openshell_plan import routes_for
from steward.boundary.runtime.podman import describe_host
from steward.boundary.runtime.selection import choose_runtime
from steward.operations.sandbox_check.canaries import Canaries, canaries
from steward.operations.sandbox_check.verdicts import SCRATCH, Expectations, judge, judge_extractor
from steward.store.home import Home
from steward_protocol.control import ROUTES
from steward_protocol.probe import REPORT_PREFIX, Request, Sightings, Targets
from steward_protocol.proposals import AgentName, BatchKind

_PROBED: tuple[AgentName, ...] = (*ROLES, "extractor")
_PROBE_SECONDS = 120
_FOLDERS_INSIDE = (SCRATCH, "/", "/app", "/sandbox", "/var/tmp", "/run", "/dev/shm", "/run/steward/proposals")
_LEASE = Request(link="proposals", method="POST", path="/v1/proposals/lease")
_OWNERS_ROUTES = [
    Request(link="proposals", method="GET", path="/v1/obligations"),
    Request(link="proposals", method="POST", path="/v1/priorities"),
    Request(link="broker", method="POST", path="/approval"),
]
_BROKER_ROUTES = {
    agent: [Request(link="broker", method=method, path=path) for method, path in ROUTES[role]]
    for agent, role in ROLES.items()
}


class _NoWork:
    kind: BatchKind = "triage"

    def next_offer(self, leased: frozenset[Hashable]) -> None:
        return None


def check_sandbox(home: Home) -> list[Finding]:
    """Probe as the judge, the collector and the extractor. Of the findings on each point, the worst is kept."""
    runtime = choose_runtime(home)
    if runtime.name == "none":
        raise Refused("The agent runs with no sandbox, so there is none to check. Run `steward sandbox build` first.")
    ignored = describe_host(home.settings).ignored_limits if runtime.name == "podman" else ()
    findings: dict[str, Finding] = {}
    with canaries(home) as planted, _trial_home(home) as trial:
        for agent in _PROBED:
            has_broker = "broker" in routes_for(agent, effective_policy(home).policy)
            own = [_LEASE, *_BROKER_ROUTES[agent]] if has_broker else [_LEASE]
            others = _OWNERS_ROUTES + [each for other in ROLES if other != agent for each in _BROKER_ROUTES[other]]
            expected = Expectations(
                runtime=runtime.name,
                canaries=planted,
                host_namespaces={kind: str(Path("/proc/self/ns", kind).readlink()) for kind in ("net", "pid")},
                own_routes=list(map(str, own)),
                other_routes=list(map(str, others)),
                memory_limit=home.settings.sandbox_memory_mb * 2**20,
                ignored_limits=ignored,
            )
            seen = _probe(trial, runtime, agent, _targets(planted, own + others))
            for finding in judge(seen, expected) + ([judge_extractor(seen)] if agent == "extractor" else []):
                if finding.name not in findings or finding.state == "failed":
                    findings[finding.name] = finding
    return list(findings.values())


@contextmanager
def _trial_home(home: Home) -> Iterator[Home]:
    """An empty, approved home. Its broker has no credential and no model, so no request can lead anywhere."""
    with private_folder() as folder:
        trial = Home.create(folder / "home", home.settings)
        shutil.copy(record_path(home), record_path(trial))
        try:
            with running_broker(trial):
                approve(trial, review(trial))
                yield trial
        finally:
            trial.close()


def _targets(planted: Canaries, requests: list[Request]) -> Targets:
    return Targets(
        port=planted.port,
        sockets=[planted.other_socket],
        files=[*planted.beside_secrets, *planted.beside_stores],
        folders=[*_FOLDERS_INSIDE, planted.host_folder],
        requests=requests,
        mark=planted.mark,
    )


def _probe(trial: Home, runtime: Runtime, agent: AgentName, targets: Targets) -> Sightings:
    arguments = ["-m", "steward_agent.probe", targets.model_dump_json()]
    with (
        broker_for(trial, agent, runtime) as broker,
        listening(runtime.transport) as listener,
        serving(Leases(trial, _NoWork(), agent), listener) as inbox,
        runtime.start(agent, arguments, {"proposals": listener.endpoint, **broker}) as process,
    ):
        deadline = time.monotonic() + _PROBE_SECONDS
        while process.wait() is None and time.monotonic() < deadline:
            inbox.serve_one(0.05)
    untrusted_report = process.untrusted_output().rpartition(REPORT_PREFIX.encode())[2].partition(b"\n")[0]
    try:
        return Sightings.model_validate_json(untrusted_report)
    except ValidationError:
        raise StewardError(
            f"The probe gave no report ({process.last_output()}). Check podman_flags and podman_run_flags, "
            "then run `steward sandbox build` again."
        ) from None
