"""Checking a triage proposal against the batch that it answers. One broken rule refuses all of it."""

from datetime import date

from steward.boundary.proposals.batches import cited
from steward.boundary.proposals.work import Refusal
from steward_protocol.messages import BatchMessage
from steward_protocol.standing import may_follow_up, may_follow_up_elsewhere, may_raise, may_suggest_elsewhere
from steward_protocol.triage import Anchor, Raised, TriageBatch, TriageProposal

_PLAUSIBLE_YEARS = range(1970, 2200)


def check(batch: TriageBatch, untrusted: TriageProposal) -> None:
    held = {message.ref: message for message in batch.messages}
    pending = sorted(message.ref for message in batch.messages if message.pending)
    if sorted(verdict.ref for verdict in untrusted.verdicts) != pending:
        raise Refusal("verdicts_do_not_match_batch")

    counterparties = {item.anchor: item.counterparty.id if item.counterparty else None for item in batch.open_items}
    for verdict in untrusted.verdicts:
        for raised in verdict.raises:
            message = cited(held, verdict.ref, raised.quote)
            anchor = Anchor(ref=verdict.ref, kind=raised.kind)
            if anchor in counterparties:
                raise Refusal("item_raised_twice")
            _check_raised(batch, message, raised)
            counterparties[anchor] = counterparty_of(message, raised)

    elsewhere = {item.anchor: item for item in batch.items_elsewhere}
    for follow_up in untrusted.follow_ups:
        anchor = follow_up.item
        if anchor not in counterparties and anchor not in elsewhere:
            raise Refusal("item_not_in_batch")
        later = cited(held, follow_up.citation.ref, follow_up.citation.quote)
        if anchor in elsewhere:
            item, only_suggests = elsewhere[anchor], follow_up.action == "close" and not follow_up.sure
            has_standing = may_follow_up_elsewhere(later, item) or (
                only_suggests and may_suggest_elsewhere(later, item)
            )
        else:
            has_standing = may_follow_up(follow_up.action, later, held[anchor.ref], counterparties[anchor])
        if not has_standing:
            raise Refusal("not_a_later_message_from_a_party")
        _check_due(follow_up.due)


def counterparty_of(message: BatchMessage, raised: Raised) -> str | None:
    """An ask is its sender's, whatever the judge says. The owner's mail is to one of its addressees."""
    if raised.kind == "ask":
        return message.sender.id
    addressees = [addressee.id for addressee in message.addressees]
    if raised.counterparty and (message.venue != "mail" or raised.counterparty in addressees):
        return raised.counterparty
    return next(iter(addressees), None)


def _check_raised(batch: TriageBatch, message: BatchMessage, raised: Raised) -> None:
    if not may_raise(message, raised.kind):
        raise Refusal("kind_does_not_fit_sender")
    if not raised.title.strip():
        raise Refusal("empty_title")
    parties = {party.id for each in batch.messages for party in (each.sender, *each.addressees)}
    if raised.counterparty is not None and raised.counterparty not in parties:
        raise Refusal("counterparty_not_in_batch")
    if raised.priority is not None and raised.priority not in {priority.id for priority in batch.priorities}:
        raise Refusal("priority_not_stated")
    _check_due(raised.due)
    _check_due(raised.occasion)


def _check_due(due: date | None) -> None:
    if due is not None and due.year not in _PLAUSIBLE_YEARS:
        raise Refusal("implausible_date")
