"""How well each statement fits a topic."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from steward_agent.answer.statements import Statement
from steward_agent.answer.terms import alike
from steward_agent.answer.topic import Term, Topic

_ALIKE = 0.85
_SHORTEST_CLIPPING = 5
_WEIGHTS = {"word": 1.0, "name": 0.9, "surname": 0.3, "code": 1.5, "frame": 0.2}


@dataclass(frozen=True)
class Fit:
    statement: Statement
    levels: dict[str, float]
    """How far each of the topic's terms is found in or around the statement."""
    cover: float
    """The weighted mean of `levels`."""
    support: float
    """The weighted share of the topic that is found at all."""
    phrasing: float
    """The share of the topic's word pairs that the statement repeats."""
    lacks_name: bool
    lacks_code: bool
    is_about_another: bool
    """It has "spring fair" where the topic has "autumn fair"."""

    @property
    def score(self) -> float:
        doubts = self.lacks_name + self.is_about_another + 2 * self.lacks_code
        return float((self.cover + 0.15 * self.phrasing) * 0.75**doubts)


class Matcher:
    """Weighs a topic's terms by how rare they are in the evidence."""

    def __init__(self, topic: Topic, statements: Sequence[Statement]) -> None:
        self.topic = topic
        by_message: dict[str, set[str]] = {}
        for statement in statements:
            by_message.setdefault(statement.message.ref, set()).update(statement.own_terms)
        counts = Counter(term for terms in by_message.values() for term in terms)
        self._known = {term for statement in statements for term in statement.reach}
        self._forms = {term.text: self._forms_of(term) for term in topic.terms}
        self.weights = {term.text: self._weight(term, counts[term.text], len(by_message)) for term in topic.terms}
        self.fits = [fit for statement in statements if (fit := self._fit(statement)).cover > 0]

    def _forms_of(self, term: Term) -> dict[str, float]:
        """The terms that can stand for this one: its synonyms, and clippings such as "admin"."""
        forms = dict.fromkeys(alike(term.text), _ALIKE)
        if term.role == "word" and len(term.text) >= _SHORTEST_CLIPPING:
            for other in self._known:
                if len(other) >= _SHORTEST_CLIPPING and (other.startswith(term.text) or term.text.startswith(other)):
                    forms[other] = _ALIKE
        return forms | {term.text: 1.0}

    def _weight(self, term: Term, count: int, messages: int) -> float:
        weight = _WEIGHTS[term.role]
        if term.text in self.topic.head and self._known.isdisjoint(self._forms[term.text]):
            weight /= 2  # An answer need not name its own kind: "blue" does not say "colour".
        return weight * (1 + 0.4 * math.log((messages + 1) / (max(count, 2) + 1) + 1))

    def _fit(self, statement: Statement) -> Fit:
        terms = self.topic.terms
        levels: dict[str, float] = {}
        for term in terms:
            level = max(statement.reach.get(form, 0) * worth for form, worth in self._forms[term.text].items())
            if term.role == "surname" and term.text in self._known:
                level = max(level, 0.9 * levels.get(term.before, 0))
            levels[term.text] = level
        total = sum(self.weights.values()) or 1
        firm = {term.text: self.weights[term.text] for term in terms if term.role != "frame"}
        pairs = {(term.before, term.text) for term in terms if term.before and term.role != "surname"}
        said = set(pairwise(token.term for token in statement.tokens if token.term))
        return Fit(
            statement,
            levels,
            cover=sum(self.weights[term] * level for term, level in levels.items()) / total,
            support=sum(weight for term, weight in firm.items() if levels[term]) / (sum(firm.values()) or 1),
            phrasing=len(pairs & said) / max(len(pairs), 2),
            lacks_name=any(term.role == "name" and not levels[term.text] for term in terms),
            lacks_code=_lacks_code(terms, levels),
            is_about_another=self._is_about_another(statement, levels),
        )

    def _is_about_another(self, statement: Statement, levels: dict[str, float]) -> bool:
        """Whether it shares half of one of the topic's compounds, and has a word of its own for the other half."""
        ours = {form for forms in self._forms.values() for form in forms}
        roles = {term.text: term.role for term in self.topic.terms}
        for left, right in pairwise(statement.tokens):
            if not (left.term and right.term) or statement.text[left.end : right.start] != " ":
                continue
            for term in self.topic.terms:
                if term.role != "word" or roles.get(term.before) != "word":
                    continue
                rival_before = right.term == term.text and not levels[term.before] and _is_rival(left.word)
                rival_after = left.term == term.before and not levels[term.text] and _is_rival(right.word)
                if (rival_before and left.term not in ours) or (rival_after and right.term not in ours):
                    if statement.text[left.end - 2 : left.end] not in {"'s", "’s"}:
                        return True
        return False


def _is_rival(word: str) -> bool:
    """Whether a word may name a kind of thing, unlike a number or a verb."""
    return word[0].isalpha() and not word.lower().endswith(("ed", "s", "new", "date"))


def _lacks_code(terms: Sequence[Term], levels: dict[str, float]) -> bool:
    codes = [levels[term.text] for term in terms if term.role == "code"]
    return bool(codes) and not any(codes)
