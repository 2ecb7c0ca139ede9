"""The list, the brief and the agenda."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from steward.ledger.listing import Item, list_items, undecided
from steward.operations.agenda import MAX_DAYS, AgendaEntry, agenda
from steward.operations.brief.today import Brief, today
from steward.operations.drafts.drafting import Draft, draft
from steward.operations.obligations import ItemWithHistory, show_item
from steward.server.api.access import CurrentHome, RankingTurn, Reader, Turn
from steward.server.api.replies import PAGED, Paging, reply

router = APIRouter(tags=["obligations"])


@router.get("/today", response_model=Brief)
def get_today(
    home: CurrentHome, _: Reader, turn: RankingTurn, since: Annotated[str | None, Query(examples=["monday"])] = None
) -> Response:
    """The brief. With `since` (monday, 2w or a date), a catch-up from then."""
    return reply(today(home, since))


@router.get("/agenda", response_model=list[AgendaEntry], responses=PAGED)
def get_agenda(
    home: CurrentHome,
    _: Reader,
    turn: RankingTurn,
    paging: Paging,
    day: Annotated[str | None, Query(examples=["monday"])] = None,
    days: Annotated[int, Query(ge=1, le=MAX_DAYS)] = 1,
    everything: Annotated[bool, Query(alias="all")] = False,
) -> Response:
    """Meetings from `day`, or today. With `all`, also the declined ones and strangers' invitations."""
    return paging.reply(agenda(home, day, days, everything=everything))


@router.get("/obligations", response_model=list[Item], responses=PAGED)
def list_obligations(
    home: CurrentHome,
    _: Reader,
    turn: RankingTurn,
    paging: Paging,
    everything: Annotated[bool, Query(alias="all")] = False,
) -> Response:
    """Open items in rank order, maybes last. With `all`, the snoozed, lapsed, done and ignored ones follow."""
    return paging.reply(list_items(home, everything, maybes=True))


@router.get("/maybe", response_model=list[Item], responses=PAGED)
def list_undecided(home: CurrentHome, _: Reader, turn: RankingTurn, paging: Paging) -> Response:
    """What awaits a yes or no: items that look finished, then those that the judge doubts."""
    return paging.reply(undecided(home))


@router.get("/obligations/{id}", response_model=ItemWithHistory)
def show_obligation(home: CurrentHome, _: Reader, turn: RankingTurn, id: str) -> Response:
    """One item, with all that has happened to it."""
    return reply(show_item(home, id))


@router.post("/obligations/{id}/draft", response_model=Draft)
def draft_for_obligation(home: CurrentHome, _: Reader, turn: Turn, id: str, template: bool = False) -> Response:
    """The reply or the chaser for an item. Nothing is sent or stored. With `template`, no model is asked."""
    return reply(draft(home, id, template=template))
