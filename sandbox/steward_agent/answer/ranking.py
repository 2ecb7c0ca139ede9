"""Which statements answer a question: those that fit its topic, hold what it wants, and bear out its premise."""

import re
from dataclasses import dataclass, replace
from datetime import date

from steward_agent.answer.evidence import Evidence
from steward_agent.answer.matching import Fit, Matcher
from steward_agent.answer.question import Question
from steward_agent.answer.statements import NEGATED, Statement
from steward_agent.answer.terms import alike, outcome_of, term_of, terms
from steward_agent.answer.topic import Topic
from steward_agent.answer.values import NAMES, Value

_FIRST_PERSON = re.compile(r"\b(?:i|we|me|my)\b", re.IGNORECASE)
_REASON = re.compile(r"\b(?:because|since|due to|so|after|as|couldn['’]t|can['’]t|reason)\b|[,—–] | - ", re.IGNORECASE)
_FULL_NAME = re.compile(r"\b([A-Z][a-z]+) [A-Z][a-z]+\b")
_WORDS_BEFORE_VERB = 4
_AGE_UNITS = terms("days weeks months years yrs")


@dataclass(frozen=True)
class Candidate:
    fit: Fit
    score: float
    values: tuple[Value, ...]
    """Those of its values that could be the answer, likeliest first."""

    @property
    def statement(self) -> Statement:
        return self.fit.statement


class Ranking:
    """The statements on one topic, best first."""

    def __init__(self, question: Question, topic: Topic, evidence: Evidence) -> None:
        self.question, self.topic, self.evidence = question, topic, evidence
        self.matcher = Matcher(topic, evidence)
        self._asked = terms(topic.text)
        self.candidates = sorted(map(self._candidate, self.matcher.fits), key=lambda each: -each.score)

    def of_message(self, candidate: Candidate) -> list[Candidate]:
        return [each for each in self.candidates if each.statement.message is candidate.statement.message]

    def bears_out_premise(self, candidate: Candidate) -> bool:
        """Whether its message reports the outcome that the topic takes for granted, by the doer that it names."""
        wanted = outcome_of(self.topic.outcome)
        if NEGATED.search(self.topic.text):
            return True
        if term_of("send") in wanted and self.topic.doer in terms(candidate.statement.message.sender.name):
            return True  # The message is itself the sending.
        return not wanted or any(
            each.statement.happened & wanted and self._names_doer(each.statement, wanted)
            for each in self.of_message(candidate)
        )

    def _names_doer(self, statement: Statement, outcome: frozenset[str]) -> bool:
        doer = self.topic.doer
        if doer not in self.evidence.people:
            return True
        said = [token.term or token.word.lower() for token in statement.tokens]
        verb = next((place for place, term in enumerate(said) if term in outcome), None)
        before = said[max(0, verb - _WORDS_BEFORE_VERB) : verb] if verb is not None else said
        if doer in statement.own_terms and (doer in before or f"by {doer}" in " ".join(said)):
            return True
        if not {"he", "she"}.isdisjoint(before):
            return doer in terms(statement.message.text)
        speaks_of_self = verb == 0 or not {"i", "i've", "we", "we've", "just"}.isdisjoint(before)
        return speaks_of_self and doer in terms(statement.message.sender.name)

    def _candidate(self, fit: Fit) -> Candidate:
        statement, question = fit.statement, self.question
        values = self._values(statement)
        score = fit.score + 0.25 / (4 + self.evidence.ranks.get(statement.message.ref, 100))
        if question.wanted:
            has_speaker = question.asks_speaker or (
                "person" in question.wanted and _FIRST_PERSON.search(statement.text)
            )
            firm = any(not value.passing or fit.core > 0.8 for value in values)
            score *= (
                1.3
                if firm or question.asks_speaker
                else 1.1
                if has_speaker or (values and question.wanted[0] in NAMES)
                else 1
            )
        elif any(not value.passing for value in values) or (question.which == "latest" and statement.gives_status):
            score *= 1.15
        if question.asks_reason and _REASON.search(statement.text):
            score *= 1.1
        if self.topic.head & statement.own_terms:
            score *= 1.05
        if question.days and self._is_of_those_days(statement, *question.days):
            score *= 1.3
        if statement.asks and "ask" not in self._asked:
            score *= 0.7
        if statement.is_denial and question.which == "best" and not NEGATED.search(self.topic.text):
            score *= 0.9
        if statement.trust == "correction":
            score *= 1.2
        if statement.place < 0:
            score *= 0.8
        if not statement.own_terms - self._asked and question.form == "lookup" and not question.wanted:
            score *= 0.75  # It only repeats the question.
        return Candidate(fit, score, values)

    def _values(self, statement: Statement) -> tuple[Value, ...]:
        wanted = self.question.wanted or ("money", "percent", "date", "quantity", "code")
        found = self._names(statement) if wanted[0] in NAMES else statement.values
        fresh = [
            replace(value, passing=True) if value.kind == "time" and "date" in wanted else value
            for value in found
            if value.kind in wanted and not self._is_in_question(value) and not self._counts_something_else(value)
        ]
        if wanted[0] in NAMES:
            return tuple(sorted(fresh, key=lambda value: value.passing))
        anchors = [token.start for token in statement.tokens if token.term in self.matcher.weights][:10] or [0]
        return tuple(
            sorted(
                fresh,
                key=lambda value: (
                    value.passing,
                    _is_left_behind(statement.text, value),
                    value.unit not in self._asked,
                    wanted.index(value.kind),
                    value.start < anchors[0],
                    min(abs(value.start - anchor) for anchor in anchors) // 20,
                ),
            )
        )

    def _names(self, statement: Statement) -> list[Value]:
        """People whom the evidence knows, and capitalised words. A writer's address bears out a company's name."""
        found = [
            Value("person", token.word, token.start, token.term)
            for token in statement.tokens
            if token.term in self.evidence.people and token.term in statement.own_terms
        ]
        domain = statement.message.sender.id.partition("@")[2]
        for name in _FULL_NAME.finditer(statement.text) if statement.place >= 0 else ():
            if self.evidence.names.isdisjoint(terms(name[1])):
                found.append(Value("person", name[0], name.start(), name[0], passing=True))
            found.append(Value("company", name[0], name.start(), name[0], passing=name[1].lower() not in domain))
        return found

    def _counts_something_else(self, value: Value) -> bool:
        if value.unit and self.question.asks_age:
            return value.unit not in _AGE_UNITS
        if self.question.wanted != ("quantity",) or not (self.topic.head and value.unit):
            return False
        return value.unit not in self._asked and alike(value.unit).isdisjoint(self._asked)

    def _is_in_question(self, value: Value) -> bool:
        held = terms(value.text)
        return bool(held) and (held <= self._asked or (value.kind == "quantity" and value.key in self._asked))

    @staticmethod
    def _is_of_those_days(statement: Statement, first: date, last: date) -> bool:
        days = [statement.day, *(value.day for value in statement.values if value.day)]
        return any(first <= day <= last for day in days)


def _is_left_behind(text: str, value: Value) -> bool:
    """Whether the sentence names this value as the old one: "from 40 to 55", "not Tuesday"."""
    before = text[max(0, value.start - 16) : value.start].lower()
    return bool(re.search(r"(?:\bfrom|\bnot|instead of|rather than|[,(] ?was|n['’]t do) (?:the |on )?$", before))
