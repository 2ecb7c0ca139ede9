"""The pages that list items: Today, all items, the maybe pile, those of one person, and the agenda."""

import math
from collections import Counter
from datetime import timedelta
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from fastapi.responses import RedirectResponse

from steward.evidence.identity_links import identities_of
from steward.evidence.owner import priorities
from steward.evidence.owner.choosing import labels
from steward.evidence.owner.identity import has_owner
from steward.ledger.filtering import Age, ItemFilter, Order, ordered
from steward.ledger.listing import list_items, undecided
from steward.ledger.obligation import Kind, Status
from steward.operations import people
from steward.operations.agenda import by_day, entries, first_day
from steward.operations.brief.today import reminders, today
from steward.server.web.visit import SignedIn

router = APIRouter(prefix="/{base}")

PAGE_SIZE = 50
_WEEK = timedelta(days=7)


@router.get("/")
def show_today(visit: SignedIn, since: str = "") -> Response:
    if not has_owner(visit.home):
        return RedirectResponse(visit.url("setup"), 303)
    brief = today(visit.home, since or None)
    sections = {"Needs you": brief.needs_you, "You promised": brief.promised, "To chase": brief.chase}
    filled = sorted((each for each in sections.items() if each[1]), key=lambda each: each[1][0].rank or 0)
    return visit.show("today", brief=brief, since=since, sections=filled, reminders=reminders(visit.home))


@router.get("/list")
def show_list(
    visit: SignedIn,
    status: Status = "open",
    page: Annotated[int, Query(ge=1)] = 1,
    person: str = "",
    priority: str = "",
    kind: Kind | Literal[""] = "",
    age: Age | Literal[""] = "",
    words: str = "",
    order: Order = "rank",
) -> Response:
    home, now = visit.home, visit.home.now()
    listed = [item for item in list_items(home, everything=True) if not (item.maybe and item.status == "open")]
    identities = identities_of(home, person) if person else frozenset()
    wanted = ItemFilter(identities, priority, kind or None, age or None, words)
    matching = [item for item in listed if wanted.admits(item, now)]
    items = ordered((item for item in matching if item.status == status), order)
    pages = max(1, math.ceil(len(items) / PAGE_SIZE))
    page = min(page, pages)
    labelled = labels(home)
    parties = [person, *(item.counterparty for item in listed if item.status == status)]
    return visit.show(
        "list",
        items=items[(page - 1) * PAGE_SIZE : page * PAGE_SIZE],
        every=items,
        status=status,
        counts=Counter(item.status for item in matching),
        page=page,
        pages=pages,
        filters={"words": words, "person": person, "priority": priority, "kind": kind, "age": age},
        order=order,
        people={labelled.get(party, party): party for party in reversed(parties) if party},
        priorities=[each.text for each in priorities.active(home)],
    )


@router.get("/maybe")
def show_undecided(visit: SignedIn) -> Response:
    items = undecided(visit.home)
    return visit.show("maybe", items=items[:PAGE_SIZE], more=len(items[PAGE_SIZE:]))


@router.get("/agenda")
def show_agenda(visit: SignedIn, day: str = "") -> Response:
    first = first_day(visit.home, day)
    return visit.show("agenda", first=first, week=_WEEK, days=by_day(entries(visit.home, first, _WEEK.days), first))


@router.get("/person")
def show_person(visit: SignedIn, party: str) -> Response:
    return visit.show("person", person=people.dealings(visit.home, party))
