"""The process in which the service runs its jobs, so that they and requests never wait for one interpreter."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

from steward.base.log import describe, logging_to_stderr
from steward.base.report import Report
from steward.jobs.running import JOBS
from steward.server.service.supervisor import Supervisor
from steward.server.service.watcher import Watcher
from steward.store import turns
from steward.store.home import Home
from steward.store.job_runs import record_run

_MODULE = "steward.server.service.job_process"
_LONGEST_REST_SECONDS = 60

_log = logging.getLogger(_MODULE)


class JobProcess:
    """It ends when its standard input closes, and so with the service, however that ends."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._process: subprocess.Popen[bytes] | None = None
        self._started_at = self._next_start = self._rest = 0.0
        self._died_in: str | None = None

    def tend(self) -> None:
        """Start it if it is not running. One that keeps dying is started less and less often."""
        now = time.monotonic()
        if self._process and (code := self._process.poll()) is not None:
            self._close()
            was_steady = now - self._started_at > _LONGEST_REST_SECONDS
            self._rest = 1 if was_steady else min(max(1, 2 * self._rest), _LONGEST_REST_SECONDS)
            self._next_start = now + self._rest
            _log.warning("The job process ended (exit %d). It starts again in %d s.", code, self._rest)
            self._skip_a_fatal_job()
        if not self._process and now >= self._next_start:
            self._started_at = now
            # Its own session, so that Ctrl-C reaches only the service. -P: the current folder holds no modules.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", _MODULE, str(self._home.path)],
                stdin=subprocess.PIPE,
                start_new_session=True,
            )

    def ask_to_stop(self) -> None:
        if self._process:
            self._process.terminate()

    def stop(self, grace_seconds: float) -> bool:
        """Whether it ended by itself within the grace."""
        if not self._process:
            return True
        self.ask_to_stop()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(grace_seconds)
        has_ended = self._process.poll() is not None
        self._close()
        return has_ended

    def _close(self) -> None:
        assert self._process
        with self._process as process:
            process.kill()
        self._process = None

    def _skip_a_fatal_job(self) -> None:
        """A job that the process died in twice running has failed, so that the jobs after it get their turn."""
        job = turns.abandoned_job(self._home, JOBS)
        is_fatal = job == self._died_in
        self._died_in = None if is_fatal else job
        if job and is_fatal:
            _log.error("The job %s ended the process twice, and waits for its next turn.", job)
            record_run(self._home, job, time.time(), Report(exit_code=1))


def work(home: Home) -> None:
    """Keep the schedule until SIGTERM."""

    def end_with_the_service() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(1)  # As safe as a kill, which every job survives.

    def stop_when_told() -> None:
        told.get()
        home.stopping.set()

    # A handler must take no lock that the code it interrupts may hold, and this queue needs none.
    told: SimpleQueue[int] = SimpleQueue()
    signal.signal(signal.SIGTERM, lambda number, _: told.put(number))
    for wait in (end_with_the_service, stop_when_told):
        threading.Thread(target=wait, daemon=True).start()
    watching = threading.Thread(target=Watcher(home).run, name="watcher", daemon=True)
    watching.start()
    Supervisor(home, (job for job in JOBS if job != "watch")).run()
    watching.join()


if __name__ == "__main__":
    with logging_to_stderr():
        try:
            work(Home.open(Path(sys.argv[1])))
        except Exception as error:  # A traceback could quote mail.
            _log.error("The job process failed: %s", describe(error))
            sys.exit(1)
