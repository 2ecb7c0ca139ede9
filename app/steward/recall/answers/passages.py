"""Ranking short passages of the messages found: all by their words, and then the best of those by the reranker."""

from collections import Counter
from dataclasses import dataclass, replace

from steward.recall.answers.gathering import Found, Source
from steward.recall.answers.sections import windows
from steward.recall.reranker import Reranker
from steward_protocol.answers import Mark, Passage, Ranked, Ranking
from steward_protocol.language.questions import Topic, key_terms, terms_in
from steward_protocol.language.values import may_hold

_FROM_THE_HEADING = 0.5
"""What a term counts for when only the subject, the writer or the question before has it."""
_HOLDS_A_VALUE = 0.3
_OPENS = 0.1
_CROWDING = 0.04
"""What a window loses for each better one of its message."""
_WORDS_BESIDE_RELEVANCE = 5


@dataclass(frozen=True)
class Window:
    source: Source
    section: Passage
    start: int
    end: int
    by_words: float
    relevance: float | None = None
    marks: tuple[Mark, ...] = ()

    @property
    def text(self) -> str:
        return self.section.text[self.start : self.end]

    @property
    def merit(self) -> float:
        return _WORDS_BESIDE_RELEVANCE * self.by_words + (self.relevance or 0)


def rank(found: Found, topic: Topic, reranker: Reranker | None, most: int) -> list[Window]:
    """The `most` best windows, best first. Words that were sent again count once, as their author sent them."""
    rarity = _rarity(found)
    candidates = [window for source in found.sources for window in _windows(source, topic, rarity)]
    distinct: dict[tuple[object, ...], Window] = {}
    sent = {window.text for window in candidates if not window.section.via}
    for window in sorted(candidates, key=lambda each: -each.by_words):
        section = window.section
        if not (section.via and window.text in sent):
            distinct.setdefault((window.text,) if section.part != "text" else (window.text, section.ref), window)
    better: Counter[str] = Counter()
    spread = []
    for window in distinct.values():
        spread.append((window.by_words - _CROWDING * better[window.section.ref], window))
        better[window.section.ref] += 1
    best = [window for _, window in sorted(spread, key=lambda each: -each[0])[:most]]
    if reranker:
        best = [replace(each, relevance=reranker.score(found.results.query, _in_context(each))) for each in best]
    return sorted(best, key=lambda each: -each.merit)


def as_ranking(found: Found, best: list[Window]) -> Ranking:
    rarity = _rarity(found)
    sources = {window.section.ref: window.source for window in best}
    terms = {
        ref: sorted(terms_in(" ".join(f"{each.writer} {each.text}" for each in source.sections), rarity))
        for ref, source in sources.items()
    }
    passages = [
        Ranked(
            passage=each.section.model_copy(update={"text": each.text}),
            relevance=each.relevance,
            found=each.source.found,
            terms=terms[each.section.ref],
            marks=list(each.marks),
        )
        for each in best
    ]
    return Ranking(query=found.results.query, rarity=rarity, passages=passages)


def _rarity(found: Found) -> dict[str, float]:
    """The words of a name share its weight. Those of a date, which search reads as a period, count for little."""
    known = {
        term: rarity / len(terms) ** 0.5
        for phrase, rarity in reversed(found.results.rarity.items())
        for terms in [key_terms(phrase)]
        for term in terms
    }
    return {term: known.get(term, 1) for term in key_terms(found.results.query)}


def _windows(source: Source, topic: Topic, rarity: dict[str, float]) -> list[Window]:
    total, made = sum(rarity.values()) or 1, []
    for section in source.sections:
        if section.part == "header" and "email" not in topic.kinds:
            continue
        heading = terms_in(f"{section.writer} {section.subject} {section.asked}", rarity)
        for start, end in windows(section.text):
            text = section.text[start:end]
            own = terms_in(text, rarity)
            cover = sum(rarity[term] * (1 if term in own else _FROM_THE_HEADING) for term in own | heading) / total
            bonus = _HOLDS_A_VALUE * may_hold(text, topic.kinds) + _OPENS * (start == 0 and section.part == "text")
            made.append(Window(source, section, start, end, cover + bonus + source.found))
    return made


def _in_context(window: Window) -> str:
    """What the reranker reads."""
    section = window.section
    subject = "" if section.part == "subject" else section.subject
    return " ".join(f"{subject}. {section.asked} {section.writer}: {window.text}".split())
