"""Binding collected records to the audit trail, so that a change which Steward did not make shows.

Each state of a record has a salted digest of its whole row in `bindings`, and an audit event has a digest of those.
To bind another table, add it to `COLLECTED`, `bind` its new rows, and update or delete them inside `changing`.
Whatever writes here does so in the caller's transaction.
"""

import hashlib
import json
import secrets
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from steward.store import audit
from steward.store.database import reading

_OF_COLLECTED_MAIL = "collected OR (SELECT collected FROM messages WHERE messages.id = message)"
COLLECTED = {
    "messages": "collected OR id IN (SELECT message FROM arrivals)",
    "attachments": _OF_COLLECTED_MAIL,
    "events": _OF_COLLECTED_MAIL,
}
"""Each table that is bound, and which of its rows must be. Its key is an integer `id` that is never used twice."""

UPGRADED, ACCEPTED = "upgraded", "accepted"
_IDS = "(SELECT value FROM json_each(?))"
_COMMITTED = "kind, record, change, receipt, digest"


@dataclass(frozen=True)
class BindingsState:
    bound: int
    at_upgrade: int
    """Stored before there were bindings, so vouched for only since the upgrade."""
    accepted: int
    """Found altered, and accepted by the owner as they were then."""
    altered: list[int]
    missing: list[int]
    unbound: list[int]
    imported: int = 0
    """Rows that say they came from a file. Nothing vouches for them."""

    @property
    def faulty(self) -> list[int]:
        return [*self.altered, *self.missing, *self.unbound]

    @property
    def summary(self) -> str:
        verdict = f"{len(self.faulty):,} FAULTY" if self.faulty else "all unchanged" if self.bound else ""
        upgraded = f"{self.at_upgrade:,} bound only since the upgrade" if self.at_upgrade else ""
        accepted = f"{self.accepted:,} accepted after being altered" if self.accepted else ""
        collected = ", ".join(filter(None, [f"{self.bound:,} collected", verdict, upgraded, accepted]))
        return f"{collected}; {self.imported:,} imported, which are not checked" if self.imported else collected


@dataclass(frozen=True)
class Binding:
    change: str
    receipt: int | None
    event: int
    at: datetime | None
    """None when its audit event is gone."""


def bind(db: sqlite3.Connection, kind: str, changes: Mapping[int, str], receipt: int | None = None) -> None:
    """Vouch for these rows as they are now, given what happened to each. It costs one audit event."""
    if not changes:
        return
    salts = {record: secrets.token_hex(16) for record in changes}
    entries = [
        (kind, record, changes[record], receipt, _digest(salts[record], row))
        for record, row in _rows(db, kind, changes)
    ]
    _erase_salts(db, kind, changes)
    happened = "-".join(sorted(set(changes.values())))
    event = audit.append(db, "bound", {kind: len(entries), "change": happened, "digest": _digest("", entries)})
    db.executemany(
        f"INSERT INTO bindings ({_COMMITTED}, event, salt) VALUES (?, ?, ?, ?, ?, ?, ?)",
        [(*entry, event, salts[entry[1]]) for entry in entries],
    )


@contextmanager
def changing(db: sqlite3.Connection, kind: str, ids: Collection[int], change: str) -> Iterator[None]:
    """Bind again those of these rows that the block changes. One that was already altered stays faulty."""
    latest = _latest(db, kind, ids)
    intact = _matching(db, kind, latest)
    yield
    if latest:
        changed = latest.keys() - _matching(db, kind, latest)
        _erase_salts(db, kind, changed - intact)
        bind(db, kind, dict.fromkeys(sorted(changed & intact), change))


@contextmanager
def migrating(db: sqlite3.Connection) -> Iterator[None]:
    """Around migrations, which may add columns or fill them. The one that brings bindings binds what is stored."""
    before = {kind: _matching(db, kind, _latest(db, kind)) for kind in COLLECTED} if _has(db, "bindings") else None
    yield
    for kind in COLLECTED if _has(db, "bindings") else ():
        if before is None:
            bind(db, kind, dict.fromkeys(sorted(_required(db, kind)), UPGRADED))
        else:
            changed = before[kind] - _matching(db, kind, _latest(db, kind))
            bind(db, kind, dict.fromkeys(sorted(changed), "migrated"))


def intact(db: sqlite3.Connection, kind: str, ids: Collection[int]) -> set[int]:
    """Those of these rows that are bound, and match."""
    return _matching(db, kind, _latest(db, kind, ids))


