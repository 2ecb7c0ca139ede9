"""Recognising a request, from "could you" down to a bare order or a stated need."""

import re
from collections.abc import Callable

from steward_agent.language.words import STOP_WORDS, words
from steward_agent.triage.acts import Act, Force, first_word, from_the_verb, is_conditional, is_reported
from steward_agent.triage.clauses import Clause, Sentence
from steward_agent.triage.deadlines import sets_a_deadline
from steward_agent.triage.inflection import base_of_gerund
from steward_agent.triage.vocabulary import asking
from steward_agent.triage.vocabulary.verbs import (
    FINITE_VERBS,
    NOUN_LIKE_VERBS,
    OBJECT_OPENERS,
    PARTICLES,
    PLAIN_VERBS,
    VERBS,
)

_Found = tuple[str, Force] | None

_CONTINUES_ANOTHER_VERB = re.compile(r"'ll\b|'d\b|\b(?:will|would|can|could|should|to|let's|let me|i|we|they)\b", re.I)
_SETS_THE_TIME = re.compile(r"(?:once|when|after|before|as soon as|if)\b[^,]*, (?:just |then )?$", re.I)
_FRESH_START = re.compile(r"(?:[;—–]| -|^[^:]{0,30}:) ?(?:(?:just|so|and|but|also|then) )*$", re.I)


def find_request(sentence: Sentence) -> Act | None:
    """The sentence's first request, trying the plainest ways of asking first."""
    if asking.OFFERS_A_CHOICE.search(sentence.text):
        return None
    for recognise in _WAYS_OF_ASKING:
        for clause in sentence.clauses:
            if (found := recognise(clause)) and _is_a_task(found[0]):
                task, force = found
                is_bare = bool(asking.LET_ME_KNOW.match(task)) and len(words(task)) <= 6
                return Act("request", task, Force.HINTED if is_bare else force, sentence, clause.called)
    return None


def _own_part(clause: Clause, pattern: re.Pattern[str]) -> re.Match[str] | None:
    """A match before any later clause starts, so that it is credited to whoever that clause calls."""
    found = pattern.search(clause.text)
    if not found or re.search(r"[,;:—–] | - |—", clause.text[: found.start()]) or is_reported(clause, found.start()):
        return None
    return found


def _polite_request(clause: Clause) -> _Found:
    found = _own_part(clause, asking.POLITE_REQUEST)
    if not found or re.search(rf"\b(?:{asking.QUESTION_WORD}|\w+n't|not|no)\b", clause.text[: found.start()], re.I):
        return None
    return base_of_gerund(from_the_verb(clause.text[found.end() :])), Force.EXPLICIT


def _please(clause: Clause) -> _Found:
    found = _own_part(clause, asking.PLEASE)
    if not found or is_conditional(clause.before + clause.text[: found.start()]):
        return None
    task = from_the_verb(clause.text[found.end() :])
    verb = first_word(task)
    if verb in VERBS or asking.LET_ME_KNOW.match(task) or (found.start() == 0 and verb and verb not in STOP_WORDS):
        return (task, Force.EXPLICIT) if len(words(task)) > 1 or verb != "do" else None
    if found.start() == 0:
        return _reminder(Clause(task, "", clause.called))
    thing = clause.text[: found.start()].strip()
    return (thing, Force.EXPLICIT) if first_word(thing) in VERBS else None


def _duty(clause: Clause) -> _Found:
    found = _own_part(clause, asking.DUTY)
    if not found or is_conditional(clause.before + clause.text[: found.start()]):
        return None
    task = from_the_verb(clause.text[found.end() :])
    return (task, Force.EXPLICIT) if first_word(task) in VERBS - {"see", "try"} else None


def _assignment(clause: Clause) -> _Found:
    """ "@Sam to book the room", as minutes put it."""
    is_assigned = clause.called and not clause.before and clause.text.startswith("to ")
    return (clause.text[3:], Force.PLAIN) if is_assigned and first_word(clause.text[3:]) in VERBS else None


def _thing_asked_for(clause: Clause) -> _Found:
    if is_conditional(clause.before + clause.text.split(",")[0]):
        return None
    if (found := _own_part(clause, asking.FOR_ATTENTION)) and not re.search(r"'ll |\bwill |[Tt]hank", clause.text):
        thing = re.sub(
            r"(?i)^(?:please )?(?:find |see )?(?:i've |i have |i am |i'm )?", "", clause.text[: found.start()]
        )
        thing = re.sub(
            r"(?i)\b(?:(?:is|are) )?(?:attach\w+|enclos\w+|ready|here's|here|waiting)(?: is| are)? ", "", thing
        )
        return f"{asking.ATTENTION_VERBS[found['noun'].lower()]} {thing.strip() or 'it'}", Force.PLAIN
    found = _own_part(clause, asking.ASKS_FOR_A_THING)
    if not found or re.search(r"(?:n't|not|no longer) $", clause.text[: found.start()]):
        return None
    thing, subject = clause.text[found.end() :].strip(), clause.text[: found.start()].strip()
    if found[0].lower() in {"needs", "requires"} and subject:
        thing = f"{' '.join(thing.split()[:2]).rstrip('.,')} on {subject[0].lower()}{subject[1:]}"
    return _supply(thing), Force.PLAIN


