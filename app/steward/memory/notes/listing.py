"""Listing notes, and one note with its history."""

import json
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from steward.memory.notes import note
from steward.memory.notes.note import Kind, Note, Question
from steward.store.caller import Caller
from steward.store.home import Home

Limit = Annotated[int, Field(ge=1, le=10_000)]


@dataclass(frozen=True)
class History:
    note: Note
    earlier: list[Note]
    """The newest first, as many as were asked for."""
    resolved: tuple[Question, ...]


def list_notes(
    home: Home,
    caller: Caller,
    *,
    project: str | None = None,
    kind: Kind | None = None,
    unconfirmed: bool = False,
    limit: Limit = 100,
) -> list[Note]:
    """The live notes, newest first. A `project` keeps its own and those filed under none."""
    caller.require("read")
    among = json.dumps(note.in_project(home, caller, [project])) if project else None
    where = (
        "state = 'current' AND kind = coalesce(?, kind) AND (NOT ? OR trust = 'agent') "
        "AND (? OR id IN (SELECT value FROM json_each(?)))"
    )
    return note.select(home, caller, where, (kind, unconfirmed, among is None, among), limit)


def show(home: Home, caller: Caller, *, name: str, limit: Limit = 20) -> History:
    """A note with its earlier versions and its questions."""
    caller.require("read")
    name = note.find(home, caller, name).name
    latest, *earlier = note.select(home, caller, "key = ?", (name,), limit + 1)
    return History(latest, earlier, note.questions(home, caller, "note = ? AND state = 'resolved'", (name,)))
