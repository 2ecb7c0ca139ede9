"""A clause, and what a rule reads in it. A rule that is unsure reads nothing."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from steward_agent.memory.topics import identifiers, subject_of
from steward_protocol.language.patterns import Phrases
from steward_protocol.memory import ClaimKind

THE_PROJECT = Phrases(r"(?:the (?:[a-z]+ )?)?_(?: project)?(?:['’]s| is| was| has)?(?: now| still| been)* ?")
WHOLE_PROJECT = "whole project"
FORMER = Phrases(r"\b(?:from|was|were|not|instead of|than|originally)(?: on)?(?: the)? $")
COPULA = re.compile(r" (?:is|are) |['’]s ", re.IGNORECASE)


class Clause(NamedTuple):
    text: str
    """With the names of projects blanked, so that they do not end up in a topic."""
    at: datetime
    people: Collection[str]
    """The words of people's names, in lower case."""
    heading: str
    """What the mail's subject is about."""


@dataclass(frozen=True)
class Reading:
    kind: ClaimKind
    topic: str
    value: str = ""
    planned: bool = False


def phrases(pattern: str) -> Phrases:
    return Phrases(rf"(?<![\w-])(?:{pattern})(?![\w-])".replace("'", "['’]"))


def about(clause: Clause, before: str) -> str:
    return identifiers(before) or subject_of(before, clause.people)
