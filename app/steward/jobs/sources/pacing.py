"""Being throttled. A short wait is sat out; a long one ends the run, which holds the lock on every job."""

import time
from collections import Counter

from steward.base.clock import DAY
from steward.store.home import Home

LONGEST_WAIT_SECONDS = 10
WAITS_IN_A_RUN_SECONDS = 20
_FIRST_BACKOFF_SECONDS = 0.5


class Pacing:
    """One source's lanes. A hold is stored, so that the next run honours it too."""

    def __init__(self, home: Home, source: str) -> None:
        self._home, self._source = home, source
        self._refusals: Counter[str] = Counter()
        self._waited = 0.0
        now = home.now().timestamp()
        with home.transaction() as db:
            self.was_throttled = bool(db.execute("SELECT 1 FROM holds WHERE source = ?", (source,)).fetchone())
            db.execute("DELETE FROM holds WHERE source = ? AND until NOT BETWEEN ? AND ?", (source, now, now + DAY))
            holds = db.execute("SELECT lane, until FROM holds WHERE source = ?", (source,)).fetchall()
        self._until = {lane: time.monotonic() + until - now for lane, until in holds}

    def hold(self, lane: str, retry_after: int | None) -> None:
        """The wait doubles each time, as `Retry-After` can be missing or zero."""
        seconds = min(max(retry_after or 0, _FIRST_BACKOFF_SECONDS * 2 ** self._refusals[lane]), DAY)
        self._refusals[lane] += 1
        self._until[lane] = time.monotonic() + seconds
        until = self._home.now().timestamp() + seconds
        self._home.db.execute("INSERT OR REPLACE INTO holds VALUES (?, ?, ?)", (self._source, lane, until))

    def release(self, lane: str) -> None:
        if self._until.pop(lane, None) is not None:
            del self._refusals[lane]
            self._home.db.execute("DELETE FROM holds WHERE source = ? AND lane = ?", (self._source, lane))

    def seconds_left(self, lane: str) -> float:
        return max(0, self._until.get(lane, 0) - time.monotonic())

    def longest_hold(self) -> float:
        return max(map(self.seconds_left, self._until), default=0)

    def is_worth_waiting(self, lane: str) -> bool:
        return self.seconds_left(lane) <= max(0, min(LONGEST_WAIT_SECONDS, WAITS_IN_A_RUN_SECONDS - self._waited))

    def wait(self, lane: str) -> bool:
        """False when the home is told to stop meanwhile."""
        seconds = self.seconds_left(lane)
        self._waited += seconds
        return not self._home.stopping.wait(seconds)
