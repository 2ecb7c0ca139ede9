"""Memory: one conversation in, proposed claims out."""

from datetime import date
from typing import Literal, Self

from pydantic import Field, model_validator

from steward_protocol.base import Closed, PartyId, Quote, Ref
from steward_protocol.messages import BatchMessage, Party

MAX_CLAIMS = 10
MAX_TOPIC = 60

ClaimKind = Literal["status", "blocker", "decision", "date", "amount", "role", "term", "contact"]


class Subject(Closed):
    """A project or person that the batch's messages name."""

    id: int
    names: list[str]
    """Only names that the batch itself holds."""
    party: PartyId | None = None
    """For a person who sent one of the batch's messages."""
    topics: list[str] = []
    """What is already remembered about it, so that a change can be proposed under the same topic."""


class MemoryBatch(Closed):
    owner: Party
    messages: list[BatchMessage]
    """Oldest first."""
    projects: list[Subject] = []
    people: list[Subject] = []


class ProposedClaim(Closed):
    """A page shows the quote, so a judge chooses a message's words and never writes its own."""

    kind: ClaimKind
    topic: str = Field(min_length=1, max_length=MAX_TOPIC)
    """A few words that name the thing. A later claim on the topic replaces this one."""
    quote: Quote
    value: str = Field(default="", max_length=60)
    """A date in ISO form, or else words of the quote: an amount, an outcome, who has a role."""
    project: int | None = None
    person: int | None = None
    planned: bool = False
    """It is scheduled or expected, and has not happened."""
    revises: bool = False
    """The message says that this has changed."""

    @model_validator(mode="after")
    def _date_has_a_day(self) -> Self:
        if self.kind == "date" and date.fromisoformat(self.value).isoformat() != self.value:
            raise ValueError("A date's value is written like 2027-01-31.")
        return self


class MemoryVerdict(Closed):
    """What one pending message is worth remembering for: usually nothing."""

    ref: Ref
    claims: list[ProposedClaim] = Field(default=[], max_length=MAX_CLAIMS)


class MemoryProposal(Closed):
    verdicts: list[MemoryVerdict] = Field(max_length=200)
