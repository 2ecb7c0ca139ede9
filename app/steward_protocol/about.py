"""What the model is shown to summarise a subject, and what it answers."""

from datetime import date
from typing import Literal

from pydantic import Field

from steward_protocol.base import Citation, Closed
from steward_protocol.messages import BatchMessage

MAX_LINES = 12
MAX_LINE = 400
MAX_CITATIONS = 3

Part = Literal["stands", "decided", "next"]


class AboutBatch(Closed):
    subject: str
    """As the owner typed it."""
    today: date
    messages: list[BatchMessage]
    """Oldest first."""


class ProposedLine(Closed):
    part: Part
    text: str = Field(min_length=1, max_length=MAX_LINE)
    citations: list[Citation] = Field(min_length=1, max_length=MAX_CITATIONS)


class AboutProposal(Closed):
    lines: list[ProposedLine] = Field(min_length=1, max_length=MAX_LINES)
