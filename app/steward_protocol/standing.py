"""Who may raise, chase and close an obligation. The core enforces it; a judge can check before it proposes."""

from typing import Literal

from steward_protocol.messages import BatchMessage
from steward_protocol.triage import ItemElsewhere, Kind

UNKNOWN_SENDER = "unknown"
"""Stands for a missing From. Two such messages are not from the same person."""


def may_raise(message: BatchMessage, kind: Kind) -> bool:
    """Only the owner promises or waits, and only others ask."""
    return message.sender.is_owner == (kind != "ask")


def may_follow_up(
    action: Literal["chase", "close"], later: BatchMessage, raiser: BatchMessage, counterparty: str | None
) -> bool:
    """Whether `later` comes after the message that raised an item, from someone already party to it."""
    if later.ref == raiser.ref or later.at < raiser.at:
        return False
    sender = later.sender
    parties = {raiser.sender.id, *(to.id for to in raiser.addressees)}
    # A judge names the counterparty. In a Slack room that person saw the message; a mail reached only its addressees.
    if counterparty and raiser.venue != "mail":
        parties.add(counterparty)
    if sender.is_owner or sender.id in parties - {UNKNOWN_SENDER}:
        return True
    # A question that the owner put to a whole Slack room was put to whoever answers it there.
    put_to_the_room = raiser.sender.is_owner and raiser.venue != "mail" and counterparty is None
    return action == "close" and put_to_the_room


def may_follow_up_elsewhere(later: BatchMessage, item: ItemElsewhere) -> bool:
    """Whether `later` is new, comes after an item of another conversation, and is from or to its counterparty."""
    others = later.addressees if later.sender.is_owner else [later.sender]
    return (
        later.pending
        and later.at >= item.at
        and item.counterparty.id in {each.id for each in others} - {UNKNOWN_SENDER}
    )


def may_suggest_elsewhere(later: BatchMessage, item: ItemElsewhere) -> bool:
    """Whether `later` is the owner's new mail that passes an item of another conversation on to someone else."""
    return later.pending and later.sender.is_owner and later.ref in item.passed_on_by
