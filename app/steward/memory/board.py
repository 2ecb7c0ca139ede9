"""Posting, reading, claiming and resolving entries. Every query names the caller's wall."""

import sqlite3
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from steward.base.clock import instant
from steward.base.errors import NotFound, Refused
from steward.memory.notes.checking import checked_name, checked_text
from steward.store import audit
from steward.store.caller import Caller
from steward.store.home import Home

Kind = Literal["goal", "blocker", "question", "result", "handoff", "decision"]
Number = Annotated[int, Field(ge=0, le=2**53)]
MAX_TEXT = 4000


@dataclass(frozen=True, kw_only=True)
class Entry:
    id: int
    task: str
    kind: Kind
    text: str
    author: str
    at: datetime
    expires_at: datetime
    state: Literal["open", "claimed", "resolved"]
    claimed_by: str | None
    claimed_until: datetime | None
    resolved_by: str | None
    resolution: str
    cursor: int
    """Reading after this gives what has happened since this entry last changed."""


@dataclass(frozen=True)
class Page:
    entries: list[Entry]
    cursor: int
    more: bool


@dataclass(frozen=True)
class Task:
    task: str
    entries: int
    unresolved: int


def post(
    home: Home,
    caller: Caller,
    *,
    task: str,
    kind: Kind,
    text: str,
    hours: Annotated[int, Field(ge=1, le=90 * 24)] = 7 * 24,
) -> Entry:
    """Add an entry to a task. It expires after `hours`."""
    caller.require("write")
    task, text, now = checked_name(task, "task"), checked_text(text, "entry", most=MAX_TEXT), home.now().timestamp()
    with home.transaction() as db:
        number, change = _advance(home, caller, entries=1)
        db.execute(
            "INSERT INTO board_entries (wall, id, task, kind, text, author, at, expires_at, change) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (caller.wall, number, task, kind, text, caller.author, now, now + hours * 3600, change),
        )
        audit.record(home, "board_posted", entry=number, key=caller.key)
        return _entry(home, _row(home, caller, number))


def read(
    home: Home, caller: Caller, *, task: str, after: Number = 0, limit: Annotated[int, Field(ge=1, le=1000)] = 100
) -> Page:
    """A task's entries. Pass the `cursor` that comes back as `after` to get only what is new or changed."""
    caller.require("read")
    rows = home.db.execute(
        "SELECT * FROM board_entries WHERE wall = ? AND task = ? AND change > ? AND expires_at > ? "
        "ORDER BY change LIMIT ?",
        (caller.wall, checked_name(task, "task"), after, home.now().timestamp(), limit + 1),
    ).fetchall()
    entries = [_entry(home, row) for row in rows[:limit]]
    return Page(entries, entries[-1].cursor if entries else after, more=len(rows) > limit)


def tasks(home: Home, caller: Caller) -> list[Task]:
    """The tasks that have entries, the most lately active first."""
    caller.require("read")
    rows = home.db.execute(
        "SELECT task, count(*), sum(resolved_by IS NULL) FROM board_entries WHERE wall = ? AND expires_at > ? "
        "GROUP BY task ORDER BY max(change) DESC",
        (caller.wall, home.now().timestamp()),
    )
    return [Task(*row) for row in rows]


def claim(home: Home, caller: Caller, *, id: Number, minutes: Annotated[int, Field(ge=1, le=24 * 60)] = 60) -> Entry:
    """Take an entry for `minutes`. Until then every other claim is refused, even with the same key."""
    caller.require("write")
    with home.transaction():
        _require_open(_entry(home, _row(home, caller, id)))
        until = home.now().timestamp() + minutes * 60
        return _change(
            home, caller, id, "claimed", claimed_by=caller.author, claimed_with=caller.key, claimed_until=until
        )


def release(home: Home, caller: Caller, *, id: Number) -> Entry:
    """Give up your claim, so that another agent can take the entry."""
    caller.require("write")
    with home.transaction():
        _require_open_or_held(home, caller, id)
        return _change(home, caller, id, "released", claimed_until=None)


def resolve(home: Home, caller: Caller, *, id: Number, text: str = "") -> Entry:
    """Close an entry that you hold or that nobody does. `text` says how it ended."""
    caller.require("write")
    text = checked_text(text, "resolution", most=MAX_TEXT, optional=True)
    with home.transaction():
        _require_open_or_held(home, caller, id)
        return _change(home, caller, id, "resolved", resolved_by=caller.author, resolution=text, claimed_until=None)


def drop_expired(home: Home) -> None:
    home.db.execute("DELETE FROM board_entries WHERE expires_at <= ?", (home.now().timestamp(),))


def _require_open(entry: Entry) -> None:
    if entry.state == "resolved":
        raise Refused(f"Entry {entry.id} was resolved by {entry.resolved_by}. Post a new one if there is more to do.")
    if entry.state == "claimed":
        until = f"{entry.claimed_until:%Y-%m-%d %H:%M %Z}"
        raise Refused(f"Entry {entry.id} is claimed by {entry.claimed_by} until {until}. Take another, or wait.")


def _require_open_or_held(home: Home, caller: Caller, number: int) -> None:
    row = _row(home, caller, number)
    entry = _entry(home, row)
    if entry.state != "claimed" or not (caller.is_owner or row["claimed_with"] == caller.key):
        _require_open(entry)


def _advance(home: Home, caller: Caller, *, entries: int) -> tuple[int, int]:
    """Numbers are counted within a wall, so that they tell nothing of another, and are never used twice."""
    row = home.db.execute(
        "INSERT INTO board_counters VALUES (?1, ?2, 1) "
        "ON CONFLICT DO UPDATE SET entries = entries + ?2, changes = changes + 1 RETURNING entries, changes",
        (caller.wall, entries),
    ).fetchone()
    return row[0], row[1]


def _change(home: Home, caller: Caller, number: int, action: str, **columns: object) -> Entry:
    columns["change"] = _advance(home, caller, entries=0)[1]
    home.db.execute(
        f"UPDATE board_entries SET {', '.join(f'{name} = ?' for name in columns)} WHERE wall = ? AND id = ?",
        (*columns.values(), caller.wall, number),
    )
    audit.record(home, f"board_{action}", entry=number, key=caller.key)
    return _entry(home, _row(home, caller, number))


def _row(home: Home, caller: Caller, number: int) -> sqlite3.Row:
    row: sqlite3.Row | None = home.db.execute(
        "SELECT * FROM board_entries WHERE wall = ? AND id = ? AND expires_at > ?",
        (caller.wall, number, home.now().timestamp()),
    ).fetchone()
    if row is None:
        raise NotFound(f"There is no entry {number}, or it has expired. `steward board read TASK` lists them.")
    return row


def _entry(home: Home, row: sqlite3.Row) -> Entry:
    held = (row["claimed_until"] or 0) > home.now().timestamp()
    return Entry(
        **{name: row[name] for name in ("id", "task", "kind", "text", "author", "resolved_by", "resolution")},
        at=instant(row["at"]),
        expires_at=instant(row["expires_at"]),
        state="resolved" if row["resolved_by"] else "claimed" if held else "open",
        claimed_by=row["claimed_by"] if held else None,
        claimed_until=instant(row["claimed_until"]) if held else None,
        cursor=row["change"],
    )
