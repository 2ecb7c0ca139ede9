"""Running jobs. Each is `run(home) -> Report` in its own module, and returns at once when it has nothing to do."""

import math
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from steward.base.errors import BadInput, StewardError
from steward.base.report import Report
from steward.base.telemetry import measure, span
from steward.jobs.sources.freshness import source_states
from steward.store.home import Home
from steward.store.job_runs import record_run

# In the order in which they run.
JOBS = {
    "watch": "Take in what is new in the watched folders",
    "collect": "Fetch new messages from the connected sources",
    "triage": "Find and close obligations",
    "review": "Lapse quiet items and link items to priorities",
    "memory": "Extract claims and write the pages",
    "retention": "Clear expired messages and finish erasures",
    "notes": "Write the notes' files, and drop what has expired from the board and scratch",
    "repair": "Mend the pages' mechanical defects",
    "consolidation": "Archive old claims",
    "preferences": "Learn rules from corrections",
    "index": "Bring the search index up to date",
}


def _entry_point(name: str) -> Callable[..., Report]:
    """A job's `run`. It is imported late, so that one job, or `steward --help`, does not load the libraries of all."""
    run: Callable[..., Report]
    match name:
        case "watch":
            from steward.jobs.watching.job import run
        case "collect":
            from steward.jobs.sources.job import run
        case "triage":
            from steward.jobs.triage.job import run
        case "review":
            from steward.ledger.review import run
        case "memory":
            from steward.memory.job import run
        case "retention":
            from steward.jobs.lifecycle.retention import run
        case "notes":
            from steward.memory.notes.job import run
        case "repair":
            from steward.memory.repair import run
        case "consolidation":
            from steward.memory.consolidation import run
        case "preferences":
            from steward.ledger.preferences.job import run
        case "index":
            from steward.recall.job import run
    return run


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
            report = _entry_point(name)(home, **options)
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
