"""Messages as a judge sees them."""

from typing import Literal

from pydantic import AwareDatetime

from steward_protocol.base import Closed, PartyId, Ref

MAX_TEXT = 6000
MAX_FORWARDED = 2000


class Party(Closed):
    id: PartyId
    """A lower-case mail address or a Slack user id."""
    name: str
    is_owner: bool = False


class Acquaintance(Closed):
    """What the mailbox knew of the other party before a message: its sender, or the first whom the owner addressed."""

    written_to: int = 0
    """How many messages the owner had sent them."""
    heard_from: int = 0
    """How many they had sent."""
    colleague: bool = False
    """In the owner's own mail domain, unless that is a public provider's, or a full member of their workspace."""


class BatchMessage(Closed):
    ref: Ref
    at: AwareDatetime
    """In the sender's own zone when that is known, so that "tomorrow" can be read."""
    venue: Literal["mail", "dm", "group", "channel"]
    sender: Party
    addressing: Literal["direct", "mentioned", "broadcast"] = "direct"
    """How an incoming message reached the owner."""
    addressees: list[Party] = []
    """Whom the owner's own message addressed. Empty for incoming ones."""
    subject: str = ""
    """A mail's subject, or a Slack channel's name."""
    text: str
    """New text only, without quoted history or signature, cut at MAX_TEXT."""
    parent: Ref | None = None
    """The mail that this one answers, or the root of its Slack thread."""
    recipients: int = 0
    """How many people a mail names in To and Cc. 0 when that is not known."""
    copied: bool = False
    """The owner is in Cc, and not in To."""
    forwarded: str = ""
    """The start of what it forwards, cut at MAX_FORWARDED. These are someone else's words, and never the sender's.

    When the forward's header names the author, it begins with "From: NAME" and an empty line.
    """
    quoted: str = ""
    """For a model, when the mail that it answers is not in the batch: that mail as it quotes it, like `forwarded`."""
    attachments: list[str] = []
    """File names, as the sender gave them."""
    acquaintance: Acquaintance = Acquaintance()
    bulk: bool = False
    automatic: bool = False
    """Written by a program: a tool's notification, a Slack app or an automatic reply."""
    pending: bool = True
    """False for a message that was judged before and is here as context."""

    @property
    def quotable(self) -> str:
        """The words that a citation of this message may use."""
        return f"{self.subject}\n{self.text}" if self.venue == "mail" else self.text
