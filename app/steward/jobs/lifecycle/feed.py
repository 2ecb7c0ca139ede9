"""The export feed: each record that has changed since a cursor, as it is now."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from steward.base.errors import BadInput, Refused
from steward.store import audit
from steward.store.database import reading
from steward.store.home import Home

START = "0"
TABLES = ("messages", "priorities", "obligations", "corrections", "pages", "claims", "attachments", "events")
"""Triggers note their changes."""
MAX_PAGE_CHARACTERS = 8_000_000

# A position, and the audit event of the pull that reached it. A home put back from an older copy lacks that event.
_CURSOR = re.compile(r"([0-9]{1,18})-([0-9]{1,18})-([0-9a-f]{16})")


@dataclass(frozen=True)
class Change:
    table: str
    id: int
    row: dict[str, Any] | None
    """As in an export's tables. It replaces the puller's copy, and None means delete that."""
    erased: Literal["cleared", "deleted", "forgotten", "removed"] | None


@dataclass(frozen=True)
class Feed:
    changes: list[Change]
    cursor: str
    more: bool


def pull(home: Home, since: str, limit: int, *, key: int) -> Feed:
    """A pull that finds nothing writes nothing, and gives the same cursor back."""
    changes: list[Change] = []
    size = 0
    with reading(home.db) as db:
        position = _position(home, since)
        due = db.execute("SELECT * FROM changes WHERE position > ? ORDER BY position LIMIT ?", (position, limit + 1))
        waiting = due.fetchall()
        for entry in waiting[:limit]:
            position = entry["position"]
            changes.append(change := _change(home, entry["kind"], entry["record"]))
            size += sum(len(value) for value in (change.row or {}).values() if isinstance(value, str))
            if size > MAX_PAGE_CHARACTERS:
                break
    if not changes:
        return Feed([], since, more=False)
    with home.transaction():
        audit.record(home, "feed_pulled", key=key, changes=len(changes), position=position)
        (event,) = audit.events(home, limit=1)
    return Feed(changes, f"{position}-{event.id}-{event.hash[:16]}", more=len(waiting) > len(changes))


def _position(home: Home, cursor: str) -> int:
    if cursor == START:
        return 0
    if not (parts := _CURSOR.fullmatch(cursor)):
        raise BadInput(
            f"since takes a cursor, not a date. Begin with since={START}, then send the cursor of each answer."
        )
    issued = home.db.execute(
        "SELECT 1 FROM audit WHERE json_extract(details, '$.position') = ? AND id = ? AND substr(hash, 1, 16) = ?",
        (int(parts[1]), int(parts[2]), parts[3]),
    ).fetchone()
    if not issued:
        raise Refused(
            "This home did not give out that cursor: it is another home, or was restored from an earlier copy. "
            f"Discard what you pulled, and begin again with since={START}."
        )
    return int(parts[1])


def _change(home: Home, table: str, record: int) -> Change:
    row = home.db.execute(f"SELECT * FROM {table} WHERE id = ?", (record,)).fetchone() if table in TABLES else None
    if row is None:
        return Change(table, record, None, "removed")
    if table != "messages" or row["state"] == "present":
        return Change(table, record, dict(row), None)
    # What is left of an erased message includes hashes of its text, which a puller has no need of.
    return Change(table, record, dict(row) if row["state"] == "cleared" else None, row["state"])
