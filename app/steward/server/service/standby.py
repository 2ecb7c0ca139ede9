"""What the service keeps ready, so that no request waits for it: a broker while one is needed, and search."""

import logging
from collections.abc import Callable
from contextlib import ExitStack

from steward.base.log import surviving
from steward.boundary.activity import connected_model
from steward.boundary.broker import Broker, running_broker
from steward.jobs.sources.freshness import source_states
from steward.store.home import Home
from steward.store.job_runs import Run, last_runs

_log = logging.getLogger(__name__)


class Standby:
    def __init__(self, home: Home, warm_up: Callable[[], object]) -> None:
        """`warm_up` loads what the search index holds. It is called when a job has added to that."""
        self._home, self._warm_up = home, warm_up
        self._held = ExitStack()
        self._broker: Broker | None = None
        self._warm_after: list[Run] = []

    def run(self) -> None:
        """Until `home.stopping` is set."""
        with self._held:
            while not self._home.stopping.wait(self.tick()):
                pass

    def tick(self) -> float:
        """Returns the seconds to sleep."""
        with surviving(_log, "The broker") as broker_failures:
            self._tend_broker()
        with surviving(_log, "Loading search") as search_failures:
            indexed = [run for job, run in last_runs(self._home).items() if job in ("words", "index")]
            if indexed != self._warm_after:
                self._warm_after = indexed
                self._warm_up()
        self._home.close()
        return 60 if broker_failures or search_failures else 5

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
