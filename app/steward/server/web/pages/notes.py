"""Notes: reading what agents have saved, adopting or deleting it, and settling its questions."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Response

from steward.evidence import messages
from steward.memory.notes import files, listing, note, questions, saving
from steward.server.web.visit import Notice, SignedIn, Visit, action
from steward.store.caller import OWNER

router = APIRouter(prefix="/{base}")

PAGE_SIZE = 50


@router.get("/notes")
def show_notes(
    visit: SignedIn, unconfirmed: bool = False, limit: Annotated[int, Query(ge=1, le=10_000)] = PAGE_SIZE
) -> Response:
    found = listing.list_notes(visit.home, OWNER, unconfirmed=unconfirmed, limit=limit + 1)
    return visit.show(
        "notes",
        notes=found[:limit],
        unconfirmed=unconfirmed,
        more=min(limit * 4, 10_000) if found[limit:] else None,
        problems=files.unread_edits(visit.home),
    )


def show_note(visit: Visit, ref: str) -> Response:
    """The version that `ref` names, with the note's others."""
    shown, history = note.find(visit.home, OWNER, ref), listing.show(visit.home, OWNER, name=ref)
    return visit.show(
        "note",
        note=shown,
        cites_a_message=messages.find(visit.home, shown.source) is not None,
        questions=(*history.note.questions, *history.resolved),
        versions=(history.note, *history.earlier),
    )


@router.post("/notes/adopt")
@action
def adopt(visit: SignedIn, ref: Annotated[str, Form()]) -> Notice:
    return Notice("Adopted", saving.adopt(visit.home, OWNER, name=ref).note.name)


@router.post("/notes/delete")
@action
def delete(visit: SignedIn, ref: Annotated[str, Form()]) -> Notice:
    marker = saving.delete(visit.home, OWNER, name=ref).note
    return Notice("Deleted", marker.name)


@router.post("/notes/ask")
@action
def add_question(visit: SignedIn, ref: Annotated[str, Form()], text: Annotated[str, Form()] = "") -> Notice:
    return Notice("Question added", questions.open_question(visit.home, OWNER, name=ref, text=text).text)


@router.post("/notes/question")
@action
def settle(
    visit: SignedIn,
    question: Annotated[int, Form(ge=1, le=2**53)],
    do: Annotated[Literal["resolve", "reopen"], Form()],
    reason: Annotated[str, Form()] = "",
) -> Notice:
    move, said = (questions.resolve, "Resolved") if do == "resolve" else (questions.reopen, "Open again")
    return Notice(said, move(visit.home, OWNER, id=question, reason=reason).text)
