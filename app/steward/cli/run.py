"""`steward run`."""

import sys

import click

from steward.boundary.proposals import progress
from steward.cli.output import emit, json_option, say, warn
from steward.jobs.running import JOBS, run_jobs
from steward.jobs.sources import queue
from steward.store.home import Home


@click.command(epilog=f"The jobs, in order: {', '.join(JOBS)}.")
@click.argument("job", required=False, metavar="[JOB]", type=click.Choice(list(JOBS), case_sensitive=False))
@click.option("--retry", is_flag=True, help="Give messages and reads that were set aside another chance.")
@json_option
def run(job: str | None, retry: bool, as_json: bool) -> None:
    """Do all pending work once, or only one job's."""
    home = Home.open()
    if retry:
        progress.retry_set_aside(home)
        queue.retry_set_aside(home)
    reports = {}
    for name, report in run_jobs(home, [job] if job else list(JOBS)):
        reports[name] = report
        if report.summary and not as_json:
            say(report.summary)
        for problem in report.problems:
            warn(problem)
    busy = any(report.summary or report.problems for report in reports.values())
    emit(reports, as_json, lambda _: None if busy else say("Nothing to do."))
    sys.exit(max(report.exit_code for report in reports.values()))