def _stated_need(clause: Clause) -> _Found:
    found = asking.NEEDS.match(clause.text)
    if not found or asking.CONDITION.match(clause.before):
        return None
    thing = clause.text[found.end() :].strip()
    is_of_the_reader = asking.FROM_THE_READER.search(thing) or sets_a_deadline(thing) or "still" in found[0].lower()
    return (_supply(thing), Force.PLAIN) if is_of_the_reader else None


def _thing_due(clause: Clause) -> _Found:
    found = _own_part(clause, asking.SOMETHING_IS_DUE)
    if not found or first_word(clause.text) != "your" or clause.text[found.end() :].startswith(" to "):
        return None
    return f"deal with y{clause.text[1 : found.start()].strip()}", Force.HINTED


def _supply(thing: str) -> str:
    return f"give {thing}" if first_word(thing) == "your" else f"provide {thing}"


def _reminder(clause: Clause) -> _Found:
    found = asking.REMINDER.match(clause.text)
    if not found or not _may_give_an_order(clause):
        return None
    task = base_of_gerund(from_the_verb(clause.text[found.end() :]))
    return (task, Force.PLAIN) if first_word(task) in VERBS else None


def _order(clause: Clause) -> _Found:
    task = from_the_verb(clause.text)
    if asking.LET_ME_KNOW.match(task):
        return None if is_conditional(clause.before) else (task, Force.PLAIN)
    if not _may_give_an_order(clause):
        return None
    if prohibition := re.match(r"(?i)(?:don't|do not) (\w+)", task):
        return (task, Force.HINTED) if prohibition[1].lower() in VERBS | {"let"} else None
    if not _opens_with_an_order(task):
        return None
    return task, Force.HINTED if first_word(task) == "keep" else Force.PLAIN


def _wish_to_know(clause: Clause) -> _Found:
    found = _own_part(clause, asking.WANTS_TO_KNOW)
    if not found or (found[0].lower().startswith("need") and "know" not in found[0]):
        return None
    return f"confirm{clause.text[found.end() :]}".replace("confirm about", "advise on", 1), Force.HINTED


def _decision_awaited(clause: Clause) -> _Found:
    return ("decide on it", Force.HINTED) if asking.AWAITS_A_DECISION.search(clause.text) else None


def _may_give_an_order(clause: Clause) -> bool:
    """A verb after "I'll pack, label and" goes on with the writer's own plan, and one after "if" may never apply."""
    if is_conditional(clause.before):
        return False
    if not clause.before or _FRESH_START.search(clause.before) or _SETS_THE_TIME.match(clause.before):
        return True
    return not clause.before.endswith((" and ", ": ")) and not _CONTINUES_ANOTHER_VERB.search(clause.before)


def _opens_with_an_order(task: str) -> bool:
    verb, *following = [word.strip(".,!?;").lower() for word in task.split(" ")[:5]]
    if not following or (FINITE_VERBS.intersection(following[:3]) and following[0] not in OBJECT_OPENERS | {"sure"}):
        return False
    if verb in PLAIN_VERBS:
        return following[0] not in {"of", "from", "is"} and not following[0].endswith("ed")
    if verb == "have":
        return following[0] in {"someone", "somebody"} or following[:2] == ["a", "look"]
    takes_an_object = following[0] in OBJECT_OPENERS or following[0] in PARTICLES or following[0].startswith("@")
    return verb in NOUN_LIKE_VERBS and takes_an_object and verb not in {"go", "work"}


def _is_a_task(task: str) -> bool:
    if not task[:1].isalpha() or asking.NOT_A_TASK.match(task):
        return False
    told = asking.LET_ME_KNOW.match(task)
    return not told or _needs_an_answer(task[told.end() :].strip())


def _needs_an_answer(what: str) -> bool:
    """ "Let me know if Tuesday works" does; "let me know if you need anything" does not."""
    if not asking.CONDITION.match(what):
        return not re.match(r"(?i)(?:of |about |with )?any|otherwise|how (?:i|we) can", what)
    condition = re.split(r"[,;—–]| - ", what)[0]
    if sets_a_deadline(condition):
        return True
    return bool(asking.A_CHOICE.search(condition)) and not asking.AN_OPEN_DOOR.search(condition)


_WAYS_OF_ASKING: tuple[Callable[[Clause], _Found], ...] = (
    _polite_request,
    _please,
    _duty,
    _assignment,
    _thing_asked_for,
    _reminder,
    _order,
    _stated_need,
    _thing_due,
    _wish_to_know,
    _decision_awaited,
)
