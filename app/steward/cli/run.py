"""`steward run`."""

import sys
from collections import defaultdict

import click

from steward.base.meter import StatusLine
from steward.base.report import Report
from steward.boundary.proposals import progress
from steward.cli.output import emit, json_option, say, warn
from steward.jobs.progress import backlog, last_reported
from steward.jobs.running import JOBS, combined, run_jobs
from steward.jobs.sources import queue
from steward.store.home import Home

_LONG_SECONDS = 30
# Click does not wrap a paragraph that begins with \b.
_JOB_LIST = "\n".join(["\b", "The jobs, in order:", *(f"  {name:15}{purpose}" for name, purpose in JOBS.items())])


@click.command(epilog=_JOB_LIST)
@click.argument("job", required=False, metavar="[JOB]", type=click.Choice(list(JOBS), case_sensitive=False))
@click.option("--retry", is_flag=True, help="Give messages and reads that were set aside another chance.")
@json_option
def run(job: str | None, retry: bool, as_json: bool) -> None:
    """Do all pending work once, or only one job's."""
    home = Home.open()
    if retry:
        progress.retry_set_aside(home)
        queue.retry_set_aside(home)
    turns: dict[str, list[Report]] = defaultdict(list)
    said: set[str] = set()  # One cause, such as an old image, can stop several jobs.
    with StatusLine() as line:
        shown = _Progress(home, line)
        for name, report in run_jobs(home, [job] if job else list(JOBS), shown.update):
            line.clear()
            if report.summary and not as_json:
                say(report.summary)
            for problem in report.problems:
                if problem not in said:
                    said.add(problem)
                    warn(problem)
            turns[name].append(report)
    reports = {name: combined(each) for name, each in turns.items()}
    busy = any(report.summary or report.problems for report in reports.values())
    emit(reports, as_json, lambda _: None if busy else say("Nothing to do."))
    sys.exit(max(report.exit_code for report in reports.values()))


class _Progress:
    def __init__(self, home: Home, line: StatusLine) -> None:
        self._home, self._line = home, line
        self._has_said_ready = False

    def update(self, job: str) -> None:
        if not (stage := last_reported(self._home, job)):
            return
        is_long = job != "triage" and (stage.seconds_left or 0) > _LONG_SECONDS
        if is_long and not self._has_said_ready:
            self._has_said_ready = True
            if not backlog(self._home)["triage"]:
                self._line.clear()
                warn("`steward today` and `steward search` are ready. The rest can be stopped, and resumes next run.")
        self._line.show(str(stage))
