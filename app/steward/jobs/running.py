"""Running jobs. Each is `run(home) -> Report` in its own module, and returns at once when it has nothing to do."""

import importlib
from collections.abc import Iterator, Sequence

from steward.errors import BadInput, StewardError
from steward.home import Home
from steward.jobs.report import Report

JOBS = {
    "collect": "steward.sources.job",
    "triage": "steward.triage.job",
    "review": "steward.ledger.review",
    "memory": "steward.memory.job",
    "retention": "steward.lifecycle.retention",
    "repair": "steward.memory.repair",
    "consolidation": "steward.memory.consolidation",
    "preferences": "steward.preferences.job",
    "index": "steward.recall.job",
}


def run_jobs(home: Home, names: Sequence[str] = tuple(JOBS)) -> Iterator[tuple[str, Report]]:
    """Run each job to its end, in order. One that fails does not stop the next."""
    for name in names:
        if name not in JOBS:
            raise BadInput(f"There is no job {name!r}. Choose from: {', '.join(JOBS)}.")
    for name in names:
        if home.stopping.is_set():
            return
        try:
            module = importlib.import_module(JOBS[name])
        except ModuleNotFoundError:  # SCAFFOLD
            continue
        with home.lock("jobs"):
            try:
                report = module.run(home)
            except StewardError as error:
                report = Report(problems=[str(error)], exit_code=error.exit_code)
        yield name, report
