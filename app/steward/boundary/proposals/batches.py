"""Stored messages as a judge is shown them, and the check of what it cites."""

from collections.abc import Mapping

from steward.boundary.proposals.work import Refusal
from steward.evidence.message import StoredMessage
from steward.evidence.owner.identity import Owner
from steward_protocol.messages import MAX_TEXT, BatchMessage, Party
from steward_protocol.quotes import holds_quote


def owner_party(owner: Owner) -> Party:
    return Party(id=min(owner.identities), name=owner.name, is_owner=True)


def batch_message(message: StoredMessage, *, pending: bool) -> BatchMessage:
    return BatchMessage(
        ref=message.ref,
        at=message.at,
        venue=message.venue,
        sender=Party(id=message.sender or "unknown", name=message.sender_name, is_owner=message.own),
        addressing=message.addressing,
        addressees=[Party(id=each.id, name=each.name) for each in message.addressees],
        subject=message.subject,
        text=message.text[:MAX_TEXT],
        parent=message.parent,
        bulk=message.bulk,
        pending=pending,
    )


def cited(held: Mapping[str, BatchMessage], ref: str, untrusted_quote: str) -> BatchMessage:
    """The message that a proposal cites, if its batch held it and it holds the quote."""
    if ref not in held:
        raise Refusal("ref_not_in_batch")
    if not holds_quote(held[ref].quotable, untrusted_quote):
        raise Refusal("quote_not_found")
    return held[ref]
