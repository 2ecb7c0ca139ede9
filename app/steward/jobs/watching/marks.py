"""How far each file of a watch has been read."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from steward.evidence.findings import Failure
from steward.store.home import Home


class LastMail(NamedTuple):
    """The last mail taken from an mbox."""

    offset: int
    line: int
    number: int
    digest: str


@dataclass
class Mark:
    key: str
    stamp: str
    """Empty when the file must be looked at again, changed or not."""
    last_mail: LastMail | None = None
    failed: list[Failure] = field(default_factory=list)


class Marks:
    def __init__(self, home: Home, watch: int) -> None:
        self._home, self._watch = home, watch
        self.stamps: dict[str, str] = dict(
            home.db.execute("SELECT key, stamp FROM watched_files WHERE watch = ?", (watch,))
        )
        self.unsaved: list[Mark] = []

    def get(self, key: str) -> Mark | None:
        query = "SELECT stamp, last_mail, failed FROM watched_files WHERE watch = ? AND key = ?"
        if not (row := self._home.db.execute(query, (self._watch, key)).fetchone()):
            return None
        stamp, last, failed = row
        return Mark(key, stamp, last and LastMail(*json.loads(last)), [Failure(*x) for x in json.loads(failed or "[]")])

    def save(self) -> None:
        """Call it only when the messages of those files are stored. The watch may have been removed meanwhile."""
        rows = [
            (
                mark.key,
                mark.stamp,
                mark.last_mail and json.dumps(mark.last_mail),
                json.dumps([(each.where, each.reason) for each in mark.failed]) if mark.failed else None,
                self._watch,
            )
            for mark in self.unsaved
        ]
        with self._home.transaction() as db:
            db.executemany("INSERT OR REPLACE INTO watched_files SELECT id, ?, ?, ?, ? FROM watches WHERE id = ?", rows)
        self.unsaved.clear()

    def drop(self, keys: Iterable[str]) -> None:
        with self._home.transaction() as db:
            db.executemany("DELETE FROM watched_files WHERE watch = ? AND key = ?", [(self._watch, k) for k in keys])
