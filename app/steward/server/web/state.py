"""What every page says above its content: what is being worked on, and what may be missing."""

import hashlib
import time
from contextlib import suppress
from dataclasses import dataclass

from steward.jobs.progress import progress
from steward.operations.brief.freshness import freshness
from steward.operations.brief.gaps import gaps
from steward.operations.uploads import Uploads
from steward.store.home import Home

# Snoozes end and sources go stale with no change to the store.
_CLOCK_STEP_SECONDS = 60


@dataclass(frozen=True)
class State:
    revision: str
    work: list[str]
    doubts: list[str]


def read(home: Home, uploads: Uploads) -> State:
    before = revision(home, uploads)
    stale = [source.note for source in freshness(home) if source.stale]
    work = [*uploads.progress(), *(f"{stage}." for stage in progress(home))]
    return State(before, work, stale + gaps(home, served=True) + uploads.problems())


def revision(home: Home, uploads: Uploads) -> str:
    """It differs whenever a page might, whichever process made the change. It costs no query."""
    marks: list[object] = [time.time() // _CLOCK_STEP_SECONDS, uploads.progress()]
    for suffix in ("", "-wal"):
        with suppress(FileNotFoundError):
            status = home.database.with_name(home.database.name + suffix).stat()
            marks.append((status.st_mtime_ns, status.st_size))
    return hashlib.sha256(ascii(marks).encode()).hexdigest()[:16]
