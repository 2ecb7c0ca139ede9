"""Each job's last run, whoever started it. Times are real ones, whatever the setting NOW says."""

import json
import time
from dataclasses import dataclass
from datetime import datetime

from steward.base.clock import instant
from steward.base.report import Report
from steward.store.home import Home


@dataclass(frozen=True)
class Run:
    started_at: datetime
    seconds: float
    exit_code: int
    problems: int
    """How many it reported. Their words may name people, so they are not kept."""
    counts: dict[str, int]


def record_run(home: Home, job: str, started_at: float, report: Report) -> None:
    seconds = round(max(0, time.time() - started_at), 3)
    row = (job, started_at, seconds, report.exit_code, len(report.problems), json.dumps(report.counts))
    with home.transaction() as db:
        db.execute("INSERT OR REPLACE INTO job_runs VALUES (?, ?, ?, ?, ?, ?)", row)


def last_runs(home: Home) -> dict[str, Run]:
    return {
        job: Run(instant(started_at), seconds, exit_code, problems, json.loads(counts))
        for job, started_at, seconds, exit_code, problems, counts in home.db.execute("SELECT * FROM job_runs")
    }
