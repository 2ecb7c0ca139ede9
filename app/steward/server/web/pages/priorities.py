"""Priorities and preferences, which decide the ranking."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from steward.evidence.owner import priorities
from steward.evidence.owner.choosing import labels
from steward.evidence.owner.suggestions import suggest_priorities
from steward.ledger.linking import add_priority, drop_priority
from steward.ledger.listing import list_items
from steward.ledger.preferences.file import read_preferences
from steward.ledger.preferences.job import drop_rule
from steward.server.web.visit import Notice, SignedIn, action

router = APIRouter(prefix="/{base}")


@router.get("/priorities")
def show_priorities(visit: SignedIn) -> Response:
    stated, items = priorities.active(visit.home), list_items(visit.home)
    taken = " ".join(each.text for each in stated).casefold()
    return visit.show(
        "priorities",
        priorities=[(each, [item for item in items if item.priority == each.text]) for each in stated],
        labels=labels(visit.home),
        suggested=[text for text in suggest_priorities(visit.home) if text.casefold() not in taken],
    )


@router.post("/priorities")
@action
def add(visit: SignedIn, text: Annotated[str, Form()] = "", people: Annotated[str, Form()] = "") -> Notice:
    added = add_priority(visit.home, text, _each_of(people))
    return Notice("Now a priority", added.text)


def _each_of(people: str) -> list[str]:
    """Commas part names. Spaces are enough between addresses."""
    parts = [part for part in people.split(",") if part.strip()]
    return [each for part in parts for each in (part.split() if part.count("@") > 1 else [part])]


@router.post("/priorities/drop")
@action
def drop(visit: SignedIn, which: Annotated[str, Form()]) -> Notice:
    return Notice("No longer a priority", drop_priority(visit.home, which).text)


@router.get("/preferences")
def show_preferences(visit: SignedIn) -> Response:
    return visit.show("preferences", preferences=read_preferences(visit.home))


@router.post("/preferences/drop")
@action
def drop_preference(visit: SignedIn, subject: Annotated[str, Form()]) -> Notice:
    return Notice("Preference dropped", str(drop_rule(visit.home, subject)))
