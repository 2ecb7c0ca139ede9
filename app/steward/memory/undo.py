"""Taking back a correction of memory. Each is logged as the rows that it changed, with what they held before."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from steward.base.errors import Refused
from steward.memory import catalogue, claim_store, discovery
from steward.memory.claims import COPIED_KINDS
from steward.store import audit, undo_log
from steward.store.home import Home

AREA = "memory"

Row = dict[str, Any]

# What the owner can change in each table, and how many of the leading columns identify a row. Pages come first.
_WATCHED = {
    "pages": (1, "SELECT id, name, kind, title, party, notes, properties FROM pages"),
    "project_names": (1, "SELECT * FROM project_names"),
    "line_corrections": (2, "SELECT * FROM line_corrections"),
    "claims": (
        1,
        "SELECT claims.id, pages.id AS page, state = 'retracted' AS dropped FROM claims JOIN pages ON name = page "
        f"WHERE claims.kind NOT IN {COPIED_KINDS}",
    ),
}


class _Change(NamedTuple):
    table: str
    key: Row
    before: Row | None
    """The columns that changed. All of them for a row that was deleted, and None for one that was added."""
    deleted: bool


@contextmanager
def recorded(home: Home) -> Iterator[None]:
    """Log what is corrected inside as one step, in the caller's transaction."""
    claim_store.settle(home)
    before = _rows(home)
    yield
    claim_store.settle(home)
    after = _rows(home)
    changes, pages = [], set()
    for table, key in {**before, **after}:
        old, new = before.get((table, key)), after.get((table, key))
        if old != new:
            columns = old and {name: value for name, value in old.items() if new is None or new[name] != value}
            changes.append(_Change(table, dict(key), columns, deleted=new is None))
            pages.add((new or old or {})["id" if table == "pages" else "page"])
    if changes:
        touched = [each for each in catalogue.entries(home) if each.id in pages]
        undo_log.add_step(
            home,
            AREA,
            changes=changes,
            pages=[each.id for each in touched],
            people=[each.party for each in touched if each.party],
            # A trigger ends such a step when a message is erased, since names and lines may come from messages.
            holds_names=any(_holds_names(each) for each in changes),
        )


def take_back(home: Home, step: int) -> str:
    made = undo_log.details_of(home, step)
    changes = [_Change(*each) for each in made["changes"]]
    _refuse_if_changed_again(home, step, changes)
    try:
        for change in sorted(changes, key=lambda each: each.table == "pages" and each.before is None):
            _reverse(home, change)
    except sqlite3.IntegrityError:
        raise Refused("That cannot be undone: its page or name has since changed. Correct it afresh.") from None
    home.db.executemany("UPDATE pages SET unsettled = 1 WHERE id = ?", [(each,) for each in made["pages"]])
    discovery.judge_again(home, {each.key["name"] for each in changes if each.table == "project_names"})
    audit.record(home, "memory_correction_undone", correction=step)
    restored = {*made["pages"], *(each.key["id"] for each in changes if each.table == "pages")}
    titles = [each.title for each in catalogue.entries(home) if each.id in restored]
    return f"Memory is as it was before that{': ' if titles else ''}{', '.join(titles)}."


def _rows(home: Home) -> dict[tuple[str, tuple[tuple[str, Any], ...]], Row]:
    return {
        (table, tuple(row.items())[:key_size]): row
        for table, (key_size, query) in _WATCHED.items()
        for row in map(dict, home.db.execute(query))
    }


def _holds_names(change: _Change) -> bool:
    return change.table == "project_names" or not {"title", "text"}.isdisjoint(change.before or ())


def _refuse_if_changed_again(home: Home, step: int, changes: list[_Change]) -> None:
    own = [(each.table, each.key) for each in changes]
    rows = home.db.execute(
        "SELECT id, details FROM undo_log WHERE area = ? AND NOT undone "
        "AND action > (SELECT action FROM undo_log WHERE id = ?) ORDER BY id DESC",
        (AREA, step),
    )
    for later, details in rows.fetchall():
        if any((table, key) in own for table, key, *_ in json.loads(details)["changes"]):
            raise Refused(
                "That was corrected again since.",
                step=f"Run `steward undo {later}` first.",
                web_step="Undo that first, or correct it afresh.",
            )


def _reverse(home: Home, change: _Change) -> None:
    table, key, before, deleted = change
    if not set(key) | set(before or ()) <= _columns_of(home, table):
        raise Refused("That cannot be undone, because its entry in the undo log is damaged.")
    if table == "claims":
        _reverse_claim(home, key["id"], before)
    elif table == "pages" and not deleted:
        _reverse_page(home, key["id"], before)
    elif before is None:
        home.db.execute(f"DELETE FROM {table} WHERE {_assignments(key, ' AND ')}", key)
    elif deleted:
        home.db.execute(f"INSERT INTO {table} ({', '.join(before)}) VALUES (:{', :'.join(before)})", before)
    else:
        home.db.execute(f"UPDATE {table} SET {_assignments(before)} WHERE {_assignments(key, ' AND ')}", before | key)


def _columns_of(home: Home, table: str) -> set[str]:
    """The log can come from a restore, so the names in it are checked before they go into SQL."""
    if table not in _WATCHED:
        return set()
    return {column[0] for column in home.db.execute(f"{_WATCHED[table][1]} LIMIT 0").description}


def _assignments(columns: Row, separator: str = ", ") -> str:
    return separator.join(f"{name} = :{name}" for name in columns)


def _reverse_claim(home: Home, claim: int, before: Row | None) -> None:
    if before is None:
        claim_store.remove(home, claim)
        return
    if "dropped" in before:
        claim_store.update(home, claim, state="retracted" if before["dropped"] else "current")
    if "page" in before:
        home.db.execute(
            "UPDATE claims SET page = name FROM pages WHERE pages.id = ? AND claims.id = ?", (before["page"], claim)
        )
        home.db.execute("UPDATE pages SET unsettled = 1 WHERE id = ?", (before["page"],))


def _reverse_page(home: Home, page_id: int, before: Row | None) -> None:
    page = next((each for each in catalogue.entries(home) if each.id == page_id), None)
    if page and before is None:
        home.db.execute("DELETE FROM project_names WHERE page = ?", (page.id,))
        catalogue.absorb(home, page, catalogue.find(home, catalogue.OTHER_MATTERS))
    elif page and before:
        home.db.execute(f"UPDATE pages SET {_assignments(before)} WHERE id = :id", before | {"id": page.id})
        home.db.execute("UPDATE claims SET page = ? WHERE page = ?", (before.get("name", page.name), page.name))
