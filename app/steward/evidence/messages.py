"""Reading stored messages, and the one way to change what they say."""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta, timezone
from typing import Any

from steward.base.errors import NotFound
from steward.evidence.message import Addressee, StoredMessage
from steward.store import bindings
from steward.store.home import Home

_AS_STORED = (
    *("id", "ref", "venue", "conversation", "parent", "sender", "sender_name"),
    *("addressing", "subject", "text", "rest", "origin", "state", "recipients"),
)
_FLAGS = ("own", "bulk", "dmarc_failed", "collected", "copied", "automatic", "undated")


def from_row(row: sqlite3.Row) -> StoredMessage:
    columns: dict[str, Any] = {name: row[name] for name in _AS_STORED} | {name: bool(row[name]) for name in _FLAGS}
    return StoredMessage(
        **columns,
        at=datetime.fromtimestamp(row["at"], timezone(timedelta(seconds=row["utc_offset"]))),
        addressees=tuple(Addressee(*pair) for pair in json.loads(row["addressees"])),
        attachments=tuple(json.loads(row["attachments"])),
    )


def newest_dated(home: Home, condition: str = "1") -> sqlite3.Row | None:
    """It shows how current the evidence is, which a message with no date, or one in the future, does not."""
    query = f"SELECT at, collected FROM messages WHERE {condition} AND NOT undated AND at <= ? ORDER BY at DESC LIMIT 1"
    row: sqlite3.Row | None = home.db.execute(query, (home.now().timestamp() + 3600,)).fetchone()
    return row


def find(home: Home, ref: str) -> StoredMessage | None:
    row = home.db.execute("SELECT * FROM messages WHERE ref = ?", (ref,)).fetchone()
    return from_row(row) if row else None


def get(home: Home, ref: str) -> StoredMessage:
    if message := find(home, ref):
        return message
    raise not_found(ref)


def not_found(ref: str) -> NotFound:
    return NotFound(
        f"There is no message {ref!r}.",
        step="`steward search` and `steward show` print refs.",
        web_step="Search for its words instead.",
    )


def by_id(home: Home, ids: Iterable[int]) -> list[StoredMessage]:
    """Oldest first."""
    rows = home.db.execute(
        "SELECT * FROM messages WHERE id IN (SELECT value FROM json_each(?)) ORDER BY at, id", (json.dumps(list(ids)),)
    )
    return [from_row(row) for row in rows]


def rewrite(home: Home, ids: Iterable[int], columns: Mapping[str, object], *, if_state: str | None = None) -> None:
    """Set columns. Change a stored message only here, or `verify` takes the change for tampering."""
    assignments = ", ".join(f"{name} = ?" for name in columns)
    ids, state = list(ids), str(columns.get("state", "present"))
    with home.transaction() as db, bindings.changing(db, "messages", ids, "rewritten" if state == "present" else state):
        db.execute(
            f"UPDATE messages SET {assignments} "
            "WHERE id IN (SELECT value FROM json_each(?)) AND state = coalesce(?, state)",
            [*columns.values(), json.dumps(ids), if_state],
        )


def around(home: Home, message: StoredMessage, *, before: int, after: int) -> list[StoredMessage]:
    """`message` with its neighbours in the conversation that still have their text, oldest first."""

    def side(comparison: str, order: str, limit: int) -> list[StoredMessage]:
        rows = home.db.execute(
            f"SELECT * FROM messages WHERE conversation = ?1 AND state = 'present' "
            f"AND (at, id) {comparison} (SELECT at, id FROM messages WHERE id = ?2) "
            f"ORDER BY at {order}, id {order} LIMIT ?3",
            (message.conversation, message.id, limit),
        )
        return [from_row(row) for row in rows]

    return [*reversed(side("<", "DESC", before)), message, *side(">", "ASC", after)]
