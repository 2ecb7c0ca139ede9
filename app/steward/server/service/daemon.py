"""`steward serve`: start everything, wait for a signal, and stop everything."""

import logging
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import SimpleQueue

from steward.base.log import logging_to_stderr
from steward.server.api.app import build_app
from steward.server.service.server import serving
from steward.server.service.supervisor import Supervisor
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
    supervisor = Supervisor(home, warm_up=lambda: app.state.searcher.search("ready"))
    schedule = threading.Thread(target=supervisor.run, name="schedule", daemon=True)
    with only_instance(home), logging_to_stderr(), _signals() as signals:
        with serving(app, port) as bound:
            announce(home, bound)
            schedule.start()
            try:
                ready(bound)
                signals.get()
            finally:
                home.stopping.set()
        schedule.join(_GRACE_SECONDS)
        _log.info("Stopped, leaving a job to the next start." if schedule.is_alive() else "Stopped.")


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
