"""Building a triage batch: a stretch of one conversation, with the context that a judge needs."""

import functools
from dataclasses import dataclass
from datetime import date

from steward.boundary.proposals.batches import owner_party, triage_message
from steward.boundary.proposals.routing import Routing
from steward.evidence import messages
from steward.evidence.mail.history import quoted_text
from steward.evidence.message import StoredMessage
from steward.evidence.owner import priorities
from steward.evidence.owner.identity import load_owner
from steward.jobs.triage.elsewhere import items_elsewhere
from steward.memory.background import background_for
from steward.store.home import Home
from steward_protocol.messages import MAX_FORWARDED, BatchMessage, Party
from steward_protocol.proposals import Judge
from steward_protocol.triage import Anchor, OpenItem, StatedPriority, TriageBatch

_NEIGHBOURS = {"builtin": 12, "model": 4}
_OPEN_ITEMS = {"builtin": 30, "model": 8}
_ITEMS_ELSEWHERE = {"builtin": 12, "model": 4}
# Ignored and lapsed items are offered too, so that a chaser joins them and does not start a new one.
_UNFINISHED = """
    SELECT o.*, ref, coalesce(p.name, '') AS name FROM messages m
    JOIN obligations o ON o.message = m.id LEFT JOIN parties p ON p.id = o.counterparty
    WHERE conversation = ? AND at <= ? AND m.state = 'present' AND o.status != 'done'
    ORDER BY o.pin IS NULL, at DESC LIMIT ?"""


@dataclass(frozen=True)
class Held:
    """A batch, and the stored messages behind it by ref, oldest first. Those of items elsewhere are among them."""

    batch: TriageBatch
    stored: dict[str, StoredMessage]
    remembered_from: tuple[int, ...]
    """The messages that its background lines quote."""


def build_batch(home: Home, stretch: list[StoredMessage], judge: Judge, routing: Routing) -> Held:
    may_show = functools.partial(routing.may_see, judge)
    remembered = background_for(home, stretch, may_show) if judge == "model" else []
    first, last = stretch[0], stretch[-1]
    pending = {message.id for message in stretch}
    items = home.db.execute(_UNFINISHED, (last.conversation, last.at.timestamp(), _OPEN_ITEMS[judge])).fetchall()
    parents = [messages.find(home, ref) for ref in {message.parent for message in stretch} if ref]
    context = [
        *messages.around(home, first, before=_NEIGHBOURS[judge], after=0),
        *messages.by_id(home, [item["message"] for item in items]),
        *(each for each in parents if each and each.conversation == first.conversation and each.state == "present"),
        *_judged_since(home, first, _NEIGHBOURS[judge]),
    ]
    ordered = sorted([*stretch, *filter(may_show, context)], key=lambda message: (message.at, message.id))
    stored = {message.ref: message for message in ordered}
    elsewhere = items_elsewhere(home, stretch, may_show, _ITEMS_ELSEWHERE[judge], passed_on=judge == "builtin")
    owner = load_owner(home)
    # A forward may hold the words of someone who is withheld from the model, and need not name them.
    forwards = judge == "builtin" or not routing.withheld.names
    shown = [
        triage_message(home, message, owner, pending=message.id in pending, forwards=forwards)
        for message in stored.values()
    ]
    if judge == "model" and forwards:
        shown = [_with_what_it_answers(message, stored) for message in shown]
    batch = TriageBatch(
        owner=owner_party(owner),
        messages=shown,
        open_items=[
            OpenItem(
                anchor=Anchor(ref=item["ref"], kind=item["kind"]),
                title=item["title"],
                quote=item["quote"],
                counterparty=Party(id=item["counterparty"], name=item["name"]) if item["counterparty"] else None,
                due=date.fromisoformat(item["due"]) if item["due"] else None,
            )
            for item in sorted(items, key=lambda item: (item["raised_at"], item["id"]))
            if item["ref"] in stored and item["message"] not in pending
        ],
        items_elsewhere=[item for item, _ in elsewhere],
        priorities=[StatedPriority(id=each.id, text=each.text) for each in priorities.active(home)],
        background=[line.text for line in remembered],
    )
    behind = sorted([*ordered, *(raiser for _, raiser in elsewhere)], key=lambda message: (message.at, message.id))
    return Held(batch, {message.ref: message for message in behind}, tuple(line.message for line in remembered))


def _with_what_it_answers(message: BatchMessage, stored: dict[str, StoredMessage]) -> BatchMessage:
    if not message.pending or message.forwarded or message.parent in stored:
        return message
    return message.model_copy(update={"quoted": quoted_text(stored[message.ref].rest, MAX_FORWARDED)})


def _judged_since(home: Home, first: StoredMessage, limit: int) -> list[StoredMessage]:
    """When older mail is imported late, its answers were judged before it, and may close what it raises."""
    rows = home.db.execute(
        "SELECT messages.* FROM messages JOIN progress ON message = id AND job = 'triage' AND progress.state = 'done' "
        "WHERE conversation = ? AND at >= ? AND messages.state = 'present' ORDER BY at LIMIT ?",
        (first.conversation, first.at.timestamp(), limit),
    )
    return [messages.from_row(row) for row in rows]
