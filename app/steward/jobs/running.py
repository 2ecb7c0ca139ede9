"""Running jobs. Each is `run(home) -> Report` in its own module, and returns at once when it has nothing to do."""

import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, nullcontext, suppress
from datetime import datetime
from functools import partial

from steward.base.errors import BadInput, StewardError
from steward.base.report import Report
from steward.base.telemetry import measure, span
from steward.boundary.proposals.spare import SpareAgent
from steward.jobs.sources.freshness import source_states
from steward.store import turns
from steward.store.home import Home
from steward.store.job_requests import requests
from steward.store.job_runs import record_run

# In the order in which they run. A long one pauses for any above it that falls due.
JOBS = {
    "watch": "Take in what is new in the watched folders",
    "collect": "Fetch new messages from the connected sources",
    "unpack": "Take mail's body and files out of winmail.dat",
    "triage": "Find and close obligations",
    "review": "Lapse quiet items and link items to priorities",
    "words": "Index new messages for search by words",
    "memory": "Extract claims and write the pages",
    "extract": "Read the text of attached files",
    "retention": "Clear expired messages and finish erasures",
    "notes": "Write the notes' files, and expire the board and scratch",
    "repair": "Mend the pages' mechanical defects",
    "consolidation": "Archive old claims",
    "preferences": "Learn rules from corrections",
    "index": "Bring the search index up to date",
}
READING = ("watch", "collect")
"""The jobs that bring new messages in."""
JUDGING = ("unpack", "triage", "words", "memory", "extract", "retention", "notes", "index")
"""The jobs that new messages make work for."""
_KEEPING_THE_AGENT = ("triage", "review", "words")
"""After these jobs, triage's agent stays for the memory job."""


def _entry_point(name: str) -> Callable[[Home], Report]:
    """A job's `run`. It is imported late, so that one job, or `steward --help`, does not load the libraries of all."""
    run: Callable[[Home], Report]
    match name:
        case "watch":
            from steward.jobs.watching.job import run
        case "collect":
            from steward.jobs.sources.job import run
        case "unpack":
            from steward.jobs.extract.job import unpack as run
        case "extract":
            from steward.jobs.extract.job import run
        case "triage":
            from steward.jobs.triage.job import run
        case "review":
            from steward.ledger.review import run
        case "words":
            from steward.recall.index import run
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


def run_jobs(
    home: Home, names: Sequence[str] = tuple(JOBS), on_progress: Callable[[str], object] = lambda _: None
) -> Iterator[tuple[str, Report]]:
    """Run each job to its end, in order. One that fails does not stop the next.

    Messages that are imported meanwhile go first. So a job may have several turns, and each gives a report.
    """
    for name in names:
        if name not in JOBS:
            raise BadInput(f"There is no job {name!r}. Choose from: {', '.join(JOBS)}.")
    home.check_store_daily()
    # For each finished job, the latest request for judging that there was when it began.
    finished: dict[str, datetime | None] = {}
    paused: set[str] = set()

    def most_urgent() -> str | None:
        latest = requests(home).get("judging")
        return next((job for job in names if job not in finished or (job in JUDGING and finished[job] != latest)), None)

    def is_overtaken() -> bool:
        return most_urgent() != name

    with span("run"), closing(SpareAgent(home)) as spare:
        while not home.stopping.is_set() and (name := most_urgent() or ""):
            request = requests(home).get("judging")
            report, is_finished = take_turn(
                home,
                name,
                resumes=name in paused,
                is_overtaken=is_overtaken,
                on_progress=partial(on_progress, name),
                spare=spare,
            )
            if is_finished:
                finished[name] = request
                paused.discard(name)
            else:
                paused.add(name)
            yield name, report


def run_job(home: Home, name: str) -> Report:
    """Run one job to its end, in as many turns as it takes."""
    return combined([report for _, report in run_jobs(home, [name])])


def combined(reports: Sequence[Report]) -> Report:
    """The reports of one job's turns as one."""
    counts: Counter[str] = Counter()
    for report in reports:
        counts.pop("waiting", None)  # It is what a turn left, not what it did.
        counts.update(report.counts)
    return Report(
        "\n".join(report.summary for report in reports if report.summary),
        dict(counts),
        list(dict.fromkeys(problem for report in reports for problem in report.problems)),
        max((report.exit_code for report in reports), default=0),
    )


def take_turn(
    home: Home,
    name: str,
    *,
    resumes: bool,
    is_overtaken: Callable[[], bool],
    on_progress: Callable[[], object] = lambda: None,
    spare: SpareAgent | None = None,
) -> tuple[Report, bool]:
    """Run a job until it ends, pauses or is stopped. Says whether it ended: only then is the run recorded."""
    if name == "watch":  # It only imports, so like `steward import` it runs beside other jobs and `forget`.
        with home.lock("watch", "the watch job"):
            return _run(home, name)
    request = requests(home).get("judging")

    def gives_way() -> bool:
        """A job plans its order when it starts, so it starts again to put new messages first."""
        return (name in JUDGING and requests(home).get("judging") != request) or is_overtaken()

    with turns.taking_turn(home, name, resumes=resumes, is_overtaken=gives_way, on_progress=on_progress) as is_taken:
        if not is_taken:
            return Report(), False
        with spare.offered() if spare else nullcontext():
            report, is_finished = _run(home, name)
        if spare and not (is_finished and name in _KEEPING_THE_AGENT):
            spare.close()
        return report, is_finished


def _run(home: Home, name: str) -> tuple[Report, bool]:
    with span(f"job {name}") as traced:
        started_at = time.time()
        try:
            report = _entry_point(name)(home)
        except StewardError as error:
            report = Report(problems=[str(error)], exit_code=error.exit_code)
        except Exception:
            with suppress(sqlite3.Error):  # The first failure is the one to tell.
                _record(home, name, started_at, Report(exit_code=StewardError.exit_code))
            raise
        if is_finished := not (turns.is_paused() or home.stopping.is_set()):
            _record(home, name, started_at, report)
        traced.update(report.counts, exit_code=report.exit_code)
        return report, is_finished


def _record(home: Home, name: str, started_at: float, report: Report) -> None:
    measure("steward.job.runs", 1, job=name, exit_code=report.exit_code)
    measure("steward.job.duration", max(time.time() - started_at, 0), job=name)
    record_run(home, name, started_at, report)
    for source in source_states(home):
        if source.synced_at:
            measure("steward.sync.lag", (home.now() - source.synced_at).total_seconds(), source=source.name)
