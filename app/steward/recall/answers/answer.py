"""What asking gives back."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

NOTHING_FOUND = "I found nothing that answers that."
NOT_UNDERSTOOD = "I did not understand the question. Name a person, a thing or an event."


@dataclass(frozen=True)
class Cited:
    """Words that code has found in the message that `ref` names."""

    ref: str
    at: datetime
    from_: str
    quote: str
    stranger: bool = False
    """Set by code, whatever name the sender chose and whatever the judge made of it."""
    via: str = ""
    """Who forwarded or quoted the words, when they are not the sender's own. `from_` is then their author."""
    file: str = ""
    """The attachment and page that hold the words, when the message's own text does not."""


@dataclass(frozen=True)
class Answer:
    answer: str | None
    """For an abstention, why there is no answer. None when there is an `error`."""
    abstained: bool = False
    sources: tuple[str, ...] = ()
    citations: tuple[Cited, ...] = ()
    answered_by: Literal["builtin", "model", "ledger", "calendar"] | None = None
    searches: int = 0
    """How many further searches the judge had."""
    withheld: int = 0
    """How many of the messages found were kept from the model, being bulk or withheld."""
    error: str | None = None
    """Why the question could not be put or answered, such as an outage. That is never an abstention."""
    outcome: Literal["answered", "unsure", "nothing_found"] | None = None
    """`unsure` and `nothing_found` are abstentions. None when there is an `error`."""
    notices: tuple[str, ...] = ()
    """What the owner should know of how it was found: a corrected spelling, a missing model, mail not yet read."""
