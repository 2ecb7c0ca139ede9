"""Faults in a real `steward serve`, whose job process has the work to do. Each comes at a seeded point of it."""

import os
import resource
import signal
import subprocess
import sys
from contextlib import contextmanager

from tests.faults import checks, faults
from tests.processes import descendants, is_alive, job_process_of
from tests.waiting import wait_until


def kills(site, work, random, wanted):
    """The job process, and then, once it has been started again, the service."""
    landed = 0
    for _ in range(10 * wanted):
        site.put_back(work.start)
        goals = sorted(random.sample(range(_judged(site) + 1, len(work.expected["progress"]) - 10), 2))
        with _serving(site) as service:
            for goal, victim in zip(goals, (job_process_of, lambda service: service.pid), strict=True):
                wait_until(lambda: job_process_of(service) and _judged(site) >= goal)  # noqa: B023 (It is called here.)
                pid = victim(service)
                doomed = [pid, *descendants(pid)]
                os.kill(pid, signal.SIGKILL)
                wait_until(lambda: not any(map(is_alive, doomed)))  # noqa: B023
                landed += not _is_done(site)
                checks.check_sound(site)
        site.correct()
        with _serving(site):
            wait_until(lambda: _is_done(site))
        checks.check_same(checks.result(site), work.expected)
        if landed >= wanted:
            return landed
    raise AssertionError(f"only {landed} of {wanted} kills landed")


def full_disk(site, work, random, wanted):
    """From a seeded point on, the job process can write to no file. It says so, and the service lives on."""
    for _ in range(wanted):
        site.put_back(work.start)
        goal = _judged(site) + random.randrange(1, 40)
        with _serving(site) as service:
            wait_until(lambda: _judged(site) >= goal)  # noqa: B023
            resource.prlimit(job_process_of(service), resource.RLIMIT_FSIZE, (0, 0))
            assert any("failed" in line for line in service.stdout)
            assert service.poll() is None
        checks.check_sound(site)
        site.correct()
        faults.finish(site, work)
    return wanted


@contextmanager
def _serving(site):
    command = [sys.executable, "-m", "steward", "serve", "--port", "0"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("STEWARD_", "OTEL_"))}
    with subprocess.Popen(
        command, env=environment | site.environment(), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as service:
        try:
            yield service
        finally:
            service.terminate()
            log = service.communicate()[0]
    assert "Traceback" not in log, log


def _judged(site):
    with checks.reading(site) as db:
        return db.execute("SELECT count(*) FROM progress").fetchone()[0]


def _is_done(site):
    with checks.reading(site) as db:
        last = "SELECT started_at > (SELECT max(at) FROM job_requests) FROM job_runs WHERE job = 'index'"
        return db.execute(last).fetchone()[0]
