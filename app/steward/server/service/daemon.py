"""`steward serve`: start everything, wait for a signal, and stop everything."""

import logging
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue

from steward.base.log import logging_to_stderr, surviving
from steward.server.api.app import build_app
from steward.server.service.job_process import JobProcess
from steward.server.service.server import serving
from steward.server.service.standby import Standby
from steward.store.home import Home
from steward.store.instance import announce, only_instance
from steward.store.job_runs import last_runs

_GRACE_SECONDS = 10
_log = logging.getLogger(__name__)


def serve(home: Home, port: int, ready: Callable[[int], object]) -> None:
    """Call it on the main thread. `ready` is given the port once requests are being answered."""
    home.check_store()  # A damaged or newer store is refused now, and not at every request.
    last_runs(home)  # This opens it, so that an older one is migrated before the first request.
    app = build_app(home)
    jobs = JobProcess(home)
    standby = Standby(home, warm_up=lambda: app.state.searcher.search("ready"))
    with only_instance(home), logging_to_stderr(), _signals() as signals:
        try:
            with serving(app, port) as bound:
                announce(home, bound)
                threading.Thread(target=standby.run, name="standby", daemon=True).start()
                try:
                    ready(bound)
                    _tend_until_signal(jobs, signals)
                finally:
                    home.stopping.set()
                    jobs.ask_to_stop()
        finally:
            has_ended = jobs.stop(_GRACE_SECONDS)
        _log.info("Stopped." if has_ended else "Stopped, leaving a job to the next start.")


def _tend_until_signal(jobs: JobProcess, signals: SimpleQueue[int]) -> None:
    while True:
        with surviving(_log, "Starting the job process"):
            jobs.tend()
        with suppress(Empty):
            signals.get(timeout=1)
            return


@contextmanager
def _signals() -> Iterator[SimpleQueue[int]]:
    """A handler must take no lock that the code it interrupts may hold, and this queue needs none."""
    received: SimpleQueue[int] = SimpleQueue()
    ending = [signal.SIGTERM, signal.SIGINT]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As it is under nohup.
        ending.append(signal.SIGHUP)
    before = {each: signal.signal(each, lambda number, _: received.put(number)) for each in ending}
    try:
        yield received
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
