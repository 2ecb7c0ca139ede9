"""The scratch workspace: named entries that expire. It is never indexed or exported."""

from dataclasses import dataclass
from datetime import datetime

from steward.base.clock import instant
from steward.base.errors import NotFound, Refused
from steward.memory.capabilities import Minutes, require_on
from steward.memory.notes.checking import checked_name, checked_text
from steward.store.caller import Caller
from steward.store.home import Home

MAX_ENTRIES = 200


@dataclass(frozen=True)
class Scrap:
    name: str
    text: str
    author: str
    expires_at: datetime


def put(home: Home, caller: Caller, *, name: str, text: str, minutes: Minutes = 60) -> Scrap:
    """Keep text under a name for `minutes`, in place of what was there."""
    require_on(home, caller, "scratch")
    name, text = checked_name(name), checked_text(text, "entry")
    with home.transaction() as db:
        drop_expired(home)
        (others,) = db.execute(
            "SELECT count(*) FROM scratch WHERE wall = ? AND name != ?", (caller.wall, name)
        ).fetchone()
        if others >= MAX_ENTRIES:
            raise Refused(f"Scratch holds its limit of {MAX_ENTRIES} entries. Delete one, or let some expire.")
        row = (caller.wall, name, text, caller.author, home.now().timestamp() + minutes * 60)
        db.execute("INSERT OR REPLACE INTO scratch VALUES (?, ?, ?, ?, ?)", row)
        return get(home, caller, name=name)


def list_scraps(home: Home, caller: Caller) -> list[Scrap]:
    """Every entry that has not expired."""
    require_on(home, caller, "scratch")
    rows = home.db.execute(
        "SELECT * FROM scratch WHERE wall = ? AND expires_at > ? ORDER BY name", (caller.wall, home.now().timestamp())
    )
    return [Scrap(row["name"], row["text"], row["author"], instant(row["expires_at"])) for row in rows]


def get(home: Home, caller: Caller, *, name: str) -> Scrap:
    """One entry."""
    name = checked_name(name)
    if found := next((each for each in list_scraps(home, caller) if each.name == name), None):
        return found
    raise NotFound(f"Scratch has no entry {name}. It may have expired.")


def delete(home: Home, caller: Caller, *, name: str) -> Scrap:
    """Remove an entry now."""
    with home.transaction() as db:
        found = get(home, caller, name=name)
        db.execute("DELETE FROM scratch WHERE wall = ? AND name = ?", (caller.wall, found.name))
        return found


def drop_expired(home: Home) -> None:
    home.db.execute("DELETE FROM scratch WHERE expires_at <= ?", (home.now().timestamp(),))
