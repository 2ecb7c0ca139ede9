"""Writing, reading and checking the audit trail."""

import hashlib
import json
import re
import sqlite3
from dataclasses import dataclass
from datetime import UTC, datetime

from steward.base.telemetry import measure
from steward.store.home import Home

Detail = int | str | None

# No spaces, dots, colons or at-signs: text, addresses and refs cannot get in, so forgetting never edits the trail.
_OPAQUE = re.compile(r"[a-z0-9_-]{1,64}")


@dataclass(frozen=True)
class Event:
    id: int
    at: str
    action: str
    details: dict[str, Detail]
    hash: str


@dataclass(frozen=True)
class ChainState:
    length: int
    head: str
    broken_at: int | None


def record(home: Home, action: str, **details: Detail) -> None:
    """Append an event, in the caller's transaction if there is one. Details are row ids, counts and enums."""
    with home.transaction() as db:
        append(db, action, details)
    if action.endswith("_refused"):
        measure("steward.refusals", int(details.get("count") or 1), action=action, reason=details.get("reason"))


def append(db: sqlite3.Connection, action: str, details: dict[str, Detail]) -> int:
    """`record`, for a caller that holds the write lock and has no home. Returns the event's id."""
    for value in (action, *details.values()):
        if isinstance(value, str) and not _OPAQUE.fullmatch(value):
            raise ValueError("The audit trail takes only opaque ids and enums.")
    at = datetime.now(UTC).isoformat(timespec="milliseconds")
    last, previous = db.execute("SELECT id, hash FROM audit ORDER BY id DESC LIMIT 1").fetchone() or (0, "")
    row = (last + 1, at, action, json.dumps(details, sort_keys=True))
    db.execute("INSERT INTO audit VALUES (?, ?, ?, ?, ?)", (*row, _link(previous, *row)))
    return int(last + 1)


def events(home: Home, *, limit: int = 50, before: int | None = None, action: str = "") -> list[Event]:
    """The newest events first, of the actions that start with `action`."""
    rows = home.db.execute(
        "SELECT * FROM audit WHERE id < coalesce(?, id + 1) AND instr(action, ?) = 1 ORDER BY id DESC LIMIT ?",
        (before, action, limit),
    )
    return [Event(row["id"], row["at"], row["action"], json.loads(row["details"]), row["hash"]) for row in rows]


def check_chain(home: Home) -> ChainState:
    length, head = 0, ""
    for *row, stored in home.db.execute("SELECT id, at, action, details, hash FROM audit ORDER BY id"):
        if row[0] != length + 1 or stored != _link(head, *row):
            return ChainState(length, head, broken_at=length + 1)
        length, head = length + 1, stored
    return ChainState(length, head, broken_at=None)


def _link(previous: str, *row: object) -> str:
    return hashlib.sha256(json.dumps([previous, *row]).encode()).hexdigest()
