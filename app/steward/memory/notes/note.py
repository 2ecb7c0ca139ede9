"""Reading notes and their questions. Every query names the caller's wall."""

import json
import re
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from steward.base.clock import instant
from steward.base.errors import NotFound
from steward.memory.claims import NOTES
from steward.memory.notes.checking import checked_name
from steward.store.caller import OWNER, Caller
from steward.store.home import Home

Kind = Literal["fact", "preference", "constraint", "state", "event"]
Standing = Literal["owner", "adopted", "unconfirmed"]
QuestionState = Literal["open", "resolved"]

_REF = re.compile(r"claim:([0-9]{1,18})")


@dataclass(frozen=True)
class Step:
    state: QuestionState
    reason: str
    author: str
    at: datetime


@dataclass(frozen=True)
class Question:
    id: int
    note: str
    text: str
    author: str
    at: datetime
    state: QuestionState
    steps: tuple[Step, ...]
    """Each time that it was resolved or reopened."""


@dataclass(frozen=True, kw_only=True)
class Note:
    """One version of a note."""

    id: int
    ref: str
    name: str
    kind: Kind
    text: str
    author: str
    standing: Standing
    source: str
    at: datetime
    projects: tuple[str, ...]
    state: Literal["current", "replaced", "deleted"]
    questions: tuple[Question, ...]
    """The open ones, on the current version."""


def select(home: Home, caller: Caller, where: str, parameters: Sequence[object] = (), limit: int = -1) -> list[Note]:
    """The newest first."""
    rows = home.db.execute(
        f"SELECT * FROM claims JOIN notes ON claim = id WHERE page = '{NOTES}' AND wall = ? AND ({where}) "
        "ORDER BY id DESC LIMIT ?",
        (caller.wall, *parameters, limit),
    )
    return [_note(home, caller, row) for row in rows.fetchall()]


def live(home: Home, caller: Caller, name: str) -> Note | None:
    return next(iter(select(home, caller, "key = ? AND state = 'current'", (name,))), None)


def find(home: Home, caller: Caller, address: str) -> Note:
    """The latest version under a name, or the version that a ref names. It may be the marker of a deletion."""
    if ref := _REF.fullmatch(address.strip()):
        found = select(home, caller, "id = ?", (int(ref[1]),))
    else:
        found = select(home, caller, "key = ?", (checked_name(address.strip().removeprefix("note:")),), limit=1)
    if not found:
        raise NotFound(
            f"There is no note {address!r}.", step="`steward notes` lists them.", web_step="Notes lists them."
        )
    return found[0]


def find_live(home: Home, caller: Caller, address: str) -> Note:
    """The current version of the note that a name or ref belongs to."""
    name = find(home, caller, address).name
    if found := live(home, caller, name):
        return found
    raise NotFound(f"The note {name} was deleted.", step=f"`steward notes show {name}` says when.", web_step="")


def questions(home: Home, caller: Caller, where: str, parameters: Sequence[object] = ()) -> tuple[Question, ...]:
    rows = home.db.execute(
        f"SELECT * FROM note_questions WHERE wall = ? AND state != 'deleted' AND ({where}) ORDER BY id",
        (caller.wall, *parameters),
    )
    return tuple(
        Question(
            row["id"], row["note"], row["text"], row["author"], instant(row["at"]), row["state"], _steps(home, row)
        )
        for row in rows.fetchall()
    )


def in_project(home: Home, caller: Caller, names: Sequence[str]) -> list[int]:
    """The ids of the notes that bear on a project: those filed under one of its names, and those filed under none."""
    rows = home.db.execute("SELECT id, projects FROM notes JOIN claims ON id = claim WHERE wall = ?", (caller.wall,))
    wanted = {_letters(name) for name in names}
    return [row[0] for row in rows if row[1] == "[]" or not wanted.isdisjoint(map(_letters, json.loads(row[1])))]


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _steps(home: Home, question: sqlite3.Row) -> tuple[Step, ...]:
    rows = home.db.execute(
        "SELECT * FROM note_question_steps WHERE wall = ? AND question = ? ORDER BY id",
        (question["wall"], question["id"]),
    )
    return tuple(Step(row["state"], row["reason"], row["author"], instant(row["at"])) for row in rows)


def _note(home: Home, caller: Caller, row: sqlite3.Row) -> Note:
    is_current = row["state"] == "current"
    return Note(
        id=row["id"],
        ref=f"claim:{row['id']}",
        name=row["key"],
        kind=row["kind"],
        text=row["text"],
        author=row["author"],
        standing="owner" if row["author"] == OWNER.author else "adopted" if row["trust"] == "owner" else "unconfirmed",
        source=row["source"],
        at=instant(row["said_at"]),
        projects=tuple(json.loads(row["projects"])),
        state="deleted" if row["state"] == "retracted" else row["state"],
        questions=questions(home, caller, "note = ? AND state = 'open'", (row["key"],)) if is_current else (),
    )
