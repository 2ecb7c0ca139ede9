"""Putting an answer into words: the value, then the words that it rests on, with who wrote them and when."""

from dataclasses import dataclass
from datetime import date

from steward_agent.answer.candidates import Candidate
from steward_protocol.answers import CUT, Passage
from steward_protocol.base import Citation
from steward_protocol.language.values import Value

_LONGEST_NAME = 30
_LONGEST_VALUE = 40
_WORDS_OF_A_GREETING = 3
_ENOUGH_COVER = 0.4
_MARKS = {"stranger": ", a stranger", "correction": ", correcting memory", None: ""}


@dataclass(frozen=True)
class Line:
    text: str
    citation: Citation


def answer_line(candidate: Candidate, room: int) -> Line:
    """The value leads when the sentence leaves no doubt which one is meant, or when a date needs working out."""
    distinct = {value.key for value in candidate.values}
    leads = len(distinct) == 1 or (bool(distinct) and candidate.tells_of_a_change)
    leads = leads and (candidate.has_exact_value or candidate.values[0].day is not None)
    lead = f"{show_value(candidate.values[0])}: " if leads else ""
    line = quoted(candidate, room - len(lead))
    return Line(lead + line.text, line.citation)


def quoted(candidate: Candidate, room: int) -> Line:
    """In at most `room` characters, if that leaves any for the quote."""
    source = f" ({_writer(candidate.passage)}, {show_day(candidate.passage.at.date())})"
    quote = _quote(candidate, max(room - len(source) - 2, 12))
    return Line(f"“{quote}”{source}", _citation(candidate, quote))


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

    is_enough = candidate.has_exact_value and candidate.features["sentence_cover"] >= _ENOUGH_COVER
    while not is_enough and ((later := fits(first, last + 1)) or fits(first - 1, last)):
        last += later
        first -= fits(first - 1, last)
    while is_courtesy(first):
        first += 1
    while is_courtesy(last):
        last -= 1
    focus = candidate.values[0].start - spans[first][0] if candidate.values else 0
    return clip(stretch(first, last), focus, room)
