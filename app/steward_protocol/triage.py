"""Triage: one conversation in, proposed obligations out."""

from datetime import date
from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from steward_protocol.base import Citation, Closed, PartyId, Quote, Ref
from steward_protocol.messages import BatchMessage, Party

MAX_TITLE = 120

Kind = Literal["ask", "promise", "waiting"]


class Anchor(Closed):
    """An obligation's lasting name: the message that raised it, and its kind."""

    ref: Ref
    kind: Kind


class OpenItem(Closed):
    """An obligation that this conversation raised earlier. Its message is in the batch."""

    anchor: Anchor
    title: str
    quote: str
    counterparty: Party | None
    due: date | None = None


class ItemElsewhere(Closed):
    """An open obligation of another conversation, whose counterparty sent a new message or is addressed by one.

    Its message is not in the batch. Only a new message from or to the counterparty may chase or close it.
    """

    anchor: Anchor
    title: str
    quote: str
    counterparty: Party
    due: date | None = None
    at: AwareDatetime
    """When its message was sent."""
    subject: str = ""
    """Its mail's subject."""
    quoted_by: list[Ref] = []
    """The new messages whose quoted history holds its quote, and which therefore reply to it."""
    passed_on_by: list[Ref] = []
    """The owner's new mails to other people under its subject. These may suggest its closure, and nothing more."""


class StatedPriority(Closed):
    id: int
    text: str


class TriageBatch(Closed):
    owner: Party
    messages: list[BatchMessage]
    """Oldest first."""
    open_items: list[OpenItem] = []
    items_elsewhere: list[ItemElsewhere] = []
    priorities: list[StatedPriority] = []
    background: list[str] = []
    """A few remembered lines, for a model's orientation. Never evidence."""


class Signal(Closed):
    """One thing that weighed for or against an item, for `steward show`."""

    name: Annotated[str, Field(pattern=r"^[a-z][a-z ,'-]{0,59}$")]
    """Fixed wording of the scorer's, such as "sent to you alone". Never a message's words."""
    weight: float = Field(ge=-100, le=100)


class Raised(Closed):
    """An `ask` comes from someone else's message; a `promise` or `waiting` from the owner's own."""

    kind: Kind
    title: str = Field(min_length=1, max_length=MAX_TITLE)
    quote: Quote
    due: date | None = None
    counterparty: PartyId | None = None
    """For the owner's messages: a sender or addressee in the batch. An ask's counterparty is its sender."""
    priority: int | None = None
    maybe: bool = False
    """The judge doubts it, so it stays out of the brief until the owner keeps it."""
    confidence: float | None = Field(default=None, ge=0, le=1)
    signals: list[Signal] = Field(default=[], max_length=8)
    occasion: date | None = None
    """The day after which it is moot, as when it is about attending something. Unlike `due`, it cannot be late."""


class Verdict(Closed):
    """What one pending message raises: at most one obligation of each kind, and usually none."""

    ref: Ref
    raises: list[Raised] = Field(default=[], max_length=2)


class FollowUp(Closed):
    """A later message that chases or closes an open item, or an item raised in this same proposal."""

    item: Anchor
    action: Literal["chase", "close"]
    citation: Citation
    due: date | None = None
    """The new date, when a chaser sets one."""
    sure: bool = True
    """A closure that is not sure is only suggested."""


class TriageProposal(Closed):
    verdicts: list[Verdict] = Field(max_length=200)
    follow_ups: list[FollowUp] = Field(default=[], max_length=200)
