"""What ranks the list: the owner's priorities, and the preferences learned from corrections."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field

from steward.evidence.owner.priorities import Priority, active
from steward.ledger import linking
from steward.ledger.preferences.file import Preferences, read_preferences
from steward.ledger.preferences.job import drop_rule
from steward.ledger.preferences.rule import Rule
from steward.server.api.access import Corrector, CurrentHome, Reader
from steward.server.api.bodies import Body
from steward.server.api.replies import PAGED, Paging, reply
from steward.store.undo_log import one_action

router = APIRouter(tags=["priorities"])


class NewPriority(Body):
    text: str
    people: Annotated[tuple[str, ...], Field(max_length=100, examples=[["ben@firm.example"]])] = ()


@dataclass(frozen=True)
class ChangedPriority(Priority):
    correction: int | None
    """What `undo` takes. None when nothing changed."""


@dataclass(frozen=True)
class DroppedRule(Rule):
    correction: int | None = None
    """What `undo` takes."""


@router.get("/priorities", response_model=list[Priority], responses=PAGED)
def list_priorities(home: CurrentHome, _: Reader, paging: Paging) -> Response:
    """The active priorities, oldest first."""
    return paging.reply(active(home))


@router.post("/priorities", response_model=ChangedPriority)
def add_priority(home: CurrentHome, _: Corrector, body: NewPriority) -> Response:
    """State a priority, in the words that your messages use for it."""
    with one_action(home) as action:
        added = linking.add_priority(home, body.text, body.people)
    return reply(ChangedPriority(**vars(added), correction=action.number))


@router.delete("/priorities/{id}", response_model=ChangedPriority)
def drop_priority(home: CurrentHome, _: Corrector, id: str) -> Response:
    """Drop a priority. Its items stay, and stop ranking high."""
    with one_action(home) as action:
        dropped = linking.drop_priority(home, id)
    return reply(ChangedPriority(**vars(dropped), correction=action.number))


@router.get("/preferences", response_model=Preferences)
def list_preferences(home: CurrentHome, _: Reader) -> Response:
    """The rules learned from your corrections."""
    return reply(read_preferences(home))


@router.delete("/preferences/{subject}", response_model=DroppedRule)
def drop_preference(home: CurrentHome, _: Corrector, subject: str) -> Response:
    """Delete the rule about a person or channel."""
    with one_action(home) as action:
        dropped = drop_rule(home, subject)
    return reply(DroppedRule(**vars(dropped), correction=action.number))
