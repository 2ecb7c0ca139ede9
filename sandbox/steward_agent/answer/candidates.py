"""A ranked passage read against the question: its best sentence, its values, and the features that are scored."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime

from steward_agent.answer.features import Features
from steward_agent.answer.look_alikes import LookAlikes
from steward_agent.answer.phones import is_asked_for
from steward_protocol.answers import Mark, Passage, Ranked, Ranking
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
_PROPER = re.compile(r"(?<=\w )([A-Z][\w&-]*)(?: [A-Z][a-z]+\b)*|\b([a-z]*-?\d[\w-]*)")
_FULL_NAME = re.compile(r"(?<=\w )([A-Z][a-z]+)(?: [A-Z][a-z]+\b)+")
_GREETS = re.compile(r"(?:hi|hello|hey|dear)\b", re.IGNORECASE)
_ASKS = re.compile(r"\?\W*$")
_DONE = re.compile(r"\b[a-z]{2,}[^e\W]ed\b|\b[Dd]id (?:[A-Z][\w'-]* |we |they |he |she )+([a-z]+)")
_TAKES_AS_DONE = re.compile(r"(?i)^(?:(?:why|when|how) (?:did|was|were)|did|has|have|was|were)\b")
_LOOKS_AHEAD = re.compile(r"(?i)\bwhen(?:'?s| (?:is|are|am|do|does|will|can|should))\b")
_LENGTH = re.compile(r"(\w+) (?:business |working )?(days?|weeks?|months?|years?)\b", re.IGNORECASE)
_KINDS_OF_VALUE = set(stems("cost price pay paid fee charge total rate deadline due phone mobile extension address"))
_ANY_DAY = datetime(2000, 1, 1, tzinfo=UTC)
_FROM_THE_HEADING = 0.5
_LEAST_ODDS, _DOUBTFUL_ODDS, _SURE_ODDS = -15, -4, 3
_LEAST_COVER = 0.15


@dataclass(frozen=True)
class Candidate:
    passage: Passage
    spans: list[tuple[int, int]]
    """Its sentences."""
    focus: int
    """Which of them best answers the question."""
    values: list[Value]
    """Those that might be the answer, the likeliest first."""
    features: Features
    mark: Mark | None
    """The reader's best that could be an answer to this kind of question."""

    @property
    def sentence(self) -> str:
        return self.passage.text[slice(*self.spans[self.focus])]

    @property
    def marked(self) -> str:
        """The words that the reader is sure of, if there are any."""
        return self.passage.text[self.mark.start : self.mark.end] if self.mark and self.mark.odds > 0 else ""

    def agrees_with(self, other: "Candidate") -> bool:
        if self.values and other.values:
            return self.values[0].key == other.values[0].key
        return self.sentence == other.sentence

    @property
    def states_a_change(self) -> bool:
        """In its own words, and not only in its subject line."""
        return bool(_CHANGE.search(self.sentence))

    @property
    def reports(self) -> bool:
        """It tells of something that happened, and not of a plan."""
        sentence = self.sentence
        return bool(_PAST.search(sentence)) and not _PLAN.search(sentence) and not self.features.asks


