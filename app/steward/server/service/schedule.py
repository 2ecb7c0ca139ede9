"""When each routine is due. It follows from the last runs alone, so several missed runs become one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from steward.base.settings import Settings
from steward.jobs.running import JUDGING, READING
from steward.store.job_requests import Request
from steward.store.job_runs import Run

ROUTINES = {
    "intake": (*READING, *JUDGING),
    "review": ("review",),
    "nightly": ("memory", "retention", "repair", "consolidation", "preferences"),
}
_LEAST_REST = timedelta(seconds=15)


@dataclass(frozen=True)
class Planned:
    routine: str
    jobs: tuple[str, ...]
    last: datetime | None
    """Every one of its jobs has run since."""
    next: datetime


def plan(settings: Settings, runs: Mapping[str, Run], resumes: Sequence[datetime], now: datetime) -> list[Planned]:
    """`resumes` holds the times at which throttled sources may be read again."""
    planned = []
    for routine, jobs in ROUTINES.items():
        starts = [runs[job].started_at for job in jobs if job in runs]
        last = min(starts) if len(starts) == len(jobs) else None
        due = min(_next_run(settings, routine, job, runs, resumes, now) for job in jobs)
        planned.append(Planned(routine, jobs, last, due))
    return planned


def due_jobs(
    settings: Settings,
    runs: Mapping[str, Run],
    resumes: Sequence[datetime],
    requests: Mapping[Request, datetime],
    now: datetime,
) -> set[str]:
    """Those whose time has come, and those of the intake that have not begun since a request or the last collect."""
    due = {
        job
        for routine, jobs in ROUTINES.items()
        for job in jobs
        if _next_run(settings, routine, job, runs, resumes, now) <= now
    }
    collected = [runs["collect"].started_at] if "collect" in runs else []
    for job in set(ROUTINES["intake"]) - due:
        causes = [*requests.values(), *collected] if job in JUDGING else [requests.get("intake")]
        if any(cause and runs[job].started_at < cause <= now for cause in causes):
            due.add(job)
    return due


def _next_run(
    settings: Settings, routine: str, job: str, runs: Mapping[str, Run], resumes: Sequence[datetime], now: datetime
) -> datetime:
    # A last run in the future means that the clock was set back. Waiting for it could take years.
    if job not in runs or (last := runs[job].started_at) > now:
        return now
    match routine:
        case "intake":
            resumed = _resumed(runs, resumes) if job == "collect" else []
            return min([last + timedelta(minutes=settings.intake_minutes), *resumed])
        case "review":
            return last + timedelta(hours=settings.review_hours)
    return _night_after(last, settings.nightly_hour)


def _resumed(runs: Mapping[str, Run], resumes: Sequence[datetime]) -> list[datetime]:
    """When a throttled source resumes. A hold that ended before the last collect began is ignored."""
    began = runs["collect"].started_at
    return [max(resume, began + _LEAST_REST) for resume in resumes if resume > began]


def _night_after(last: datetime, hour: int) -> datetime:
    """By the local wall clock, so that a change to or from summer time neither skips nor repeats a night."""
    day = last.astimezone().date()
    nights = (datetime.combine(day + timedelta(days=ahead), time(hour)).astimezone() for ahead in range(3))
    return next(night for night in nights if night > last)
