"""Saving, adopting and deleting notes."""

import hashlib
import json
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from steward.base.errors import Refused
from steward.evidence import messages
from steward.memory import claim_store
from steward.memory.claims import NOTES
from steward.memory.notes import files, note
from steward.memory.notes.checking import MAX_LINE, MAX_NAME, checked_name, checked_text
from steward.memory.notes.note import Kind, Note
from steward.store import audit
from steward.store.caller import Caller
from steward.store.home import Home
from steward.store.keys import HOME_OWNER

MAX_PROJECTS = 10


@dataclass(frozen=True)
class Saved:
    outcome: Literal["saved", "replaced", "unchanged", "adopted", "deleted"]
    note: Note


def remember(
    home: Home,
    caller: Caller,
    *,
    text: str,
    name: str | None = None,
    kind: Kind = "fact",
    source: str = "",
    projects: Annotated[tuple[str, ...], Field(max_length=MAX_PROJECTS)] = (),
) -> Saved:
    """Save one lasting thing. The same `name` again replaces it. `source` is where it came from: a ref, URL or file."""
    caller.require("write")
    text = checked_text(text, "note")
    source = checked_text(source, "source", most=MAX_LINE, optional=True)
    projects = tuple(sorted({checked_text(each, "project", most=MAX_NAME) for each in projects}))
    topic = "" if name is None else checked_name(name)
    name = topic or f"note-{hashlib.sha256(text.encode()).hexdigest()[:10]}"
    with home.transaction():
        old = note.live(home, caller, name)
        if old and (old.text, old.kind, old.source, old.projects) == (text, kind, source, projects):
            if old.standing != "unconfirmed" or not caller.is_owner:
                return Saved("unchanged", old)
        elif old and old.standing != "unconfirmed" and not caller.is_owner:
            raise Refused(f"The note {name} is the owner's. Save yours under another name, or open a question on it.")
        if old:
            claim_store.update(home, old.id, state="replaced", valid_until=home.now().timestamp())
        new = _insert(home, caller, name, kind, topic=topic, text=text, source=source, projects=projects)
        if old:
            claim_store.update(home, old.id, replaced_by=new.id)
        audit.record(home, "note_saved", claim=new.id, key=caller.key)
    files.write(home, caller, name)
    return Saved("replaced" if old else "saved", new)


def adopt(home: Home, caller: Caller, *, name: str) -> Saved:
    """Confirm an agent's note as the owner's. Given a ref, only if that version is still the current one.

    The answer holds the note, so the key must also be one that may read it.
    """
    caller.require("adopt")
    caller.require("read")
    with home.transaction():
        current = note.find_live(home, caller, name)
        if note.find(home, caller, name).id != current.id:
            raise Refused(
                f"{name} has been replaced by {current.ref}.",
                step=f"Read that first: `steward get {current.ref}`.",
                web_step="Reload the page, and read that first.",
            )
        if current.standing != "unconfirmed":
            return Saved("unchanged", current)
        # `ask` may now use it. The anchor keeps it from a model that may not see the message which it came from.
        cited = messages.find(home, current.source) if caller.wall == HOME_OWNER else None
        claim_store.update(home, current.id, trust="owner", anchor=cited and cited.id)
        audit.record(home, "note_adopted", claim=current.id, key=caller.key)
        adopted = note.find(home, caller, current.ref)
    files.write(home, caller, current.name)
    return Saved("adopted", adopted)


def delete(home: Home, caller: Caller, *, name: str) -> Saved:
    """Erase a note with its history and questions, leaving a marker. An agent cannot delete the owner's."""
    caller.require("write")
    with home.transaction():
        latest = note.find(home, caller, note.find(home, caller, name).name)
        kept = note.select(home, caller, "key = ? AND state != 'retracted'", (latest.name,))
        if not kept:
            return Saved("unchanged", latest)
        if any(each.standing != "unconfirmed" for each in kept) and not caller.may("adopt"):
            raise Refused(f"The note {latest.name} is the owner's. If it is wrong, open a question on it.")
        for each in kept:
            claim_store.update(home, each.id, state="retracted", text="", topic="")
        marker = _insert(home, caller, latest.name, latest.kind)
        audit.record(home, "note_deleted", claim=latest.id, key=caller.key)
    files.write(home, caller, latest.name)
    return Saved("deleted", marker)


def _insert(
    home: Home,
    caller: Caller,
    name: str,
    kind: Kind,
    *,
    topic: str = "",
    text: str = "",
    source: str = "",
    projects: tuple[str, ...] = (),
) -> Note:
    """A new version. With no text it is the marker of a deletion."""
    trust, state = "owner" if caller.is_owner else "agent", "current" if text else "retracted"
    claim = claim_store.store(
        home,
        wall=caller.wall,
        page=NOTES,
        key=name,
        kind=kind,
        topic=topic,
        text=text,
        author=caller.author,
        said_at=home.now().timestamp(),
        trust=trust,
        state=state,
    )
    home.db.execute("INSERT INTO notes VALUES (?, ?, ?)", (claim, source, json.dumps(projects)))
    return note.find(home, caller, f"claim:{claim}")
