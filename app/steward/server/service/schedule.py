"""When each routine is due. It follows from the last runs alone, so several missed runs become one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from steward.base.settings import Settings
from steward.store.job_runs import Run

ROUTINES = {
    "intake": ("watch", "collect", "triage", "memory", "retention", "notes", "index"),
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
    follows: dict[str, Callable[[datetime], datetime]] = {
        "intake": lambda last: min([last + timedelta(minutes=settings.intake_minutes), *_resumed(runs, resumes)]),
        "review": lambda last: last + timedelta(hours=settings.review_hours),
        "nightly": lambda last: _night_after(last, settings.nightly_hour),
    }
    planned = []
    for routine, jobs in ROUTINES.items():
        starts = [runs[job].started_at for job in jobs if job in runs]
        last = min(starts) if len(starts) == len(jobs) else None
        # A last run in the future means that the clock was set back. Waiting for it could take years.
        planned.append(Planned(routine, jobs, last, now if last is None or last > now else follows[routine](last)))
    return planned


def _resumed(runs: Mapping[str, Run], resumes: Sequence[datetime]) -> list[datetime]:
    """When a throttled source resumes. A hold that ended before the last collect began is ignored."""
    began = runs["collect"].started_at
    return [max(resume, began + _LEAST_REST) for resume in resumes if resume > began]


def _night_after(last: datetime, hour: int) -> datetime:
    """By the local wall clock, so that a change to or from summer time neither skips nor repeats a night."""
    day = last.astimezone().date()
    nights = (datetime.combine(day + timedelta(days=ahead), time(hour)).astimezone() for ahead in range(3))
    return next(night for night in nights if night > last)
