"""Runs the jobs that are due, the most urgent first. It continues after any failure."""

import logging
from collections.abc import Collection, Iterable
from contextlib import closing
from datetime import datetime
from functools import partial

from steward.base.log import surviving
from steward.base.report import Report
from steward.base.telemetry import span
from steward.boundary.proposals.spare import SpareAgent
from steward.evidence.owner.identity import has_owner
from steward.jobs.running import JOBS, take_turn
from steward.jobs.sources.freshness import source_states
from steward.server.service.schedule import due_jobs
from steward.store.home import Home
from steward.store.job_requests import requests
from steward.store.job_runs import last_runs

# A wait does not count time in suspend, and a request comes through the store, so both are checked this often.
_GLANCE_SECONDS = 1
_AFTER_FAILURE_SECONDS = 60

_log = logging.getLogger(__name__)


class Supervisor:
    def __init__(self, home: Home, jobs: Iterable[str] = JOBS) -> None:
        self._home, self._jobs = home, list(jobs)
        self._paused: set[str] = set()
        self._spare = SpareAgent(home)

    def run(self) -> None:
        """Until `home.stopping` is set."""
        while not self._home.stopping.wait(self.tick()):
            pass

    def tick(self) -> float:
        """Do all that is due. Returns the seconds to sleep."""
        crashed: set[str] = set()
        with surviving(_log, "The schedule") as failures:
            if self._most_urgent(crashed):
                with span("run"), closing(self._spare):
                    while not self._home.stopping.is_set() and (job := self._most_urgent(crashed)):
                        self._run(job, crashed)
            # A crash that could not even be recorded, as on a full disk, would be repeated at once.
            is_stuck = bool(crashed and crashed.intersection(self._due()))
        self._home.close()  # Opening the store again is what notices that a newer Steward has upgraded it.
        return _AFTER_FAILURE_SECONDS if failures or is_stuck else _GLANCE_SECONDS

    def _due(self) -> set[str]:
        home = self._home
        if not has_owner(home):  # The web page is still to ask who that is.
            return set()
        resumes = [each.resume_at for each in source_states(home) if each.resume_at]
        return due_jobs(home.settings, last_runs(home), resumes, requests(home), datetime.now().astimezone())

    def _most_urgent(self, crashed: Collection[str]) -> str | None:
        wanted = self._due() | self._paused
        return next((job for job in self._jobs if job in wanted and job not in crashed), None)

    def _is_overtaken(self, job: str, crashed: Collection[str]) -> bool:
        return self._most_urgent(crashed) in self._jobs[: self._jobs.index(job)]

    def _run(self, job: str, crashed: set[str]) -> None:
        resumes = job in self._paused
        self._paused.discard(job)
        with surviving(_log, f"The job {job}") as failures:
            is_overtaken = partial(self._is_overtaken, job, crashed)
            report, is_finished = take_turn(
                self._home, job, resumes=resumes, is_overtaken=is_overtaken, spare=self._spare
            )
            if not is_finished:
                self._paused.add(job)
            self._note(job, report)
        if failures:
            crashed.add(job)

    def _note(self, job: str, report: Report) -> None:
        if report.exit_code or report.problems:
            _log.warning("%s had a problem (exit %d). `steward run %s` says why.", job, report.exit_code, job)
        if counts := ", ".join(f"{name} {number}" for name, number in report.counts.items() if number):
            _log.info("%s: %s", job, counts)
