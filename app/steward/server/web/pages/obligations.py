"""Today, the full list, one item, and the corrections."""

import math
from collections import Counter
from typing import Annotated

from fastapi import APIRouter, Form, Query, Response

from steward.base.clock import parse_when
from steward.base.errors import BadInput
from steward.ledger import corrections
from steward.ledger.listing import get_item, list_items, undecided
from steward.ledger.obligation import TIERS, Kind, Status
from steward.ledger.transitions import Change
from steward.operations import obligations
from steward.operations import undo as undoing
from steward.operations.brief.today import today
from steward.server.web.visit import Notice, SignedIn

router = APIRouter(prefix="/{base}")

PAGE_SIZE = 50
# What each button sends, the change that it makes, and what the page then says.
_BUTTONS = {
    "done": (Change("done"), "Done"),
    "ignore": (Change("ignore"), "Ignored"),
    "reopen": (Change("reopen"), "Open again"),
    "keep": (Change("keep"), "Kept"),
    "dismiss": (Change("dismiss"), "Dismissed"),
    "unpin": (Change("unpin"), "Unpinned"),
    **{f"pin {tier}": (Change("pin", tier=tier), f"Pinned {tier}") for tier in TIERS},
}


@router.get("/")
def show_today(visit: SignedIn, since: str = "") -> Response:
    return visit.show("today", brief=today(visit.home, since or None), since=since)


@router.get("/list")
def show_list(visit: SignedIn, status: Status = "open", page: Annotated[int, Query(ge=1)] = 1) -> Response:
    everything = [
        item for item in list_items(visit.home, everything=True) if not (item.maybe and item.status == "open")
    ]
    items = [item for item in everything if item.status == status]
    pages = max(1, math.ceil(len(items) / PAGE_SIZE))
    page = min(page, pages)
    return visit.show(
        "list",
        items=items[(page - 1) * PAGE_SIZE : page * PAGE_SIZE],
        status=status,
        counts=Counter(item.status for item in everything),
        page=page,
        pages=pages,
    )


@router.get("/maybe")
def show_undecided(visit: SignedIn) -> Response:
    items = undecided(visit.home)
    return visit.show("maybe", items=items[:PAGE_SIZE], more=len(items[PAGE_SIZE:]))


@router.get("/items/{item_id}")
def show_item(visit: SignedIn, item_id: str) -> Response:
    item = obligations.show_item(visit.home, item_id)
    others = [each for each in list_items(visit.home) if each.id != item.id]
    others.sort(key=lambda each: each.counterparty != item.counterparty)
    return visit.show("item", item=item, history=item.history, others=others[:PAGE_SIZE])


@router.post("/items/{item_id}")
def correct(visit: SignedIn, item_id: str, do: Annotated[str, Form()]) -> Response:
    if do not in _BUTTONS:
        raise BadInput(f"{do!r} is not a correction. Use one of: {', '.join(_BUTTONS)}.")
    change, said = _BUTTONS[do]
    (result,) = corrections.correct(visit.home, [item_id], change)
    title = get_item(visit.home, item_id).title
    return visit.go_back(Notice(said if result.correction else "No change", title, result.correction))


@router.post("/items/{item_id}/snooze")
def snooze(visit: SignedIn, item_id: str, until: Annotated[str, Form()]) -> Response:
    result = corrections.snooze(visit.home, item_id, until)
    said = f"Snoozed until {parse_when(until, visit.home.now()):%a %-d %b}"
    return visit.go_back(Notice(said, get_item(visit.home, item_id).title, result.correction))


@router.post("/items/{item_id}/merge")
def merge(visit: SignedIn, item_id: str, into: Annotated[str, Form()]) -> Response:
    merged, *_ = corrections.merge(visit.home, into, [item_id])
    return visit.go_back(Notice("Merged into", get_item(visit.home, into).title, merged.correction))


@router.post("/items/{item_id}/unmerge")
def unmerge(visit: SignedIn, item_id: str) -> Response:
    parted, *_ = corrections.unmerge(visit.home, item_id)
    said = "Parted" if parted.correction else "No change"
    return visit.go_back(Notice(said, get_item(visit.home, parted.id).title, parted.correction))


@router.post("/undo")
def undo(visit: SignedIn, correction: Annotated[int | None, Form(ge=1, le=2**62)] = None) -> Response:
    undone = undoing.undo(visit.home, correction)
    if undone.correction is None or undone.action == "add" or not undone.id:
        return visit.go_back(
            Notice("Undone" if undone.correction else "That was undone already", " ".join(undone.remarks))
        )
    return visit.go_back(Notice("Undone", get_item(visit.home, undone.id).title, item=undone.id))


@router.post("/items")
def add(
    visit: SignedIn,
    title: Annotated[str, Form()] = "",
    kind: Annotated[Kind, Form()] = "promise",
    due: Annotated[str, Form()] = "",
) -> Response:
    item = obligations.add_item(visit.home, title, kind=kind, due=due)
    return visit.go_back(Notice("Added", item.title, item=item.id))
