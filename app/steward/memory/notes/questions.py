"""Open questions, each of which hangs on a note."""

from typing import Annotated

from pydantic import Field

from steward.base.errors import NotFound, Refused
from steward.memory.notes import files, note
from steward.memory.notes.checking import MAX_LINE, checked_text
from steward.memory.notes.note import Question, QuestionState
from steward.store import audit
from steward.store.caller import Caller
from steward.store.home import Home

MAX_OPEN = 20
Id = Annotated[int, Field(ge=0, le=2**53)]


def open_question(home: Home, caller: Caller, *, name: str, text: str) -> Question:
    """Hang an open question on a note. It is shown wherever the note is."""
    caller.require("write")
    text = checked_text(text, "question", most=MAX_LINE)
    with home.transaction() as db:
        on = note.find_live(home, caller, name)
        if same := next((each for each in on.questions if each.text == text), None):
            return same
        if len(on.questions) >= MAX_OPEN:
            raise Refused(f"The note {on.name} has {MAX_OPEN} open questions, which is the limit. Resolve one first.")
        (number,) = db.execute(
            "INSERT INTO note_questions SELECT ?1, coalesce(max(id), 0) + 1, ?2, ?3, ?4, ?5, 'open' "
            "FROM note_questions WHERE wall = ?1 RETURNING id",
            (caller.wall, on.name, text, caller.author, home.now().timestamp()),
        ).fetchone()
        audit.record(home, "question_opened", claim=on.id, question=number, key=caller.key)
        opened = _get(home, caller, number)
    files.write(home, caller, on.name)
    return opened


def list_questions(home: Home, caller: Caller, *, everything: bool = False) -> list[Question]:
    """The open questions, or with `everything` the resolved ones too."""
    caller.require("read")
    return list(note.questions(home, caller, "? OR state = 'open'", (everything,)))


def resolve(home: Home, caller: Caller, *, id: Id, reason: str) -> Question:
    """Close a question, saying what settled it."""
    return _move(home, caller, id, "resolved", reason)


def reopen(home: Home, caller: Caller, *, id: Id, reason: str) -> Question:
    """Open a resolved question again, saying why."""
    return _move(home, caller, id, "open", reason)


def _move(home: Home, caller: Caller, number: int, state: QuestionState, reason: str) -> Question:
    caller.require("write")
    reason = checked_text(reason, "reason", most=MAX_LINE)
    with home.transaction() as db:
        if _get(home, caller, number).state != state:
            db.execute("UPDATE note_questions SET state = ? WHERE wall = ? AND id = ?", (state, caller.wall, number))
            db.execute(
                "INSERT INTO note_question_steps (wall, question, state, reason, author, at) VALUES (?, ?, ?, ?, ?, ?)",
                (caller.wall, number, state, reason, caller.author, home.now().timestamp()),
            )
            audit.record(home, "question_moved", question=number, state=state, key=caller.key)
        moved = _get(home, caller, number)
    files.write(home, caller, moved.note)
    return moved


def _get(home: Home, caller: Caller, number: int) -> Question:
    if found := note.questions(home, caller, "id = ?", (number,)):
        return found[0]
    raise NotFound(f"There is no question {number}. `steward notes questions --all` lists them.")
