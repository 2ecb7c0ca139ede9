"""What the owner chose to work on. Nothing but the owner's own word puts a priority here."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from steward.base.clock import instant
from steward.base.errors import BadInput, NotFound, Refused
from steward.evidence.owner.choosing import party_named
from steward.store import audit, undo_log
from steward.store.home import Home

AREA = "priorities"
MAX_LENGTH = 200


@dataclass(frozen=True)
class Priority:
    id: int
    text: str
    people: tuple[str, ...]
    stated_at: datetime


def active(home: Home) -> list[Priority]:
    """Oldest first."""
    rows = home.db.execute("SELECT * FROM priorities WHERE dropped_at IS NULL ORDER BY id")
    return [
        Priority(row["id"], row["text"], tuple(json.loads(row["people"])), instant(row["stated_at"])) for row in rows
    ]


def state(home: Home, text: str, people: Iterable[str] = ()) -> Priority:
    """Record a priority. Stating one again only adds its people. Faces call `ledger.linking`, which also relinks."""
    text = " ".join(text.split())
    if not 0 < len(text) <= MAX_LENGTH:
        raise BadInput(f"A priority is 1 to {MAX_LENGTH} characters. Name the work, such as 'Atlas launch'.")
    named = {party_named(home, person) for person in people}
    with home.transaction() as db:
        same = _named(home, text)
        if same is None:
            row = (text, json.dumps(sorted(named)), home.now().timestamp())
            added = db.execute("INSERT INTO priorities (text, people, stated_at) VALUES (?, ?, ?)", row).lastrowid
            undo_log.add_step(home, AREA, priority=added, change="added")
            audit.record(home, "priority_added", priority=added)
        elif not named.issubset(same.people):
            everyone = json.dumps(sorted(named.union(same.people)))
            db.execute("UPDATE priorities SET people = ? WHERE id = ?", (everyone, same.id))
            undo_log.add_step(home, AREA, priority=same.id, change="named", people=sorted(named - {*same.people}))
            audit.record(home, "priority_people_named", priority=same.id)
        return find(home, text)


def find(home: Home, text_or_id: str) -> Priority:
    by_id = (priority for priority in active(home) if str(priority.id) == text_or_id.strip())
    if priority := _named(home, text_or_id) or next(by_id, None):
        return priority
    raise NotFound(
        f"There is no active priority {text_or_id!r}.",
        step="`steward priority list` shows them.",
        web_step="Priorities shows them.",
    )


def withdraw(home: Home, priority: Priority) -> None:
    with home.transaction() as db:
        db.execute("UPDATE priorities SET dropped_at = ? WHERE id = ?", (home.now().timestamp(), priority.id))
        undo_log.add_step(home, AREA, priority=priority.id, change="dropped")
        audit.record(home, "priority_dropped", priority=priority.id)


def take_back(home: Home, step: int) -> str:
    made = undo_log.details_of(home, step)
    row = home.db.execute("SELECT * FROM priorities WHERE id = ?", (made["priority"],)).fetchone()
    audit.record(home, "priority_change_undone", priority=row["id"], correction=step)
    if made["change"] == "named":
        others = [each for each in json.loads(row["people"]) if each not in made["people"]]
        home.db.execute("UPDATE priorities SET people = ? WHERE id = ?", (json.dumps(others), row["id"]))
        return f"The priority “{row['text']}” no longer names {', '.join(made['people'])}."
    if made["change"] == "added":
        dropping = "UPDATE priorities SET dropped_at = coalesce(dropped_at, ?) WHERE id = ?"
        home.db.execute(dropping, (home.now().timestamp(), row["id"]))
        return f"“{row['text']}” is no longer a priority."
    if _named(home, row["text"]):
        raise Refused(f"“{row['text']}” has been stated again since, so it is a priority already.")
    home.db.execute("UPDATE priorities SET dropped_at = NULL WHERE id = ?", (row["id"],))
    return f"“{row['text']}” is a priority again."


def remove_people(home: Home, people: list[str]) -> None:
    """Take forgotten people out of every priority, dropped ones too."""
    for priority, named in home.db.execute("SELECT id, people FROM priorities").fetchall():
        others = [each for each in json.loads(named) if each not in people]
        home.db.execute("UPDATE priorities SET people = ? WHERE id = ?", (json.dumps(others), priority))


def _named(home: Home, text: str) -> Priority | None:
    wanted = text.casefold().split()
    return next((priority for priority in active(home) if priority.text.casefold().split() == wanted), None)
