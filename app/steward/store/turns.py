"""Jobs take turns. A long one reports its progress here, and asks between batches whether to pause.

A job that pauses returns as if it were done, and is run again from its stored state once the others have had their
turn. So nothing that it held in memory outlives a `forget`. Outside a job, these functions do nothing.
"""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from steward.store import locks
from steward.store.home import Home

LOCK = "jobs"
_JOB_QUEUE = "queued"
_POLL_SECONDS = 0.1
_LEAST_TURN_SECONDS = 1
"""From a job's first result, so that each turn achieves something however many others wait."""
_PATIENCE_SECONDS = 30
"""How long a paused job waits before it asks another job for its turn back."""
_ANSWER_SECONDS = 2
"""How long a command waits for batches that a judge has in hand."""
_STORE_EVERY_SECONDS = 1


@dataclass(frozen=True)
class Progress:
    done: int = 0
    remaining: int = 0
    per_second: float | None = None


class _Turn:
    def __init__(
        self, home: Home, job: str, is_overtaken: Callable[[], bool], on_progress: Callable[[], object]
    ) -> None:
        self.is_paused = False
        self._home, self._job, self._is_overtaken, self._on_progress = home, job, is_overtaken, on_progress
        self._lock = home.lock_path(LOCK)
        self._stored = stored_progress(home).get(job, Progress())
        self._done, self._remaining = self._stored.done, self._stored.remaining
        self._is_counting = False
        self._first_result: tuple[float, int] | None = None
        self._command_since = math.inf
        self._checked_at = self._queue_seen_at = self._stored_at = time.monotonic()

    def count_done(self, number: int) -> None:
        if self._is_counting:
            self._done, self._remaining = self._done + number, max(0, self._remaining - number)

    def advance(self) -> None:
        now = time.monotonic()
        self._first_result = self._first_result or (now, self._done)
        if now - self._stored_at >= _STORE_EVERY_SECONDS:
            self._store()
            self._on_progress()

    def expect(self, remaining: int) -> None:
        self._remaining, self._first_result, self._is_counting = remaining, None, True

    def should_pause(self) -> bool:
        now = time.monotonic()
        if self.is_paused or now - self._checked_at < _POLL_SECONDS:
            return self.is_paused
        self._checked_at = now
        if self._first_result and now - self._first_result[0] >= _LEAST_TURN_SECONDS:
            queues = (locks.has_queue(self._lock, queue) for queue in (Home.LOCK_QUEUE, _JOB_QUEUE))
            self.is_paused = any(queues) or self._is_overtaken()
        return self.is_paused

    def must_pause(self) -> bool:
        now = time.monotonic()
        if now - self._queue_seen_at >= _POLL_SECONDS:
            self._queue_seen_at = now
            self._command_since = min(self._command_since, now) if self._is_wanted_by_command() else math.inf
        is_overdue = now - self._command_since >= _ANSWER_SECONDS
        self.is_paused |= is_overdue
        return is_overdue

    def end(self) -> None:
        if not (self._is_counting or self.is_paused or self._home.stopping.is_set()):
            self._remaining = 0  # It found nothing to do.
        self._store()

    def _store(self) -> None:
        self._stored_at, per_second = time.monotonic(), self._stored.per_second
        if self._first_result and self._stored_at - self._first_result[0] >= _STORE_EVERY_SECONDS:
            began, done_then = self._first_result
            per_second = (self._done - done_then) / (self._stored_at - began) or per_second
        progress = Progress(self._done if self._remaining else 0, self._remaining, per_second)
        if progress != self._stored:
            row = (self._job, progress.done, progress.remaining, progress.per_second)
            with self._home.transaction() as db:
                db.execute("INSERT OR REPLACE INTO job_progress VALUES (?, ?, ?, ?)", row)
            self._stored = progress

    def _is_wanted_by_command(self) -> bool:
        return locks.has_queue(self._lock, Home.LOCK_QUEUE)


_current: ContextVar[_Turn | None] = ContextVar("turn", default=None)


def expect(remaining: int) -> None:
    """Say how many messages or passages the running job has still to do."""
    if turn := _current.get():
        turn.expect(remaining)


def count_done(number: int) -> None:
    """Say that it has done this many more of them."""
    if turn := _current.get():
        turn.count_done(number)


def advance() -> None:
    """Say that it has finished a batch. Progress may be stored now, so call it outside any transaction."""
    if turn := _current.get():
        turn.advance()


def should_pause() -> bool:
    """Whether the running job should start no more batches, and return. Once true, it stays true."""
    turn = _current.get()
    return turn is not None and turn.should_pause()


def must_pause() -> bool:
    """Whether a command has waited so long that the running job should also drop its unanswered batches."""
    turn = _current.get()
    return turn is not None and turn.must_pause()


def is_paused() -> bool:
    """Whether the running job has been told to pause, and so will be run again."""
    turn = _current.get()
    return turn is not None and turn.is_paused


def stored_progress(home: Home) -> dict[str, Progress]:
    return {job: Progress(*rest) for job, *rest in home.db.execute("SELECT * FROM job_progress")}


def is_running(home: Home, job: str) -> bool:
    found = locks.holder_of(home.lock_path(LOCK))
    return found is not None and found[1] == _holder(job)


def abandoned_job(home: Home, jobs: Iterable[str]) -> str | None:
    """The job whose process died in its turn, unless another has had a turn since."""
    found = locks.holder_of(home.lock_path(LOCK), dead=True)
    return next((job for job in jobs if found and found[1] == _holder(job)), None)


@contextmanager
def taking_turn(
    home: Home, job: str, *, resumes: bool, is_overtaken: Callable[[], bool], on_progress: Callable[[], object]
) -> Iterator[bool]:
    """Wait for the job's turn. Gives False if the home is told to stop, or the job is overtaken, while it waits.

    `is_overtaken` says whether more urgent work has come up. `on_progress` is called when progress is stored.
    """
    with ExitStack() as held:
        if not _wait(home, job, held, resumes, is_overtaken):
            yield False
            return
        turn = _Turn(home, job, is_overtaken, on_progress)
        held.callback(_current.reset, _current.set(turn))
        yield True
        turn.end()


def _wait(home: Home, job: str, held: ExitStack, resumes: bool, is_overtaken: Callable[[], bool]) -> bool:
    def is_taken() -> bool:
        return not home.stopping.is_set() and home.try_lock(LOCK, _holder(job), held)

    def is_taken_within(seconds: float) -> bool | None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            if home.stopping.wait(_POLL_SECONDS) or is_overtaken():
                return False
            if is_taken():
                return True
        return None

    if resumes:
        home.stopping.wait(2 * _POLL_SECONDS)  # Those for whom it paused take the lock meanwhile.
    if is_taken():
        return True
    path = home.lock_path(LOCK)
    with locks.telling_of_wait(path):
        if resumes and (taken := is_taken_within(_PATIENCE_SECONDS)) is not None:
            return taken
        with locks.queueing(path, _JOB_QUEUE):
            return bool(is_taken_within(math.inf))


def _holder(job: str) -> str:
    return f"the {job} job"
