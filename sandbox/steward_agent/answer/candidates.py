"""A ranked passage read against the question: its best sentence, its values, and the features that are scored."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime
from itertools import pairwise

from steward_agent.answer.phones import is_asked_for
from steward_protocol.answers import Passage, Ranked, Ranking
from steward_protocol.language.dates import find_dates
from steward_protocol.language.questions import Topic, terms_in
from steward_protocol.language.sentences import sentence_spans
from steward_protocol.language.values import Value, find_values
from steward_protocol.language.words import STOP_WORDS, stem, stems, words

_CHANGE = re.compile(
    r"\b(?:now|instead|no longer|make that|correct(?:ion|ed)|(?:re)?mov(?:es|ed|ing)(?! forward)"
    r"|move (?:\w+ ){0,6}to|push(?:es|ed)"
    r"|postpon\w+|reschedul\w+|delayed|slip(?:s|ped)|brought forward|cancell?ed|revis(?:ed|ion)|updated?|changed"
    r"|(?:up|down|raised|lowered|cut|reduced|increased|dropped) to|takes? over|took over)\b",
    re.IGNORECASE,
)
_PLAN = re.compile(
    r"\b(?:will|shall|going to|scheduled|planned|booked|set for|due|expect\w*|need\w*|should|would|could|if|before"
    r"|until|once|next|tomorrow)\b|['’]ll\b",
    re.IGNORECASE,
)
_PAST = re.compile(r"\b(?:was|were|went|did|had|got|came|took|done|[a-z]{2,}[^e\W]ed)\b", re.IGNORECASE)
_REASON = re.compile(r"\b(?:because|since|due to|so that|as a result|reason|thanks to|owing to|needs?|so)\b", re.I)
_NAME = re.compile(r"(?<=[\w,;:] )[A-Z][a-z]+\b|\b[A-Z][a-z]+(?= [A-Z][a-z])")
_PROPER = re.compile(r"(?<=\w )([A-Z][\w&-]*)(?: [A-Z][a-z]+\b)*|\b([a-z]*-?\d[\w-]*)")
_ASKS = re.compile(r"\?\W*$")
_DONE = re.compile(r"\b[a-z]{2,}[^e\W]ed\b|\bdid (?:[A-Z][\w'-]* )+([a-z]+)")
_TAKES_AS_DONE = re.compile(r"(?i)^(?:(?:why|when|how) (?:did|was|were)|did|has|have)\b")
_ANY_DAY = datetime(2000, 1, 1, tzinfo=UTC)
_FROM_THE_HEADING = 0.5


@dataclass(frozen=True)
class Candidate:
    passage: Passage
    spans: list[tuple[int, int]]
    """Its sentences."""
    focus: int
    """Which of them best answers the question."""
    values: list[Value]
    """Those that might be the answer, the likeliest first."""
    features: dict[str, float]

    @property
    def sentence(self) -> str:
        return self.passage.text[slice(*self.spans[self.focus])]

    @property
    def tells_of_a_change(self) -> bool:
        return bool(self.features["change"])

    @property
    def has_exact_value(self) -> bool:
        return bool(self.features["exact_value"])

    @property
    def reports(self) -> bool:
        """It tells of something that happened, and not of a plan."""
        sentence = self.sentence
        return bool(_PAST.search(sentence)) and not _PLAN.search(sentence) and not self.features["asks"]


class Reader:
    """Reads passages against one topic."""

    def __init__(self, topic: Topic, ranking: Ranking, held_on: date | None) -> None:
        self._topic, self._ranking, self._held_on = topic, ranking, held_on
        self._rarity = ranking.rarity
        self._words = set(words(ranking.query))
        self._pairs = set(pairwise(stems(ranking.query)))
        # "Elm Wharf" is soon just "elm", so a name's first word stands for it.
        names = {term for found in _PROPER.finditer(ranking.query) for term in stems(found[1] or found[2])}
        dated = {term for each in find_dates(ranking.query, _ANY_DAY) for term in stems(each.text)}
        self._proper = (names - dated) & self._rarity.keys()
        self._adjacent = _adjacent(ranking.query)
        verbs = {stem(found[1] or found[0]) for found in _DONE.finditer(ranking.query)}
        self._verbs = verbs & self._rarity.keys()
        self._anywhere = {term for each in ranking.passages for term in each.terms}

    def candidates(self) -> list[Candidate]:
        return [self._read(each) for each in self._ranking.passages if each.passage.text.strip()]

    def _read(self, ranked: Ranked) -> Candidate:
        passage, text, topic = ranked.passage, ranked.passage.text, self._topic
        # In chat, a line break before a small letter seldom ends the thought.
        joined = re.sub(r"(?<=\w)\n(?=[a-z])", " ", text) if passage.is_chat else text
        spans = sentence_spans(joined) or [(0, len(text))]
        values = self._values(passage)
        wanted = [value for value in values if value.kind in topic.kinds]

        def merit(span: tuple[int, int]) -> float:
            sentence = text[slice(*span)]
            has_value = any(span[0] <= value.start < span[1] for value in wanted)
            return self._cover(terms_in(sentence, self._rarity)) + has_value - 0.2 * bool(_ASKS.search(sentence))

        focus = max(range(len(spans)), key=lambda place: merit(spans[place]))
        start, end = spans[focus]
        sentence = text[start:end]
        in_focus = [value for value in (wanted if topic.kinds else values) if start <= value.start < end]
        in_focus.sort(key=lambda value: self._unlikelihood(value, text))

        own, by_writer = terms_in(text, self._rarity), terms_in(passage.writer, self._rarity)
        heading = terms_in(f"{passage.subject} {passage.asked} {passage.via}", self._rarity) | by_writer
        in_message = own | heading | set(ranked.terms)
        names = [name for name in _NAME.findall(text) if name.lower() not in STOP_WORDS | self._words]
        is_contact = topic.kinds[:1] in (("phone",), ("email",))
        features = {
            "relevance": (ranked.relevance or 0) / 5,
            "found": ranked.found,
            "sentence_cover": self._cover(terms_in(sentence, self._rarity)),
            "passage_cover": self._cover(own) + _FROM_THE_HEADING * self._cover(heading - own),
            "message_cover": self._cover(in_message),
            "mostly_missing": 2 * len(in_message) < len(self._rarity),
            "word_pairs": len(self._pairs & set(pairwise(stems(text)))) / max(len(self._pairs), 1),
            "missing_name": bool(self._proper - in_message),
            "missing_rarest": bool(self._rarity) and max(self._rarity, key=self._rarity.__getitem__) not in in_message,
            "missing_verb": bool(self._verbs - own - heading),
            "only_planned": bool(
                _TAKES_AS_DONE.match(topic.text) and _PLAN.search(sentence) and not _PAST.search(text)
            ),
            "look_alike": self._names_a_look_alike(sentence, in_message),
            "unknown_terms": self._cover(self._rarity.keys() - self._anywhere),
            "has_value": bool(wanted),
            "lacks_value": bool(topic.kinds) and not wanted,
            "exact_value": any(_is_exact(value, topic, self._rarity) for value in in_focus),
            "own_contact": is_contact and bool(wanted and by_writer),
            "has_name": topic.asks == "who" and bool(names),
            "has_reason": topic.asks == "why" and bool(_REASON.search(text)),
            "lacks_reason": topic.asks == "why" and len(spans) == 1 and not _REASON.search(text),
            "named_writer": bool(by_writer),
            "asks": bool(_ASKS.search(sentence)),
            "change": bool(_CHANGE.search(f"{sentence} {'' if passage.is_chat else passage.subject}")),
            "is_subject": passage.part == "subject",
            "is_history": bool(passage.via),
            "is_later": self._held_on is not None and passage.at.date() > self._held_on,
            "on_the_day": passage.at.date() == self._held_on,
        }
        return Candidate(passage, spans, focus, in_focus, {name: float(value) for name, value in features.items()})

    def _names_a_look_alike(self, sentence: str, in_message: set[str]) -> bool:
        """The question has "north gate", and the sentence "south gate"."""
        missing = {noun: term for term, noun in self._adjacent if term in self._rarity.keys() - in_message}
        return bool(missing) and any(
            noun in missing and term.isalpha() and term not in self._rarity and not missing[noun].startswith(term)
            for term, noun in _adjacent(sentence)
        )

    def _cover(self, terms: set[str]) -> float:
        """The share of the question that these terms are, with rare ones counting for more."""
        return sum(self._rarity[term] for term in terms) / (sum(self._rarity.values()) or 1)

    def _values(self, passage: Passage) -> list[Value]:
        """What the question itself says is not its answer."""
        past = bool(_PAST.search(passage.text)) and not _PLAN.search(passage.text)
        past = past and not _CHANGE.search(passage.text)
        found = find_values(passage.text, passage.at, past=past)
        found = [each for each in found if each.kind != "phone" or is_asked_for(each, passage.text, self._topic.text)]
        return [value for value in found if not set(words(value.text)) <= self._words]

    def _unlikelihood(self, value: Value, text: str) -> tuple[bool, bool]:
        """In "from 4 to 6" and "6, not 4", the answer is 6."""
        is_old = re.search(r"\b(?:from|not|was|instead of)(?: the)? $", text[: value.start], re.IGNORECASE)
        return bool(is_old), not _is_exact(value, self._topic, self._rarity)


def _adjacent(text: str) -> set[tuple[str, str]]:
    """The stems of each two words that stand together, if neither is a stop word."""
    return {(stem(one), stem(other)) for one, other in pairwise(words(text)) if not {one, other} & STOP_WORDS}


def _is_exact(value: Value, topic: Topic, terms: dict[str, float]) -> bool:
    """A bare number, or a date such as "today", is seldom what was asked for."""
    if value.kind == "number":
        return stem(value.unit) in terms or value.unit in terms
    if value.kind == "date":
        return "date" in topic.kinds and any(map(str.isdigit, value.text))
    return value.kind in topic.kinds
