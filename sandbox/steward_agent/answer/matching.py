"""How well each statement fits a topic."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from string import digits

from steward_agent.answer.evidence import Evidence
from steward_agent.answer.statements import SAME_MESSAGE, SUBJECT, Statement
from steward_agent.answer.terms import Token, alike, outcome_of, terms
from steward_agent.answer.topic import Term, Topic
from steward_agent.answer.vocabulary import IRREGULAR
from steward_protocol.language.words import words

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
    core: float
    """The same without the names, which only say where to look."""
    support: float
    """The weighted share of the topic that is found at all."""
    phrasing: float
    """The share of the topic's word pairs that the statement repeats."""
    echo: float
    """The same for its very words, small ones included."""
    lacks_name: bool
    lacks_code: bool
    is_about_another: bool
    """It has "spring fair" where the topic has "autumn fair", or `names_another`."""
    names_another: bool

    @property
    def score(self) -> float:
        doubts = 0.6 * self.lacks_name + self.is_about_another + 2 * self.lacks_code
        return float((0.7 * self.cover + 0.3 * self.support**2 + 0.1 * self.phrasing + 0.15 * self.echo) * 0.75**doubts)


class Matcher:
    """Weighs a topic's terms by how rare they are in the evidence."""

    def __init__(self, topic: Topic, evidence: Evidence) -> None:
        self._topic, self._evidence = topic, evidence
        by_message: dict[str, set[str]] = {}
        for statement in evidence.statements:
            by_message.setdefault(statement.message.ref, set()).update(statement.own_terms)
        self.counts = Counter(term for held in by_message.values() for term in held)
        self._known = {term for statement in evidence.statements for term in statement.reach}
        self._forms = {term.text: self._forms_of(term) for term in topic.terms}
        self._ours = {form for forms in self._forms.values() for form in forms}
        self._series = {term.text.rstrip(digits) for term in topic.terms if term.role == "code"}
        self._wording = set(pairwise(words(topic.text)))
        self._names = evidence.names.intersection(self._forms)
        self.weights = {term.text: self._weight(term, len(by_message)) for term in topic.terms}
        self.firm = [term.text for term in topic.terms if term.role != "frame"]
        proper = evidence.people | self._names
        plain = [term for term in topic.terms if term.role in {"word", "code"}]
        self.core = [term.text for term in plain if term.text not in proper] or self.firm
        common = {term.text for term in plain if term.role == "word"} - proper
        self._compounds = [(term.before, term.text) for term in plain if {term.before, term.text} <= common]
        self.fits = [self._fit(each) for each in evidence.statements if not self._ours.isdisjoint(each.reach)]

    def mean(self, levels: dict[str, float], of: Iterable[str]) -> float:
        weights = {term: self.weights[term] for term in of}
        return sum(weight * levels[term] for term, weight in weights.items()) / (sum(weights.values()) or 1)

    def _forms_of(self, term: Term) -> dict[str, float]:
        """The terms that can stand for this one: its synonyms, and clippings such as "admin"."""
        forms = dict.fromkeys(alike(term.text), _ALIKE)
        if term.role == "word" and len(term.text) >= _SHORTEST_CLIPPING - (term.text not in self._known):
            for other in self._known:
                if len(other) >= _SHORTEST_CLIPPING and (other.startswith(term.text) or term.text.startswith(other)):
                    forms[other] = _ALIKE
        return forms | {term.text: 1.0}

    def _weight(self, term: Term, messages: int) -> float:
        weight = _WEIGHTS[term.role]
        if term.text in self._topic.head and self._known.isdisjoint(self._forms[term.text]):
            weight /= 2  # An answer need not name its own kind: "blue" does not say "colour".
        return weight * (1 + 0.4 * math.log((messages + 1) / (max(self.counts[term.text], 2) + 1) + 1))

    def _fit(self, statement: Statement) -> Fit:
        levels: dict[str, float] = {}
        for term in self._topic.terms:
            level = max(statement.reach.get(form, 0) * worth for form, worth in self._forms[term.text].items())
            if term.role == "surname" and term.text in self._known:
                level = max(level, 0.9 * levels.get(term.before, 0))
            if self._topic.picks and term.text in self._topic.head and self._has_new_code(statement):
                level = max(level, SAME_MESSAGE)  # "Which invoice?" is answered by "INV-204".
            levels[term.text] = level
        codes = [levels[term.text] for term in self._topic.terms if term.role == "code"]
        names = [levels[term.text] for term in self._topic.terms if term.role == "name"]
        has_code = any(level >= SUBJECT for level in codes)
        names_another = not has_code and self._names_another(statement, levels)
        return Fit(
            statement,
            levels,
            cover=self.mean(levels, levels),
            core=self.mean(levels, self.core),
            support=self.mean({term: level > 0 for term, level in levels.items()}, self.firm),
            phrasing=len(self._topic.pairs & statement.pairs) / max(len(self._topic.pairs), 2),
            echo=len(self._wording.intersection(pairwise(words(statement.text)))) / max(len(self._wording), 3),
            lacks_name=not all(names) and not has_code,
            lacks_code=bool(codes) and not any(codes),
            is_about_another=names_another or (not has_code and self._has_other_half(statement, levels)),
            names_another=names_another,
        )

    def _has_new_code(self, statement: Statement) -> bool:
        """A code of a series that the topic does not name."""
        return any(code.rstrip(digits) not in self._series for code in statement.codes)

    def _names_another(self, statement: Statement, levels: dict[str, float]) -> bool:
        """Whether its own words, or else its subject, name another place or project and none of the topic's."""
        for named in (statement.own_terms, terms(statement.message.subject)):
            if named & self._names:
                return False
            if self._names and named & self._evidence.names:
                return all(levels[name] < 0.5 for name in self._names)
        return False

    def _has_other_half(self, statement: Statement, levels: dict[str, float]) -> bool:
        """Whether it shares half of one of the topic's compounds, and has a word of its own for the other half."""
        for left, right in pairwise(statement.tokens):
            if statement.text[left.start : right.start] != f"{left.word} ":
                continue
            for first, second in self._compounds:
                if (first, second) in statement.pairs:
                    continue
                if right.term == second and levels[first] < SUBJECT and self._is_rival(left):
                    return True
                if left.term == first and "-" not in left.word and levels[second] < SUBJECT and self._is_rival(right):
                    return True
        return False

    def _is_rival(self, token: Token) -> bool:
        """Whether a word may name a kind of thing, unlike a number, a verb or a name."""
        word = token.word.lower()
        is_verb = word.endswith(("ed", "s")) or word in IRREGULAR or outcome_of(token.term)
        is_new = token.term and token.term not in self._ours and token.term not in self._evidence.names
        return bool(is_new and word[0].isalpha() and not is_verb and word not in {"new", "date"})
