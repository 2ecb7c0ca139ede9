"""What `steward status` says. It reads only the home, so it is the same with or without the service."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from steward import __version__
from steward.base.errors import Refused
from steward.boundary.activity import TokensUsed, tokens_used
from steward.boundary.proposals.progress import SetAside, set_aside
from steward.evidence.attachments import stored
from steward.jobs.progress import Stage, backlog, progress
from steward.jobs.sources.freshness import SourceState, source_states
from steward.jobs.triage import unjudged
from steward.jobs.watching.watches import Watch, list_watches
from steward.server.service.schedule import plan
from steward.store import migrations
from steward.store.home import Home
from steward.store.instance import Instance, running
from steward.store.job_runs import Run, last_runs


@dataclass(frozen=True)
class Routine:
    last: datetime | None
    next: datetime | None
    """None when no service is running to keep the schedule."""


@dataclass(frozen=True, kw_only=True)
class Status:
    running: bool
    compatible: bool
    """Whether this Steward, the one that is serving and the store are of one version."""
    version: str = __version__
    service: Instance | None
    sources: list[SourceState] = field(default_factory=list)
    watches: list[Watch] = field(default_factory=list)
    backlog: dict[str, int] = field(default_factory=dict)
    progress: list[Stage] = field(default_factory=list)
    set_aside: list[SetAside] = field(default_factory=list)
    unjudged: dict[str, int] = field(default_factory=dict)
    """How many recent messages were not read in full, by reason: language or length."""
    attachments: dict[str, int] = field(default_factory=dict)
    """How many are in each state: read, waiting, encrypted and so on."""
    unread_attachments: list[stored.Unread] = field(default_factory=list)
    schedule: dict[str, Routine] = field(default_factory=dict)
    jobs: dict[str, Run] = field(default_factory=dict)
    tokens: TokensUsed
    problems: list[str]


def status(home: Home) -> Status:
    service, tokens = running(home), tokens_used(home)
    try:
        runs = last_runs(home)
    except Refused as newer:
        return Status(running=bool(service), compatible=False, service=service, tokens=tokens, problems=[str(newer)])
    now, sources = datetime.now().astimezone(), source_states(home)
    mismatch = _mismatch(service)
    return Status(
        running=bool(service),
        compatible=not mismatch,
        service=service,
        sources=sources,
        watches=list_watches(home),
        backlog=backlog(home),
        progress=progress(home),
        set_aside=set_aside(home),
        unjudged=dict(Counter(each.reason for each in unjudged.unjudged(home))),
        attachments=dict(stored.counts(home)),
        unread_attachments=stored.unread(home),
        schedule={
            each.routine: Routine(each.last, max(each.next, now) if service else None)
            for each in plan(home.settings, runs, [each.resume_at for each in sources if each.resume_at], now)
        },
        jobs=runs,
        tokens=tokens,
        problems=[*mismatch, *dict.fromkeys(each.problem for each in sources if each.problem), *_troubled(runs)],
    )


def _mismatch(service: Instance | None) -> list[str]:
    if service is None or (service.version, service.format) == (__version__, migrations.latest()):
        return []
    return [
        f"The service is Steward {service.version} (format {service.format}), and this is {__version__} "
        f"(format {migrations.latest()}). Restart it, with `steward service install` if systemd runs it."
    ]


def _troubled(runs: dict[str, Run]) -> list[str]:
    """Files that could not be read are not tried again, so their jobs would not say why. The status lists them."""
    return [
        f"The last {job} job {'failed' if run.exit_code else 'had a problem'}. `steward run {job}` says why."
        for job, run in runs.items()
        if run.exit_code or (run.problems and job not in ("unpack", "extract"))
    ]
