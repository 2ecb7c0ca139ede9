"""Looks at the watched folders every few seconds, beside whichever job is running."""

import time

from steward.base.report import Report
from steward.jobs.watching.watches import list_watches
from steward.server.service.supervisor import Supervisor
from steward.store.home import Home

_LEAST_REST_SECONDS = 3
_REST_PER_SECOND_OF_LOOKING = 50
"""A very large folder is looked at less often, so that watching takes a fiftieth of a core at most."""


class Watcher(Supervisor):
    def __init__(self, home: Home) -> None:
        super().__init__(home, ["watch"])
        self._next_look = self._began = 0.0
        self._last_report = Report()

    def _due(self) -> set[str]:
        self._began = time.thread_time()
        return {"watch"} if time.monotonic() >= self._next_look and list_watches(self._home) else super()._due()

    def _note(self, job: str, report: Report) -> None:
        looking = 0 if report.counts else time.thread_time() - self._began
        self._next_look = time.monotonic() + max(_LEAST_REST_SECONDS, looking * _REST_PER_SECOND_OF_LOOKING)
        if report.counts or report != self._last_report:  # A folder that stays missing is logged once.
            super()._note(job, report)
        self._last_report = report
