"""Choosing the sentences of a subject's messages that say the most."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from steward.evidence.message import StoredMessage
from steward.memory.claim_text import names
from steward_protocol.language.dates import find_dates
from steward_protocol.language.sentences import sentences
from steward_protocol.language.words import folded, stems

_FEWEST_TELLING_WORDS = 3
_WORDS_OF_NEWS = 5
_DAYS_AHEAD = 300
_LONGEST = 320
_MOST_READ = 3000
_COURTESY = re.compile(
    r"\b(?:thanks?|thank you|regards|let (?:me|us) know|(?:any|have|with) questions|feel free|hesitate|sorry"
    r"|see (?:below|attached)|hope (?:you|this|all))\b|://|@|\A(?:subject|from|to|cc|sent): |\d{3}[-.]\d{4}",
    re.IGNORECASE,
)
_POINTS_ELSEWHERE = re.compile(r"\b(?:attached|attachment|enclosed|here(?: is| are|['’]s)|fyi|please|below)\b", re.I)
_DECISION = re.compile(
    r"\b(?:decided|agreed|approved|authori[sz]ed|signed off|rejected|declined|cancell?ed|(?:going|go|went) with"
    r"|go ahead|I approve|(?:fine|ok|okay) (?:by|with) me)\b",
    re.IGNORECASE,
)
_WILL = re.compile(r"\bwill\b|['’]ll\b|\b(?:scheduled|going to)\b", re.IGNORECASE)
_NOT_AHEAD = re.compile(r"\b(?:was|were|had|did|last|ago|would|might|[Ff]or example|[Ss]uppose)\b|\b[Ww]e['’]d\b")
_ENDS_A_PERIOD = re.compile(r"\b(?:through|thru) \||\bthe \|(?:year|month|quarter)[ -]end", re.IGNORECASE)
_DOUBT = re.compile(
    r"\b(?:if|unless|whether|might|could|would|should|maybe|once|until|when|not|never|be|get|thought|who)\b|n['’]t\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Sentence:
    text: str
    message: StoredMessage
    weight: float
    day: date | None
    """The first day that it names, if that is today or later."""
    is_outdated: bool
    """It looks ahead to days that have all passed."""

    @property
    def is_question(self) -> bool:
        return self.text.endswith("?")

    @property
    def is_news(self) -> bool:
        """It states something itself, and does not just ask or point at an attachment."""
        says_enough = len(stems(self.text)) >= _WORDS_OF_NEWS and not _POINTS_ELSEWHERE.search(self.text)
        return says_enough and not (self.is_question or self.is_outdated)

    @property
    def is_decision(self) -> bool:
        found = _DECISION.search(self.text)
        return found is not None and not self.is_question and not _DOUBT.search(self.text, 0, found.start())


def weighed(said: Sequence[StoredMessage], spellings: Sequence[str], today: date) -> list[Sentence]:
    """In the order said. A sentence weighs more for figures, an early place, and words that the others share."""
    found = [(message, place, text) for message in said for place, text in enumerate(_of(message, spellings))]
    shared = Counter(word for message in said for word in set(stems(f"{message.subject} {message.text[:_MOST_READ]}")))
    weighed_once: dict[str, Sentence] = {}
    for message, place, text in found:
        telling = set(stems(text))
        weight = sum(shared[word] > 1 for word in telling) ** 0.5 + min(len(telling), 12) / 6 - min(place, 6) / 4
        weight += any(map(str.isdigit, text))
        ahead = _days_ahead(text, message)
        coming = next((day for day in ahead if day >= today), None)
        is_outdated = bool(ahead) and not coming and bool(_WILL.search(text))
        weighed_once.setdefault(folded(text), Sentence(text, message, weight, coming, is_outdated))
    return list(weighed_once.values())


def _of(message: StoredMessage, spellings: Sequence[str]) -> Iterator[str]:
    def is_on_the_subject(text: str) -> bool:
        return not spellings or any(names(folded(text), name) for name in spellings)

    is_headed = is_on_the_subject(message.subject)
    for sentence in sentences(message.text[:_MOST_READ]):
        text = " ".join(sentence.split())
        # A line of a signature or a table neither ends like a sentence nor runs on in lower case.
        is_prose = sum(word.islower() for word in text.split()) * 2 >= len(text.split()) or not text.isascii()
        says_enough = len(stems(text)) >= _FEWEST_TELLING_WORDS or _DECISION.search(text)
        if is_prose and says_enough and len(text) <= _LONGEST and not _COURTESY.search(text):
            yield from [text] if is_headed or is_on_the_subject(text) else []


def _days_ahead(text: str, message: StoredMessage) -> list[date]:
    """The days that it names which were still to come when it was written."""
    if _NOT_AHEAD.search(text):
        return []
    days = (each for each in find_dates(text, message.at, "future") if not each.ambiguous and each.first == each.last)
    days = (each for each in days if not _ENDS_A_PERIOD.search(f"{text[: each.start]}|{each.text}"))
    # A date that has just passed would otherwise be read as next year's.
    return [each.first for each in days if 0 < (each.first - message.at.date()).days < _DAYS_AHEAD]
