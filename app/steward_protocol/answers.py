"""Answers: a question and ranked passages in; an answer with citations, or an abstention, out."""

from datetime import date
from typing import Literal

from pydantic import AwareDatetime, Field

from steward_protocol.base import Citation, Closed, Ref
from steward_protocol.messages import Party

MAX_QUESTION = 1000
MAX_ANSWER = 300
MAX_SEARCHES = 3
MAX_CITATIONS = 10

Trust = Literal["correction", "stranger"]
"""A `correction` is what the owner wrote in memory, shown as a message from them."""


Part = Literal["text", "subject", "signature", "header", "forwarded", "quoted", "attached"]
CUT = "[…]"
"""Stands where words of a message were left out."""


class Passage(Closed):
    """Words that one person wrote at one time. A citation of `ref` may quote only the text of its passages."""

    ref: Ref
    part: Part = "text"
    text: str
    at: AwareDatetime
    """Of forwarded or quoted words: when their author wrote them, if their heading says."""
    writer: str
    """Of forwarded or quoted words: their author, and empty if their heading names none."""
    by_owner: bool = False
    via: str = ""
    """Who forwarded or quoted them."""
    file: str = ""
    """Of attached words: the file and page. Their `writer` is who sent the file."""
    to: str = ""
    """Whom they were written to, as far as that is kept."""
    subject: str = ""
    """A mail's subject, or a Slack channel's name."""
    thread: int = 0
    """The same for passages of one mail thread or Slack thread."""
    is_chat: bool = False
    asked: str = ""
    """The question that the message replies to."""
    trust: Trust | None = None
    """None for the owner, a colleague or someone known."""


class Mark(Closed):
    """Words of a passage that the reader takes for the answer. An empty mark stands for the passage's writer."""

    start: int
    end: int
    odds: float
    """Their log odds against the passage having no answer, from about -20 to 15."""


class Ranked(Closed):
    passage: Passage
    relevance: float | None
    """The reranker's score, from about -11 to 11. None without the reranker."""
    found: float
    """Search's score for its message, as a share of the best."""
    terms: list[str]
    """The topic's terms that are anywhere in its message."""
    marks: list[Mark] = []
    """Best first. Only the best passages are read, and none without the reader."""


class Ranking(Closed):
    """What was found for one topic of the question."""

    query: str
    """The topic, with any misspelling corrected."""
    rarity: dict[str, float]
    """The inverse document frequency of each of its terms."""
    passages: list[Ranked]
    """Best first."""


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
    rankings: list[Ranking] = []
    """For the built-in judge: one for each topic that `read_question` gives."""
    excerpts: list[Passage] = []
    """For a model: the best passages, widened and joined, oldest first."""
    claims: list[Recalled] = []
    """For a model."""
    searched: list[str] = []
    fruitless: list[str] = []
    """Those of `searched` that found nothing new."""
    searches_left: int = 0


class Search(Closed):
    query: str = Field(min_length=1, max_length=MAX_QUESTION)
    until: date | None = None
    """Look only at what was written up to the end of this day."""


class AnswerProposal(Closed):
    """The best answer so far. After its searches the judge is asked again, if they found more or it had abstained."""

    abstained: bool
    text: str = Field(max_length=MAX_ANSWER)
    """The answer, or what the evidence says instead."""
    citations: list[Citation] = Field(default=[], max_length=MAX_CITATIONS)
    searches: list[Search] = Field(default=[], max_length=MAX_SEARCHES)
