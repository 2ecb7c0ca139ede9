"""Answers: a question and dated evidence in; an answer with citations, or an abstention, out."""

from datetime import date
from typing import Literal

from pydantic import Field

from steward_protocol.base import Citation, Closed, Ref
from steward_protocol.messages import BatchMessage, Party

MAX_QUESTION = 1000
MAX_ANSWER = 300
MAX_SEARCHES = 3
MAX_CITATIONS = 10

Trust = Literal["correction", "stranger"]
"""A `correction` is what the owner wrote in memory, shown as a message from them."""


class Recalled(Closed):
    """A claim from memory. It orients a judge; only the message behind it, which is in the batch, can be cited."""

    text: str
    ref: Ref
    since: date
    until: date | None = None
    """When another claim replaced it."""


class AnswerBatch(Closed):
    owner: Party
    question: str
    today: date
    """The day that the question is asked as of. No evidence is later."""
    messages: list[BatchMessage]
    """Oldest first. Words that the owner has corrected or deleted in memory are cut out."""
    trust: dict[Ref, Trust] = {}
    """For each message that is not simply from the owner or someone known to them."""
    conversations: list[list[Ref]] = []
    """Runs of messages that followed one another directly."""
    ranking: list[Ref] = []
    """The messages that searches found, best first. The others are their neighbours."""
    claims: list[Recalled] = []
    projects: list[str] = []
    """Names that memory knows. For the built-in judge only."""
    searched: list[str] = []
    searches_left: int = 0


class Search(Closed):
    query: str = Field(min_length=1, max_length=MAX_QUESTION)
    until: date | None = None
    """Look only at what was written up to the end of this day."""


class AnswerProposal(Closed):
    """The best answer so far. It stands unless its searches bring something new; then the judge is asked again."""

    abstained: bool
    text: str = Field(max_length=MAX_ANSWER)
    """The answer, or what the evidence says instead."""
    citations: list[Citation] = Field(default=[], max_length=MAX_CITATIONS)
    searches: list[Search] = Field(default=[], max_length=MAX_SEARCHES)
