"""Runs the scheduled jobs, and keeps a broker while one is needed. It continues after any failure."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime

from steward.base.log import describe
from steward.base.telemetry import span
from steward.boundary.activity import connected_model
from steward.boundary.broker import Broker, running_broker
from steward.jobs.running import run_job
from steward.jobs.sources.freshness import source_states
from steward.server.service.schedule import plan
from steward.store.home import Home
from steward.store.job_runs import last_runs

# A wait does not count time in suspend, so the wall clock is checked this often.
_GLANCE_SECONDS = 5
_AFTER_FAILURE_SECONDS = 60
_EMBEDDING_SECONDS = 4
_BETWEEN_SLICES_SECONDS = 0.5

_log = logging.getLogger(__name__)


class Supervisor:
    def __init__(self, home: Home, warm_up: Callable[[], object]) -> None:
        """`warm_up` is called at the start and after work, so that no request pays for loading what is new."""
        self._home, self._warm_up = home, warm_up
        self._held = ExitStack()
        self._broker: Broker | None = None
        self._is_warm = self._has_failed = False

    def run(self) -> None:
        """Until `home.stopping` is set."""
        with self._held:
            while not self._home.stopping.wait(self.tick()):
                pass

    def tick(self) -> float:
        """Do all that is due. Returns the seconds to sleep."""
        home, self._has_failed, rest = self._home, False, float(_GLANCE_SECONDS)
        with self._surviving("The broker"):
            self._tend_broker()
        with self._surviving("The schedule"):
            resumes = [each.resume_at for each in source_states(home) if each.resume_at]
            runs, now = last_runs(home), datetime.now().astimezone()
            for planned in plan(home.settings, runs, resumes, now):
                if planned.next <= now:
                    with span("run"):
                        self._run(planned.jobs)
            if self._embedding_is_unfinished():
                self._run(["index"])
                rest = _BETWEEN_SLICES_SECONDS
        if not self._is_warm and not home.stopping.is_set():
            self._is_warm = True
            with self._surviving("Loading search"):
                self._warm_up()
        home.close()  # Opening the store again is what notices that a newer Steward has upgraded it.
        return _AFTER_FAILURE_SECONDS if self._has_failed else rest

    def _run(self, jobs: Sequence[str]) -> None:
        self._is_warm = False
        for job in jobs:
            with self._surviving(f"The job {job}"):
                report = run_job(self._home, job, embedding_seconds=_EMBEDDING_SECONDS)
                if report.exit_code or report.problems:
                    _log.warning("%s had a problem (exit %d). `steward run %s` says why.", job, report.exit_code, job)
                if counts := ", ".join(f"{name} {number}" for name, number in report.counts.items() if number):
                    _log.info("%s: %s", job, counts)

    def _embedding_is_unfinished(self) -> bool:
        last = last_runs(self._home).get("index")
        return bool(last and last.counts.get("waiting"))

    def _tend_broker(self) -> None:
        if not (connected_model(self._home) or source_states(self._home)):
            self._held.close()
            self._broker = None
        elif self._broker is None:
            self._broker = self._held.enter_context(running_broker(self._home))
        else:
            before = self._broker.pid
            self._broker.revive()
            if self._broker.pid != before:
                _log.warning("The broker had stopped, and was started again.")

    @contextmanager
    def _surviving(self, what: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._has_failed = True
            _log.error("%s failed: %s", what, describe(error))
