"""Having the reader mark, in the best passages, the words that may be the answer."""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from steward.recall.answers.passages import Window
from steward.recall.reader import Reader
from steward_protocol.answers import Mark
from steward_protocol.language.questions import Topic
from steward_protocol.language.sentences import sentence_spans

_BEFORE, _AFTER = 200, 100
"""The characters around a window that are read with it, so that "he" and "it" mean something."""
_MOST_MARKS = 4
_MOST_WORDS = 20
_WORD = re.compile(r"\S+")


def marked(window: Window, query: str, topic: Topic, reader: Reader) -> Window:
    """The reader learned from whole questions and prose, so both are punctuated as such."""
    question = query if "?" in query else f"{query[:1].upper()}{query[1:]}?"
    question = f"What is {query.rstrip('?')}?" if topic.names_a_value else question
    section = window.section
    subject = f"{section.subject}." if section.subject and section.part != "subject" else ""
    heading, writer = f"{subject} {section.asked}".split(), section.writer.split()
    opening = max(window.start - _BEFORE, 0)
    text = section.text[opening : window.end + _AFTER]
    start, end = window.start - opening, window.end - opening

    found = list(_WORD.finditer(text))
    stops = {stop for _, stop in sentence_spans(text)}
    words = [each[0] + "." * (each.end() in stops and each[0][-1] not in ".?!:,;") for each in found]
    scores = reader.score(question, (*heading, *writer, "wrote:", *words))

    places = [place for place, each in enumerate(found) if start < each.end() and each.start() < end]
    offsets = [(max(found[place].start(), start) - start, min(found[place].end(), end) - start) for place in places]
    marks = [
        Mark(start=offsets[first][0], end=offsets[last][1], odds=odds)
        for first, last, odds in _best_spans(scores[len(heading) + len(writer) + 1 :][places])
    ]
    if topic.asks == "who":
        marks += [
            Mark(start=0, end=0, odds=odds) for *_, odds in _best_spans(scores[len(heading) :][: len(writer)])[:1]
        ]
    return replace(window, marks=tuple(sorted(marks, key=lambda each: -each.odds)))


def _best_spans(scores: NDArray[np.float32]) -> list[tuple[int, int, float]]:
    """The first word, last word and odds of the likeliest spans that do not overlap."""
    places = np.arange(len(scores))
    lengths = places - places[:, None]
    odds = np.where((lengths >= 0) & (lengths < _MOST_WORDS), scores[:, :1] + scores[:, 1], -np.inf)
    spans: list[tuple[int, int, float]] = []
    while len(spans) < _MOST_MARKS and np.isfinite(odds).any():
        first, last = map(int, np.unravel_index(odds.argmax(), odds.shape))
        spans.append((first, last, float(odds[first, last])))
        odds[: last + 1, first:] = -np.inf
    return spans
