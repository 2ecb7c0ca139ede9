"""What the model is shown to word a reply or a chaser, and what it answers. It has no say in who receives it."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from steward_protocol.base import Closed
from steward_protocol.messages import BatchMessage

MAX_DRAFT = 800


class DraftBatch(Closed):
    kind: Literal["ask", "promise", "waiting"]
    title: str
    due: date | None
    today: date
    messages: list[BatchMessage]
    """Oldest first. The other party wrote or received each, so a draft can tell them nothing that was not for them."""


class DraftProposal(Closed):
    text: Annotated[str, Field(min_length=1, max_length=MAX_DRAFT)]
    """Without greeting or signature."""
