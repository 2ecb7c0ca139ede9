"""Stored messages as a judge is shown them, and the check of what it cites."""

from collections.abc import Mapping

from steward.boundary.proposals.work import Refusal
from steward.evidence.acquaintance import history_before
from steward.evidence.mail.history import forwarded_text
from steward.evidence.message import StoredMessage
from steward.evidence.owner.identity import Owner, own_identity
from steward.evidence.parties import best_name
from steward.store.home import Home
from steward_protocol.messages import MAX_FORWARDED, MAX_TEXT, Acquaintance, BatchMessage, Party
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
        recipients=message.recipients,
        copied=message.copied,
        attachments=list(message.attachments),
        bulk=message.bulk,
        automatic=message.automatic,
        pending=pending,
    )


def triage_message(home: Home, message: StoredMessage, owner: Owner, *, pending: bool, forwards: bool) -> BatchMessage:
    """With what the mailbox knows of its people. `forwards` says whether this judge may see what it forwards."""
    shown = batch_message(message, pending=pending)

    def named(party: Party) -> Party:
        return party.model_copy(update={"name": best_name(home, party.id, party.name)})

    return shown.model_copy(
        update={
            "sender": named(shown.sender),
            "addressees": [named(each) for each in shown.addressees if not own_identity(each.id, owner.identities)],
            "forwarded": forwarded_text(message.subject, message.rest, MAX_FORWARDED) if forwards else "",
            "acquaintance": Acquaintance(**history_before(home, message, owner.identities)._asdict()),
        }
    )


def cited(held: Mapping[str, BatchMessage], ref: str, untrusted_quote: str) -> BatchMessage:
    """The message that a proposal cites, if its batch held it and it holds the quote."""
    if ref not in held:
        raise Refusal("ref_not_in_batch")
    if not holds_quote(held[ref].quotable, untrusted_quote):
        raise Refusal("quote_not_found")
    return held[ref]
