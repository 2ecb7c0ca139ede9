"""What a sentence does: request, ask or promise."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from steward_agent.triage.clauses import Clause, Sentence
from steward_agent.triage.vocabulary.asking import CONDITION, OBLIGING_CONDITION, REPORTED_SPEECH
from steward_agent.triage.vocabulary.openings import ANYONE_AT_ALL, EVERYONE
from steward_agent.triage.vocabulary.promising import ADVERBS
from steward_protocol.language.patterns import Phrases


class Force(IntEnum):
    """How plainly it is put."""

    UNWORDED = 0
    HINTED = 1
    PLAIN = 2
    EXPLICIT = 3


Task = tuple[str, Force] | None
"""What a clause asks for, from its verb on, if it asks for anything."""
Ways = dict[Callable[[Clause], Task], list[Phrases]]
"""Ways of asking, each with its cues. One that has cues finds nothing in a sentence without any of them."""


@dataclass(frozen=True)
class Act:
    form: Literal["request", "question", "promise"]
    words: str
    """What is to be done, from its verb on, or the question itself."""
    force: Force
    sentence: Sentence
    called: tuple[str, ...]

    @property
    def names(self) -> list[str]:
        """The people called by name, leaving out "everyone" and "Sir"."""
        return [name for name in self.called if name not in EVERYONE and name not in ANYONE_AT_ALL]


def from_the_verb(text: str) -> str:
    """`text` without the adverbs and punctuation that stand before its verb."""
    text = text.lstrip(" ,")
    while adverb := ADVERBS.match(text):
        text = text[adverb.end() :].lstrip(" ,")
    return text


def first_word(text: str) -> str:
    return text.split(" ", 1)[0].rstrip(".,!?;)").lower()


def is_conditional(text: str) -> bool:
    """Whether `text` sets a real condition, rather than a courtesy such as "if you have time"."""
    return any(not OBLIGING_CONDITION.match(text, found.start()) for found in CONDITION.finditer(text))


def is_reported(clause: Clause, position: int) -> bool:
    """Whether the words at `position` are someone else's, retold."""
    return bool(REPORTED_SPEECH.search((clause.before + clause.text[:position])[-20:]))


def own_part(clause: Clause, pattern: Phrases) -> re.Match[str] | None:
    """A match before any later clause starts, so that it is credited to whoever that clause calls."""
    found = pattern.search(clause.text)
    if not found or re.search(r"[,;:—–] | - |—", clause.text[: found.start()]) or is_reported(clause, found.start()):
        return None
    return found
