"""Who may raise, chase and close an obligation. The core enforces it; a judge can check before it proposes."""

from typing import Literal

from steward_protocol.messages import BatchMessage
from steward_protocol.triage import Kind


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
    if sender.is_owner or sender.id in {raiser.sender.id, counterparty, *(to.id for to in raiser.addressees)}:
        return True
    # A question that the owner put to a whole Slack room was put to whoever answers it there.
    put_to_the_room = raiser.sender.is_owner and raiser.venue != "mail" and counterparty is None
    return action == "close" and put_to_the_room
