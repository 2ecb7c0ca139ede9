"""The reads that are still to be made. They take turns, so a long backfill holds up no other folder or channel."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from steward.base.clock import DAY
from steward.store import audit
from steward.store.home import Home

MAX_TRIES = 3
_COLUMNS = "turn, key, lane, run, step, what, tries, reason"


@dataclass(frozen=True)
class Queued:
    turn: int
    key: str
    lane: str
    run: int
    step: str
    what: str
    tries: int
    reason: str | None


class Queue:
    """One source's reads. Every change is made in the caller's transaction."""

    def __init__(self, home: Home, source: str) -> None:
        self._home, self._source = home, source

    def add(self, *, key: str, stage: int, lane: str, run: int, step: dict[str, Any], what: str) -> None:
        """One that is already waiting under this key keeps its place and its tries."""
        self._home.db.execute(
            "INSERT OR IGNORE INTO reads (source, key, stage, lane, run, step, what) VALUES (?, ?, ?, ?, ?, ?, ?)",
            (self._source, key, stage, lane, run, json.dumps(step), what),
        )

    def remove(self, queued: Queued) -> None:
        self._home.db.execute("DELETE FROM reads WHERE turn = ?", (queued.turn,))

    def drop(self, prefix: str) -> None:
        for queued in self.waiting(prefix):
            self.remove(queued)

    def due(self, but_not: Collection[int]) -> list[Queued]:
        """The first in each lane of the earliest stage."""
        rows = self._home.db.execute(
            "WITH ready AS (SELECT * FROM reads WHERE source = ? AND tries < ? "
            "AND turn NOT IN (SELECT value FROM json_each(?))) "
            f"SELECT {_COLUMNS} FROM reads WHERE turn IN "
            "(SELECT min(turn) FROM ready WHERE stage = (SELECT min(stage) FROM ready) GROUP BY lane) ORDER BY turn",
            (self._source, MAX_TRIES, json.dumps(list(but_not))),
        )
        return [Queued(*row) for row in rows]

    def waiting(self, prefix: str = "") -> list[Queued]:
        """All whose key starts with `prefix`, those set aside included."""
        rows = self._home.db.execute(
            f"SELECT {_COLUMNS} FROM reads WHERE source = ?1 AND key >= ?2 AND key < ?2 || '~' ORDER BY turn",
            (self._source, prefix),
        )
        return [Queued(*row) for row in rows]

    def count_try(self, queued: Queued, reason: str) -> None:
        self._home.db.execute(
            "UPDATE reads SET tries = tries + 1, reason = ?, tried_at = ? WHERE turn = ?",
            (reason, self._home.now().timestamp(), queued.turn),
        )
        if queued.tries + 1 == MAX_TRIES:
            audit.record(self._home, "read_set_aside", source=self._source, read=queued.turn)

    def begin_run(self) -> int:
        """This run's number. What was set aside gets one more try a day, whichever way the clock has moved."""
        now = self._home.now().timestamp()
        self._home.db.execute(
            "UPDATE reads SET tries = ?1 - 1 WHERE source = ?2 AND tries >= ?1 AND abs(?3 - tried_at) >= ?4",
            (MAX_TRIES, self._source, now, DAY),
        )
        (run,) = self._home.db.execute(
            "UPDATE sources SET run = run + 1, open_run = coalesce(open_run, run + 1), "
            "opened_at = coalesce(opened_at, ?) WHERE name = ? RETURNING run",
            (now, self._source),
        ).fetchone()
        return int(run)

    def end_run(self, began_at: float, oldest: int | None) -> None:
        """A source is in sync as of the start of a run once the `oldest` run with reads to make is a later one."""
        self._home.db.execute(
            "UPDATE sources SET synced_at = iif(?1 IS NULL, ?2, opened_at), open_run = NULL, opened_at = NULL "
            "WHERE name = ?3 AND (?1 IS NULL OR ?1 > open_run)",
            (oldest, began_at, self._source),
        )


def retry_set_aside(home: Home) -> int:
    with home.transaction() as db:
        return db.execute("UPDATE reads SET tries = 1 WHERE tries >= ?", (MAX_TRIES,)).rowcount
