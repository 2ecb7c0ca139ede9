"""How far the long jobs have got, for `run`, `status`, the API and the web page."""

import math
from dataclasses import dataclass

from steward.base.text import count
from steward.boundary.proposals.progress import count_pending
from steward.evidence.attachments import stored as attachments
from steward.evidence.window import triage_since
from steward.store import turns
from steward.store.home import Home

_LABELS = {
    "triage": "Judging recent messages",
    "words": "Indexing words",
    "memory": "Reading messages into memory",
    "extract": "Reading attachments",
    "index": "Embedding passages for search by meaning",
}


@dataclass(frozen=True)
class Stage:
    job: str
    label: str
    done: int
    total: int
    running: bool
    seconds_left: int | None
    """At the speed last measured, once it runs. None before there is one."""

    def __str__(self) -> str:
        amount = f"{self.done:,} of {self.total:,}" if self.done else f"{self.total:,} to do"
        return f"{self.label}: {amount}{'' if self.seconds_left is None else f', {_roughly(self.seconds_left)}'}"


def progress(home: Home) -> list[Stage]:
    """Each long job that has work left, in the order in which they run. Empty when all is up to date."""
    stored, remaining = turns.stored_progress(home), backlog(home)
    remaining["index"] = remaining.pop("embedding")
    remaining["extract"] = attachments.counts(home)["waiting"]
    remaining["words"] = home.db.execute("SELECT count(*) FROM search_pending").fetchone()[0]
    return [_stage(home, job, stored.get(job, turns.Progress()), remaining[job]) for job in _LABELS if remaining[job]]


def last_reported(home: Home, job: str) -> Stage | None:
    """One job's stage as it last stored it, which takes no counting."""
    stored = turns.stored_progress(home).get(job)
    return _stage(home, job, stored, stored.remaining) if stored and stored.remaining and job in _LABELS else None


def backlog(home: Home) -> dict[str, int]:
    """Messages that wait for triage and for memory, and the passages that the index job has left to embed."""
    embedding = turns.stored_progress(home).get("index", turns.Progress())
    return {
        "triage": count_pending(home, "triage", since=triage_since(home)),
        "memory": count_pending(home, "memory"),
        "embedding": embedding.remaining,
    }


def _stage(home: Home, job: str, stored: turns.Progress, remaining: int) -> Stage:
    seconds = math.ceil(remaining / stored.per_second) if stored.per_second else None
    running = turns.is_running(home, job)
    done = stored.done + (
        max(0, stored.remaining - remaining) if running else 0
    )  # A job stores its count now and then.
    return Stage(job, _LABELS[job], done, done + remaining, running, seconds)


def _roughly(seconds: int) -> str:
    if seconds < 60:
        return "under a minute left"
    minutes = round(seconds / 60)
    return f"about {count(minutes, 'minute') if minutes < 100 else count(round(minutes / 60), 'hour')} left"