class Weigher:
    """Weighs passages against one topic."""

    def __init__(self, topic: Topic, ranking: Ranking, held_on: date | None) -> None:
        self._topic, self._ranking, self._held_on = topic, ranking, held_on
        self._rarity = ranking.rarity
        self._matter = self._rarity.keys() - (_KINDS_OF_VALUE if topic.kinds else set())
        self._words = set(words(ranking.query))
        # "Elm Wharf" is soon just "elm", so a name's first word stands for it.
        names = {term for found in _PROPER.finditer(ranking.query) for term in stems(found[1] or found[2])}
        dated = {term for each in find_dates(ranking.query, _ANY_DAY) for term in stems(each.text)}
        self._proper = (names - dated) & self._rarity.keys()
        full_names = {stem(found[1].lower()) for found in _FULL_NAME.finditer(ranking.query)}
        self._full_names = full_names & self._proper & {term for each in ranking.passages for term in each.terms}
        verbs = {stem(found[1] or found[0]) for found in _DONE.finditer(ranking.query)}
        self._verbs = verbs & self._rarity.keys()
        self._look_alikes = LookAlikes(ranking.query, (each.passage.text for each in ranking.passages))
        self._is_read = any(each.marks for each in ranking.passages)

    def candidates(self) -> list[Candidate]:
        return [self._weigh(each) for each in self._ranking.passages if each.passage.text.strip()]

    def _weigh(self, ranked: Ranked) -> Candidate:
        passage, text, topic = ranked.passage, ranked.passage.text, self._topic
        # In chat, a line break before a small letter seldom ends the thought.
        joined = re.sub(r"(?<=\w)\n(?=[a-z])", " ", text) if passage.is_chat else text
        spans = sentence_spans(joined) or [(0, len(text))]
        values = [value for value in self._values(passage) if value.kind in topic.kinds or not topic.kinds]
        wanted = values if topic.kinds else []
        mark = next((each for each in ranked.marks if self._could_answer(each, passage, values)), None)
        mark = mark if mark and mark.odds > _LEAST_ODDS else None
        marked = [value for value in values if mark and _overlap(mark, value)]

        def merit(span: tuple[int, int]) -> float:
            sentence = text[slice(*span)]
            has_value = any(span[0] <= value.start < span[1] for value in wanted)
            return self._cover(terms_in(sentence, self._rarity)) + has_value - 0.2 * bool(_ASKS.search(sentence))

        focus = nearest = max(range(len(spans)), key=lambda place: merit(spans[place]))
        if mark and mark.end:
            at = marked[0].start if wanted and marked else mark.start
            focus = next((place for place, (_, end) in enumerate(spans) if at < end), nearest)
        start, end = spans[focus]
        in_focus = [value for value in values if start <= value.start < end]
        in_focus.sort(key=lambda value: self._unlikelihood(value, text, marked))
        lacks_value = not (wanted or mark) if topic.kinds else topic.asks == "why" and self._is_read and not mark
        features = self._features(ranked, text[start:end], mark, in_focus, lacks_value=lacks_value)
        return Candidate(passage, spans, focus, in_focus, features, mark)

    def _features(
        self, ranked: Ranked, sentence: str, mark: Mark | None, values: list[Value], *, lacks_value: bool
    ) -> Features:
        passage, topic = ranked.passage, self._topic
        own, by_writer = terms_in(passage.text, self._rarity), terms_in(passage.writer, self._rarity)
        heading = terms_in(f"{passage.subject} {passage.asked} {passage.via}", self._rarity) | by_writer
        in_message = own | heading | set(ranked.terms)
        passage_cover = self._cover(own) + _FROM_THE_HEADING * self._cover(heading - own)
        swaps = self._look_alikes.swaps(sentence, in_message)
        missing_verb = bool(self._verbs - own - heading)
        tells_of_the_past = _PAST.search(_PLAN.sub("", sentence if missing_verb else passage.text))
        is_planned = bool(_PLAN.search(sentence)) and not tells_of_the_past
        day = values[0].day if values and "date" in topic.kinds else None
        is_doubted = self._is_read and not (mark and mark.odds > _DOUBTFUL_ODDS)
        lacks_name = bool(self._full_names - in_message)
        return Features(
            relevance=3 * passage_cover - 1.5 if ranked.relevance is None else ranked.relevance / 5,
            odds=(mark.odds if mark else _LEAST_ODDS) / 10 if self._is_read else 0,
            found=ranked.found,
            sentence_cover=self._cover(terms_in(sentence, self._rarity)),
            passage_cover=passage_cover,
            message_cover=self._cover(in_message),
            off_topic=bool(self._matter) and self._cover(in_message & self._matter) < _LEAST_COVER,
            missing_name=bool(self._proper - in_message),
            missing_verb=missing_verb,
            look_alike=bool(swaps),
            rival=lacks_name or any(self._look_alikes.are_rivals(*swap) for swap in swaps),
            only_planned=is_planned and bool(_TAKES_AS_DONE.match(topic.text)),
            already_past=bool(day and day < passage.at.date() and _LOOKS_AHEAD.search(topic.text)),
            lacks_value=lacks_value,
            exact_value=any(_is_exact(value, topic, self._rarity) for value in values),
            unchecked=is_doubted and not topic.kinds,
            own_contact=topic.kinds[:1] in (("phone",), ("email",)) and bool(values and by_writer),
            asks=bool(_ASKS.search(sentence)),
            change=bool(_CHANGE.search(f"{sentence} {'' if passage.is_chat else passage.subject}")),
            is_subject=passage.part == "subject",
            is_later=self._held_on is not None and passage.at.date() > self._held_on,
        )

    def _cover(self, terms: set[str]) -> float:
        """The share of the question that these terms are, with rare ones counting for more."""
        return sum(self._rarity[term] for term in terms) / (sum(self._rarity.values()) or 1)

    def _values(self, passage: Passage) -> list[Value]:
        """What the question itself says is not its answer."""
        past = bool(_PAST.search(passage.text)) and not _PLAN.search(passage.text)
        past = past and not _CHANGE.search(passage.text)
        found = find_values(passage.text, passage.at, past=past)
        found = [_as_a_length(each) for each in found] if "number" in self._topic.kinds else found
        found = [each for each in found if each.kind != "phone" or is_asked_for(each, passage.text, self._topic.text)]
        return [value for value in found if not set(words(value.text)) <= self._words]

    def _unlikelihood(self, value: Value, text: str, marked: list[Value]) -> tuple[bool, ...]:
        """In "from 4 to 6" and "6, not 4", the answer is 6."""
        is_old = re.search(r"\b(?:from|not|was|instead of)(?: the)? $", text[: value.start], re.IGNORECASE)
        return bool(is_old), value not in marked, not _is_exact(value, self._topic, self._rarity)

    def _could_answer(self, mark: Mark, passage: Passage, values: list[Value]) -> bool:
        """It is of the kind asked for, and says more than the question does."""
        if self._topic.kinds:
            return any(_overlap(mark, value) for value in values) or (not values and self._tells_when(mark, passage))
        if self._topic.asks in ("who", "where") and any(_is_all_of(mark, value) for value in values):
            return False
        text = passage.text[mark.start : mark.end] or passage.writer
        is_no_name = self._topic.asks == "who" and not passage.is_chat and text.islower() and "@" not in text
        return not (is_no_name or _GREETS.match(text)) and bool(set(words(text)) - self._words - STOP_WORDS)

    def _tells_when(self, mark: Mark, passage: Passage) -> bool:
        """The reader is sure of a time that is no date, such as "after the audit"."""
        text = passage.text[mark.start : mark.end]
        is_bare = all(value.kind == "number" for value in find_values(text, passage.at))
        is_news = not set(words(text)) <= self._words
        return "date" in self._topic.kinds and mark.odds > _SURE_ODDS and is_bare and is_news


def _as_a_length(value: Value) -> Value:
    """To "how long", "within 30 days" says 30 days, and not the date that they end on."""
    if value.kind == "date" and (length := _LENGTH.search(value.text)):
        return Value("number", length[0], value.start + length.start(), length[1].lower(), stem(length[2].lower()))
    return value


def _overlap(mark: Mark, value: Value) -> bool:
    return value.start < mark.end and mark.start < value.start + len(value.text)


def _is_all_of(mark: Mark, value: Value) -> bool:
    """The mark is little more than a date, a time or a sum, none of which is a person or a place."""
    is_most = 2 * len(value.text) >= mark.end - mark.start
    return value.kind in ("date", "time", "money") and is_most and _overlap(mark, value)


def _is_exact(value: Value, topic: Topic, terms: dict[str, float]) -> bool:
    """A bare number, or a date such as "today", is seldom what was asked for."""
    if value.kind == "number":
        is_a_length = bool(_LENGTH.search(value.text)) and "how long" in topic.text.lower()
        return is_a_length or stem(value.unit) in terms or value.unit in terms
    if value.kind == "date":
        return "date" in topic.kinds and any(map(str.isdigit, value.text))
    return value.kind in topic.kinds
