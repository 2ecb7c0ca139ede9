"""One item, and the corrections."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from steward.base.clock import instant
from steward.base.errors import BadInput, Refused
from steward.base.text import count, short_day
from steward.evidence.owner.choosing import labels
from steward.ledger import corrections
from steward.ledger.corrections import Corrected
from steward.ledger.listing import get_item, list_items
from steward.ledger.obligation import TIERS, Kind
from steward.ledger.transitions import Change
from steward.operations import obligations
from steward.operations import undo as undoing
from steward.server.web import actions
from steward.server.web.visit import Notice, SignedIn, Visit, action

router = APIRouter(prefix="/{base}")

_Typed = Annotated[str, Form()]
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


@router.get("/items/{item_id}")
def show_item(visit: SignedIn, item_id: str) -> Response:
    item = obligations.show_item(visit.home, item_id)
    listed = list_items(visit.home, everything=True)
    others = [each for each in listed if each.id != item.id and each.status in ("open", "snoozed")]
    others.sort(key=lambda each: each.counterparty != item.counterparty)
    return visit.show("item", item=item, others=others, labels=labels(visit.home))


@router.get("/add")
def show_add(visit: SignedIn, back: str = "list", party: str = "") -> Response:
    return visit.show("add", back=back, party=party, labels=labels(visit.home))


@router.post("/items")
@action
def add(
    visit: SignedIn,
    title: _Typed = "",
    kind: Annotated[Kind, Form()] = "promise",
    due: _Typed = "",
    person: _Typed = "",
) -> Notice:
    item = obligations.add_item(visit.home, title, kind=kind, due=due, person=person.strip() or None)
    return Notice("Added", item.title, item=item.id)


@router.post("/items/{item_id}")
@action
def correct(visit: SignedIn, item_id: str, do: _Typed) -> Notice:
    return _press(visit, [item_id], do)


@router.post("/items/{item_id}/snooze")
@action
def snooze(visit: SignedIn, item_id: str, until: _Typed) -> Notice:
    return _press(visit, [item_id], f"snooze {until}")


@router.post("/ticked")
@action
def correct_ticked(visit: SignedIn, do: _Typed) -> Notice:
    """A box names one item, or all that a list held when it was shown."""
    item_ids = list(dict.fromkeys(each for name, value in visit.fields if name == "item" for each in value.split()))
    if len(item_ids) < (2 if do == "merge" else 1):
        raise BadInput(f"Tick {'two or more items' if do == 'merge' else 'an item'} first.")
    return _merge(visit, item_ids[0], item_ids[1:]) if do == "merge" else _press(visit, item_ids, do)


@router.post("/items/{item_id}/edit")
@action
def edit(visit: SignedIn, item_id: str, title: _Typed = "", due: _Typed = "", person: _Typed = "") -> Notice:
    """Only what differs from the values that the form was shown with is an edit."""
    sent, typed = dict(visit.fields), {"title": title, "due": due, "person": person}
    changed = {name: value for name, value in typed.items() if name in sent and value != sent.get(f"was_{name}")}
    if not changed:
        return Notice("No change")
    return _notice(visit, "Edited", [corrections.edit(visit.home, item_id, **changed)])


@router.post("/items/{item_id}/merge")
@action
def merge(visit: SignedIn, item_id: str, into: _Typed) -> Notice:
    return _merge(visit, into, [item_id])


@router.post("/items/{item_id}/unmerge")
@action
def unmerge(visit: SignedIn, item_id: str) -> Notice:
    return _notice(visit, "Parted", corrections.unmerge(visit.home, item_id))


@router.post("/undo")
@action
def undo(visit: SignedIn, correction: Annotated[int, Form(ge=1, le=2**62)]) -> Notice:
    try:
        undone = undoing.undo(visit.home, correction)
    except Refused:
        actions.stop_offering(visit.home, visit.session, correction)
        raise
    if undone.correction is None or undone.action == "add" or not undone.id:
        return Notice("Undone" if undone.correction else "That was undone already", " ".join(undone.remarks))
    more = f" and {count(len(undone.others), 'other')}" if undone.others else ""
    return Notice("Undone", get_item(visit.home, undone.id).title + more, item=undone.id)


def _press(visit: Visit, item_ids: list[str], do: str) -> Notice:
    if do.startswith("snooze "):
        change = corrections.snoozing(visit.home, do.removeprefix("snooze "))
        said = f"Snoozed until {short_day(instant(change.until or 0), visit.home.now())}"
    elif do in _BUTTONS:
        change, said = _BUTTONS[do]
    else:
        raise BadInput(f"{do!r} is not a correction. Use one of: {', '.join(_BUTTONS)}.")
    return _notice(visit, said, corrections.correct(visit.home, item_ids, change))


def _merge(visit: Visit, keep: str, others: list[str]) -> Notice:
    corrections.merge(visit.home, keep, others)
    return Notice("Merged into", get_item(visit.home, keep).title, item=keep)


def _notice(visit: Visit, said: str, results: list[Corrected]) -> Notice:
    subject = count(len(results), "item") if results[1:] else get_item(visit.home, results[0].id).title
    return Notice(said if any(each.correction for each in results) else "No change", subject)
