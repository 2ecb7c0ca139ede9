"""A judge that a test plays itself, through the real leases and without an agent process."""

import json

from steward.boundary.proposals.leases import Leases
from steward.boundary.proposals.routing import load_routing
from steward.jobs.triage.work import TriageWork
from steward.ledger.listing import list_items
from steward_protocol.triage import TriageBatch
from tests.world import store


def triage_leases(home):
    return Leases(home, TriageWork(home, "builtin", load_routing(home)), "builtin")


def envelope(proposal):
    return json.dumps({"version": 1, "proposal": proposal}).encode()


def judge(home, propose):
    """Answer every pending batch with `propose(batch)`. Returns each refusal's reason, or None, in order."""
    leases, reasons = triage_leases(home), []
    while lease := leases.lease():
        reasons.append(leases.answer(lease.id, envelope(propose(TriageBatch.model_validate(lease.batch)))))
    return reasons


def proposal(batch, raises=None, follow_ups=()):
    """`raises` maps a ref to the one item that it raises. Other pending messages raise nothing."""
    raises = raises or {}
    pending = [message.ref for message in batch.messages if message.pending]
    verdicts = [{"ref": ref, "raises": [raises[ref]] if ref in raises else []} for ref in pending]
    return {"verdicts": verdicts, "follow_ups": list(follow_ups)}


def raised(message, **fields):
    return {"kind": "waiting" if message.own else "ask", "title": message.text[:100], "quote": message.text} | fields


def follow_up(action, raiser, later, **fields):
    item = {"ref": raiser.ref, "kind": "waiting" if raiser.own else "ask"}
    return {"item": item, "action": action, "citation": {"ref": later.ref, "quote": later.text}} | fields


def raise_item(home, text="Please send the figures.", *, item=None, **message_fields):
    """Store a message and have it raise one item, with the fields in `item`. Returns the message and the item's id."""
    message = store(home, text, **message_fields)
    assert set(judge(home, lambda batch: proposal(batch, {message.ref: raised(message, **item or {})}))) == {None}
    return message, next(each.id for each in list_items(home, everything=True) if message.ref in each.sources)


def reply(home, action, raiser, text="Here they are.", **message_fields):
    """Store a later message in the conversation, and have it chase or close. Returns the first refusal's reason."""
    later = store(home, text, **{"conversation": raiser.conversation, "hours_ago": 0.5} | message_fields)
    return judge(home, lambda batch: proposal(batch, follow_ups=[follow_up(action, raiser, later)]))[0]
