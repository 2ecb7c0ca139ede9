"""Recognising a commitment by the writer."""

import re
from collections.abc import Iterator

from steward_agent.triage.acts import Act, Force, first_word, from_the_verb, is_conditional, is_reported, own_part
from steward_agent.triage.clauses import Clause, Sentence
from steward_agent.triage.deadlines import names_a_time, sets_a_deadline
from steward_agent.triage.inflection import base_of_gerund
from steward_agent.triage.needs import lowered
from steward_agent.triage.vocabulary import promising
from steward_agent.triage.vocabulary.verbs import FINITE_VERBS, SENDING_VERBS, VERBS
from steward_agent.triage.vocabulary.wording import NEW_THOUGHT
from steward_protocol.language.words import STOP_WORDS, words

_DOUBTS = re.compile(r"\b(?:maybe|perhaps|doubt|not sure|don't (?:think|know)|whether|when|how|what) $", re.I)
_ASKS_WHETHER = re.compile(r"\b(?:see|check|ask|know|confirm|out) if\b", re.I)
_SOON = re.compile(r"\b(?:tomorrow|tonight|later|shortly|separately|next week)\b", re.I)


def find_promise(sentence: Sentence) -> Act | None:
    """The first that has a time, or else the first: "Leave it with me, I'll ring on Monday" is a promise to ring."""
    return max(_promises(sentence), key=lambda act: act.force, default=None)


def _promises(sentence: Sentence) -> Iterator[Act]:
    for clause in sentence.clauses:
        if not (task := _undertaking(clause)):
            continue
        pledge = NEW_THOUGHT.split(re.split(r"[;—–]| - ", task)[0])[0]
        if is_conditional(re.split(r"[;—–]", clause.before)[-1]) or is_conditional(_ASKS_WHETHER.sub("", pledge)):
            continue
        if task[:1].isalpha() and not promising.NOT_A_COMMITMENT.match(task):
            force = Force.EXPLICIT if names_a_time(pledge) else Force.PLAIN
            task = re.sub(r"(?i)^be (?:back )?in touch", "get in touch", task)
            yield Act("promise", base_of_gerund(task.removeprefix("be ")), force, sentence, clause.called)


def _undertaking(clause: Clause) -> str | None:
    """What the clause says that its writer will do."""
    text = clause.text
    if (found := promising.I_WILL.search(text)) and not re.search(r"[,;—–]| - ", text[: found.start()]):
        lead = text[: found.start()]
        if is_conditional(lead) or _DOUBTS.search(lead) or is_reported(clause, found.start()):
            return None
        return _after(found)
    if found := promising.WE_WILL.match(text):
        task = _after(found)
        is_firm = first_word(task) in SENDING_VERBS or (first_word(task) in VERBS and sets_a_deadline(task))
        return task if is_firm else None
    if (found := promising.ELLIPTIC_WILL.match(text)) and not text.endswith("?") and not _has_another_subject(clause):
        return _after(found) if first_word(_after(found)) in VERBS | {"let"} else None
    if (found := promising.I_CAN.match(text)) and not _has_another_subject(clause):
        is_work = first_word(_after(found)) in VERBS - {"come", "do", "make", "meet", "talk", "speak", "join"}
        is_timed = sets_a_deadline(text) or (is_work and names_a_time(text) and not found[0].endswith("could"))
        return _after(found) if is_timed and not text.endswith("?") else None
    if found := promising.YOU_WILL_HAVE.match(text):
        return f"send {_after(found)}" if names_a_time(text) or "owe" in found[0] else None
    if found := promising.TAKES_IT_ON.match(text):
        return f"deal with {found['thing'] or 'it'}".strip()
    if (found := own_part(clause, promising.TO_FOLLOW)) and _is_only_a_thing(thing := text[: found.start()]):
        return f"send {lowered(thing)}{text[found.end() :].lstrip()}"
    return _arranged(text)


def _is_only_a_thing(text: str) -> bool:
    """The "Minutes" of "Minutes to follow", and not the "It is hard" of "It is hard to follow"."""
    said = words(text)
    return 0 < len(said) <= 4 and FINITE_VERBS.isdisjoint(said) and said[0] not in STOP_WORDS - {"a", "the", "my"}


def _arranged(text: str) -> str | None:
    """The present used of the future: "I'm sending it tomorrow"."""
    found = promising.ARRANGED.match(text)
    return _after(found) if found and (_SOON.search(text) or sets_a_deadline(text)) else None


def _after(found: re.Match[str]) -> str:
    return from_the_verb(found.string[found.end() :])


def _has_another_subject(clause: Clause) -> bool:
    """In "Sam has left and will call later", the one who will call is Sam."""
    joined = clause.before.endswith((" and ", " but ", " then "))
    is_the_writer = re.match(r"(?i)(?:i|i'm|i've|we|we're|we've)\b", clause.before) and len(words(clause.before)) <= 25
    return joined and not is_the_writer
