"""A batch read as statements, each with the terms that stand around it."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date

from steward_agent.answer import statements as levels
from steward_agent.answer.statements import CHANGE, GREETING, Statement
from steward_agent.answer.terms import term_of, terms
from steward_protocol.answers import AnswerBatch, Trust
from steward_protocol.language.sentences import sentences
from steward_protocol.language.words import STOP_WORDS, word_set, words
from steward_protocol.messages import BatchMessage

_TURNS_BACK = 6
_TURN_SECONDS = 6 * 3600
_MOST_SENTENCES = 120
_COURTESIES = word_set("hi hey hello dear morning thanks cheers best regards all team and")
_NAME_IN_A_SENTENCE = re.compile(r"(?<=[a-z] )([A-Z][a-z]{2,20}) [A-Z][a-z]{2,20}\b")


@dataclass(frozen=True)
class Evidence:
    statements: list[Statement]
    """Oldest first."""
    people: frozenset[str]
    """The terms for the first names of those who write or are written to."""
    names: frozenset[str]
    """The first terms of other names that recur, such as projects and places."""
    ranks: dict[str, int]
    """Where search placed each message."""


def read_evidence(batch: AnswerBatch, until: date | None) -> Evidence:
    """What was written up to the end of `until`."""
    parties = [batch.owner, *(party for each in batch.messages for party in (each.sender, *each.addressees))]
    courtesies = _COURTESIES.union(*(words(party.name) for party in parties))
    earlier: dict[str, list[str]] = {}
    for run in batch.conversations:
        earlier |= {ref: max(run[:place], earlier.get(ref, []), key=len) for place, ref in enumerate(run)}
    read: dict[str, list[Statement]] = {}
    for message in batch.messages:
        if until is None or message.at.date() <= until:
            turns = [read[ref] for ref in earlier.get(message.ref, [])[-_TURNS_BACK:] if read.get(ref)]
            read[message.ref] = _statements(message, batch.trust.get(message.ref), turns, courtesies)
    people = frozenset(term for party in parties for term in terms(party.name.partition(" ")[0]))
    return Evidence(
        statements=[statement for statements in read.values() for statement in statements],
        people=people,
        names=_first_terms(batch.projects) | (_first_terms(_recurring_names(batch)) - people),
        ranks={ref: place for place, ref in enumerate(batch.ranking)},
    )


def _statements(
    message: BatchMessage, trust: Trust | None, turns: list[list[Statement]], courtesies: frozenset[str]
) -> list[Statement]:
    is_mail = message.venue == "mail"
    turns = [turn for turn in turns if is_mail or (message.at - turn[0].message.at).total_seconds() < _TURN_SECONDS]
    asked = _question_before(message, turns)
    texts = [text for text in sentences(message.text)[:_MOST_SENTENCES] if not set(words(text)) <= courtesies]
    held = [terms(_without_greeting(text, courtesies)) for text in texts]
    around = {
        **{term: levels.EARLIER_TURN for turn in turns for each in turn for term in each.own_terms},
        **dict.fromkeys(terms(message.text), levels.SAME_MESSAGE),
        **dict.fromkeys(asked.own_terms if asked else (), levels.ASKED),
        **dict.fromkeys(terms(message.subject), levels.SUBJECT if is_mail else levels.ROOM),
        **dict.fromkeys(terms(message.sender.name), levels.SPEAKER),
    }
    statements = []
    if is_mail and (own := terms(message.subject)) and message.parent is None and message.subject[:3].lower() != "re:":
        statements.append(Statement(message, trust, message.subject, -1, own, around | dict.fromkeys(own, 1.0)))
    for place, text in enumerate(texts):
        near = frozenset().union(*held[max(0, place - 1) : place + 2])
        beside = {term: max(levels.BESIDE, around.get(term, 0)) for term in near}
        implied = {term_of("move"): levels.SUBJECT} if CHANGE.search(text) else {}
        reach = around | beside | implied | dict.fromkeys(held[place], 1.0)
        statements.append(Statement(message, trust, text, place, held[place], reach, asked))
    return statements


def _question_before(message: BatchMessage, turns: list[list[Statement]]) -> Statement | None:
    """What someone else asked in the turn that this message follows."""
    if not turns or turns[-1][0].message.sender.id == message.sender.id:
        return None
    return next((each for each in reversed(turns[-1]) if each.asks), None)


def _without_greeting(text: str, courtesies: frozenset[str]) -> str:
    """Whoever is addressed at the start of a sentence is not what it is about."""
    greeting = GREETING.match(text)
    return text[greeting.end() :] if greeting and set(words(greeting[0])) <= courtesies else text


def _recurring_names(batch: AnswerBatch) -> list[str]:
    counts = Counter(name for each in batch.messages for name in set(_NAME_IN_A_SENTENCE.findall(each.text)))
    return [name for name, count in counts.items() if count > 1]


def _first_terms(names: list[str]) -> frozenset[str]:
    return frozenset(term_of(word) for name in names for word in words(name)[:1] if word not in STOP_WORDS)
