"""Running jobs. Each is `run(home) -> Report` in its own module, and returns at once when it has nothing to do."""

import importlib
import math
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress

from steward.base.errors import BadInput, StewardError
from steward.base.report import Report
from steward.base.telemetry.signals import measure, span
from steward.jobs.sources.freshness import source_states
from steward.store.home import Home
from steward.store.job_runs import record_run

JOBS = {
    "collect": "steward.jobs.sources.job",
    "triage": "steward.jobs.triage.job",
    "review": "steward.ledger.review",
    "memory": "steward.memory.job",
    "retention": "steward.jobs.lifecycle.retention",
    "notes": "steward.memory.notes.job",
    "repair": "steward.memory.repair",
    "consolidation": "steward.memory.consolidation",
    "preferences": "steward.ledger.preferences.job",
    "index": "steward.recall.job",
}


def run_jobs(home: Home, names: Sequence[str] = tuple(JOBS)) -> Iterator[tuple[str, Report]]:
    """Run each job to its end, in order. One that fails does not stop the next."""
    for name in names:
        if name not in JOBS:
            raise BadInput(f"There is no job {name!r}. Choose from: {', '.join(JOBS)}.")
    home.check_store()
    with span("run"):
        for name in names:
            if not home.stopping.is_set():
                yield name, run_job(home, name)


def run_job(home: Home, name: str, *, embedding_seconds: float = math.inf) -> Report:
    """Run one job and record that. One cut short by `home.stopping` is not recorded, so it is still due."""
    with home.lock("jobs"), span(f"job {name}") as traced:
        if home.stopping.is_set():
            return Report()
        started_at, options = time.time(), {"seconds": embedding_seconds} if name == "index" else {}
        try:
            report: Report = importlib.import_module(JOBS[name]).run(home, **options)
        except StewardError as error:
            report = Report(problems=[str(error)], exit_code=error.exit_code)
        except Exception:
            with suppress(sqlite3.Error):  # The first failure is the one to tell.
                _record(home, name, started_at, Report(exit_code=StewardError.exit_code))
            raise
        if not home.stopping.is_set():
            _record(home, name, started_at, report)
        traced.update(report.counts, exit_code=report.exit_code)
        return report


def _record(home: Home, name: str, started_at: float, report: Report) -> None:
    measure("steward.job.runs", 1, job=name, exit_code=report.exit_code)
    measure("steward.job.duration", max(time.time() - started_at, 0), job=name)
    record_run(home, name, started_at, report)
    for source in source_states(home):
        if source.synced_at:
            measure("steward.sync.lag", (home.now() - source.synced_at).total_seconds(), source=source.name)
