"""Putting an answer into words: the value, then the words that it rests on, with who wrote them and when."""

import re
from dataclasses import dataclass
from datetime import date

from steward_agent.answer.candidates import Candidate
from steward_protocol.answers import CUT, Passage
from steward_protocol.base import Citation
from steward_protocol.language.questions import Topic
from steward_protocol.language.values import Value

_LONGEST_NAME = 30
_LONGEST_VALUE = 40
_WORDS_OF_A_GREETING = 3
_ENOUGH_COVER = 0.4
_ENOUGH_WORDS = 14
_POINTS_BACK = re.compile(r"(?:He|She|They|It|His|Her|Their|Its|That|This|These|Those)\b")
_DOUBTED = -10
_PUNCTUATION = ' .,;:()"'
_MARKS = {"stranger": ", a stranger", "correction": ", correcting memory", None: ""}


@dataclass(frozen=True)
class Line:
    text: str
    citation: Citation


def answer_line(candidate: Candidate, topic: Topic, room: int) -> Line:
    lead = _lead(candidate, topic)
    lead += ": " * bool(lead)
    line = quoted(candidate, room - len(lead))
    return Line(lead + line.text, line.citation)


def _lead(candidate: Candidate, topic: Topic) -> str:
    """The answer in a word or two, when little doubt is left which words those are, or a date needs working out."""
    marked = " ".join(candidate.marked.split()).strip(_PUNCTUATION)
    if marked and not (topic.kinds and candidate.values):
        is_brief = (
            len(marked) <= _LONGEST_VALUE and topic.asks != "why" and marked in " ".join(candidate.sentence.split())
        )
        return marked if is_brief and not topic.is_statement else ""
    values = [each for each in candidate.values if topic.kinds or (each.day and topic.asks == "status")]
    if not values or not (marked or candidate.features.change or len({each.key for each in values}) == 1):
        return ""
    is_doubted = candidate.mark is not None and candidate.mark.odds < _DOUBTED
    return show_value(values[0]) if values[0].day or (candidate.features.exact_value and not is_doubted) else ""


def quoted(candidate: Candidate, room: int) -> Line:
    """In at most `room` characters, if that leaves any for the quote."""
    source = f" ({_writer(candidate.passage)}, {show_day(candidate.passage.at.date())})"
    quote = _quote(candidate, max(room - len(source) - 2, 12))
    is_in_quotes = quote.startswith("“") and quote.endswith("”") and quote.count("“") == 1
    return Line(f"{quote if is_in_quotes else f'“{quote}”'}{source}", _citation(candidate, quote))


def cite(candidate: Candidate) -> Citation:
    return _citation(candidate, _quote(candidate, 200))


def show_day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def show_value(value: Value) -> str:
    return show_day(value.day) if value.day else clip(" ".join(value.text.split()), 0, _LONGEST_VALUE)


def clip(text: str, focus: int, room: int) -> str:
    """At most `room` characters around `focus`, cut between words."""
    if len(text) <= room:
        return text
    room = max(room - 2, 1)
    start = max(0, min(focus - room // 2, len(text) - room))
    piece = text[start : start + room]
    if start:
        piece = "…" + piece.split(" ", 1)[-1]
    return piece.rsplit(" ", 1)[0] + "…" if start + room < len(text) else piece


def _citation(candidate: Candidate, quote: str) -> Citation:
    """A quote that had to be cut inside a word cannot be found again, so its whole passage stands for it."""
    words, whole = quote.strip("… "), " ".join(candidate.passage.text.split())
    return Citation(ref=candidate.passage.ref, quote=words if words and f" {words} " in f" {whole} " else whole)


def _writer(passage: Passage) -> str:
    name = clip(passage.writer, 0, _LONGEST_NAME) or "someone"
    via = f", {passage.part} by {clip(passage.via, 0, _LONGEST_NAME)}" * bool(passage.via)
    return name + via + _MARKS[passage.trust]


def _quote(candidate: Candidate, room: int) -> str:
    """The best sentence and, unless it plainly answers, those around it that fit, without a greeting or a name."""
    text, spans = candidate.passage.text, candidate.spans
    first = last = candidate.focus

    def stretch(first: int, last: int) -> str:
        return " ".join(text[spans[first][0] : spans[last][1]].split())

    def fits(first: int, last: int) -> bool:
        return (
            first >= 0 and last < len(spans) and len(stretch(first, last)) <= room and CUT not in stretch(first, last)
        )

    def is_courtesy(place: int) -> bool:
        sentence = stretch(place, place)
        is_short = len(sentence.split()) <= _WORDS_OF_A_GREETING and not any(map(str.isdigit, sentence))
        return place != candidate.focus and is_short and not stretch(max(place - 1, 0), place).count(": ")

    def is_enough() -> bool:
        has = candidate.features
        names_the_topic = has.sentence_cover >= _ENOUGH_COVER
        is_a_whole_thought = len(stretch(first, last).split()) >= _ENOUGH_WORDS
        if first == candidate.focus and _POINTS_BACK.match(candidate.sentence):
            return False
        return (names_the_topic or is_a_whole_thought) if candidate.marked else names_the_topic and has.exact_value

    while not is_enough() and ((later := fits(first, last + 1)) or fits(first - 1, last)):
        last += later
        first -= fits(first - 1, last)
    while is_courtesy(first):
        first += 1
    while is_courtesy(last):
        last -= 1
    answer = candidate.mark or next(iter(candidate.values), None)
    return clip(stretch(first, last), answer.start - spans[first][0] if answer else 0, room)