def check(db: sqlite3.Connection, kind: str, only: int | None = None) -> BindingsState:
    """Rows against their bindings. It means something only if the audit chain holds and `broken_events` is empty."""
    with reading(db):
        latest = _latest(db, kind, None if only is None else [only])
        required = _required(db, kind) if only is None else _required(db, kind) & {only}
        differing = latest.keys() - _matching(db, kind, latest)
        present = {record for record, row in _rows(db, kind, differing) if row}
        having = "SELECT DISTINCT record FROM bindings WHERE kind = ? AND change = ?"
        upgraded, accepted = (
            sum(record in latest for (record,) in db.execute(having, (kind, change))) for change in (UPGRADED, ACCEPTED)
        )
        imported = db.execute(f"SELECT count(*) FROM {kind}").fetchone()[0] - len(required) if only is None else 0
    missing, unbound = differing - present, required - latest.keys()
    return BindingsState(len(latest), upgraded, accepted, sorted(present), sorted(missing), sorted(unbound), imported)


def broken_events(db: sqlite3.Connection) -> list[int]:
    """Audit events whose bindings were changed, removed or added to."""
    entries = defaultdict(list)
    with reading(db):
        for event, *entry in db.execute(f"SELECT event, {_COMMITTED} FROM bindings ORDER BY id"):
            entries[event].append(entry)
        stated = (
            "SELECT id, json_extract(details, '$.digest') FROM audit WHERE action = 'bound' AND json_valid(details)"
        )
        digests = dict(map(tuple, db.execute(stated)))
    broken = (event for event in {*digests, *entries} if digests.get(event) != _digest("", entries[event]))
    return sorted(broken, key=str)


def history(db: sqlite3.Connection, kind: str, record: int) -> list[Binding]:
    rows = db.execute(
        "SELECT change, receipt, event, at FROM bindings LEFT JOIN audit ON audit.id = event "
        "WHERE kind = ? AND record = ? ORDER BY event",
        (kind, record),
    )
    return [Binding(change, receipt, event, at and datetime.fromisoformat(at)) for change, receipt, event, at in rows]


def _has(db: sqlite3.Connection, table: str) -> bool:
    return db.execute("SELECT 1 FROM sqlite_schema WHERE name = ?", (table,)).fetchone() is not None


def _required(db: sqlite3.Connection, kind: str) -> set[int]:
    rows = db.execute(f"SELECT id FROM {kind} WHERE {COLLECTED[kind]}") if _has(db, kind) else ()
    return {record for (record,) in rows}


def _latest(db: sqlite3.Connection, kind: str, ids: Iterable[int] | None = None) -> dict[int, tuple[str, str]]:
    """The salt and digest of each record's last binding. The audit trail gives the order."""
    which, values = ("", []) if ids is None else (f"AND record IN {_IDS}", [json.dumps(list(ids))])
    rows = db.execute(
        f"SELECT record, salt, digest FROM bindings WHERE kind = ? {which} ORDER BY event", [kind, *values]
    )
    return {record: (salt, digest) for record, salt, digest in rows if isinstance(record, int)}


def _matching(db: sqlite3.Connection, kind: str, latest: Mapping[int, tuple[str, str]]) -> set[int]:
    return {record for record, row in _rows(db, kind, latest) if latest[record][1] == _digest(latest[record][0], row)}


def _rows(db: sqlite3.Connection, kind: str, ids: Iterable[int]) -> Iterator[tuple[int, dict[str, Any] | None]]:
    for record in ids:
        db.text_factory = _any_text
        try:
            cursor = db.execute(f"SELECT * FROM {kind} WHERE id = ?", (record,))
            row = cursor.fetchone()
        finally:
            db.text_factory = str
        yield record, row and {column[0]: value for column, value in zip(cursor.description, row, strict=True)}


def _any_text(raw: bytes) -> str:
    """An altered row need not be UTF-8."""
    return raw.decode(errors="surrogateescape")


def _erase_salts(db: sqlite3.Connection, kind: str, ids: Iterable[int]) -> None:
    db.execute(f"UPDATE bindings SET salt = NULL WHERE kind = ? AND record IN {_IDS}", (kind, json.dumps(list(ids))))


def _digest(salt: str | None, content: Mapping[str, Any] | Sequence[Sequence[object]] | None) -> str:
    encoded = json.dumps([salt, content], sort_keys=True, default=list)  # A blob becomes its list of bytes.
    return hashlib.sha256(encoded.encode()).hexdigest()
