"""Correcting the list. Each answers as its command does, and a repeat changes nothing."""

from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field

from steward.ledger import corrections
from steward.ledger.corrections import Corrected, Undone
from steward.ledger.listing import Item
from steward.ledger.obligation import Kind, Tier
from steward.ledger.transitions import Change
from steward.operations import undo as undoing
from steward.operations.obligations import add_item
from steward.server.api.access import Corrector, CurrentHome
from steward.server.api.bodies import Body
from steward.server.api.replies import MAX_NUMBER, reply

router = APIRouter(tags=["corrections"])


class NewItem(Body):
    text: str
    kind: Kind = "promise"
    due: Annotated[str | None, Field(examples=["friday"])] = None
    person: Annotated[str | None, Field(examples=["ben@firm.example"])] = None


class Edit(Body):
    title: Annotated[str | None, Field(examples=["Send Ben the figures"])] = None
    due: Annotated[str | None, Field(description='A day, or "none" to take it away.', examples=["friday"])] = None
    person: Annotated[str | None, Field(description='A name, an address, a Slack id, or "none".')] = None


class Pin(Body):
    tier: Tier


class Snooze(Body):
    until: Annotated[str, Field(description="tomorrow, monday, 3d, 2w or a date.", examples=["3d"])]


class Merge(Body):
    others: Annotated[list[str | int], Field(min_length=1, max_length=100)]


class Undo(Body):
    correction: Annotated[int | None, Field(ge=1, le=MAX_NUMBER)] = None


@router.post("/obligations", response_model=Item)
def add_obligation(home: CurrentHome, _: Corrector, body: NewItem) -> Response:
    """Add something that no message raised."""
    return reply(add_item(home, body.text, kind=body.kind, due=body.due, person=body.person))


@router.post("/obligations/{id}/done", response_model=list[Corrected])
def done(home: CurrentHome, _: Corrector, id: str) -> Response:
    """Mark an item done."""
    return reply(corrections.correct(home, [id], Change("done")))


@router.post("/obligations/{id}/ignore", response_model=list[Corrected])
def ignore(home: CurrentHome, _: Corrector, id: str) -> Response:
    """Take an item off the list as not yours or not worth it."""
    return reply(corrections.correct(home, [id], Change("ignore")))


@router.post("/obligations/{id}/snooze", response_model=list[Corrected])
def snooze(home: CurrentHome, _: Corrector, id: str, body: Snooze) -> Response:
    """Hide an item for a while."""
    return reply([corrections.snooze(home, id, body.until)])


@router.post("/obligations/{id}/pin", response_model=list[Corrected])
def pin(home: CurrentHome, _: Corrector, id: str, body: Pin) -> Response:
    """Hold an item in a tier, whatever the rules say."""
    return reply(corrections.correct(home, [id], Change("pin", tier=body.tier)))


@router.post("/obligations/{id}/unpin", response_model=list[Corrected])
def unpin(home: CurrentHome, _: Corrector, id: str) -> Response:
    """Let the rules rank an item again."""
    return reply(corrections.correct(home, [id], Change("unpin")))


@router.post("/obligations/{id}/reopen", response_model=list[Corrected])
def reopen(home: CurrentHome, _: Corrector, id: str) -> Response:
    """Bring back a done, ignored, lapsed, snoozed or merged item."""
    return reply(corrections.correct(home, [id], Change("reopen")))


@router.post("/obligations/{id}/merge", response_model=list[Corrected])
def merge(home: CurrentHome, _: Corrector, id: str, body: Merge) -> Response:
    """Fold other items into this one."""
    return reply(corrections.merge(home, id, body.others))


@router.post("/obligations/{id}/unmerge", response_model=list[Corrected])
def unmerge(home: CurrentHome, _: Corrector, id: str) -> Response:
    """Part an item from its merge, or from all that were merged into it."""
    return reply(corrections.unmerge(home, id))


@router.post("/obligations/{id}/edit", response_model=list[Corrected])
def edit(home: CurrentHome, _: Corrector, id: str, body: Edit) -> Response:
    """Change an item's title, date or person. No judge changes them back."""
    return reply([corrections.edit(home, id, title=body.title, due=body.due, person=body.person)])


@router.post("/obligations/{id}/keep", response_model=list[Corrected])
def keep(home: CurrentHome, _: Corrector, id: str) -> Response:
    """Put a maybe on the list, or keep open an item that looks finished."""
    return reply(corrections.correct(home, [id], Change("keep")))


@router.post("/obligations/{id}/dismiss", response_model=list[Corrected])
def dismiss(home: CurrentHome, _: Corrector, id: str) -> Response:
    """Throw a maybe out. Unlike `ignore`, this teaches no preference."""
    return reply(corrections.correct(home, [id], Change("dismiss")))


@router.post("/undo", response_model=Undone)
def undo(home: CurrentHome, _: Corrector, body: Undo | None = None) -> Response:
    """Take back the whole action that this correction is part of, once. With none, the latest made by anyone."""
    return reply(undoing.undo(home, body.correction if body else None))
