"""Recognising a request, from "could you" down to a bare order."""

import re
from itertools import takewhile

from steward_agent.triage.acts import Act, Force, Task, Ways, first_word, from_the_verb, is_conditional, own_part
from steward_agent.triage.clauses import Clause, Sentence
from steward_agent.triage.deadlines import sets_a_deadline
from steward_agent.triage.hints import HINTS
from steward_agent.triage.inflection import base_of_gerund, base_of_past
from steward_agent.triage.needs import INDIRECT_WAYS
from steward_agent.triage.vocabulary import asking
from steward_agent.triage.vocabulary.hinting import NEGATION
from steward_agent.triage.vocabulary.openings import NOT_NAMES
from steward_agent.triage.vocabulary.verbs import (
    AFTER_AN_OBJECT,
    FINITE_VERBS,
    NOUN_LIKE_VERBS,
    OBJECT_OPENERS,
    PARTICLES,
    PLAIN_VERBS,
    VERBS,
)
from steward_agent.triage.vocabulary.wording import REASON
from steward_protocol.language.patterns import Cued, Phrases
from steward_protocol.language.words import STOP_WORDS, word_set, words

_CONTINUES_ANOTHER_VERB = re.compile(r"'ll\b|'d\b|\b(?:will|would|can|could|should|to|let's|let me|i|we|they)\b", re.I)
_SETS_THE_TIME = re.compile(r"(?:once|when|after|before|as soon as|if)\b[^,]*, (?:just |then )?$", re.I)
_STARTS_A_CLAUSE = word_set("and as because but i if it once so that they we what when whether which who you")
_SAYS_IT_IS_ATTACHED = re.compile(
    r"\S+ (?:attached|enclosed|herewith)(?:\W*$|\W | (?:for|as|and|below|here|with|to)\b)", re.I
)
_DESCRIBES_A_NOUN = re.compile(r"out of|all over|that (?:i|we|you) \w+ed|(?:the other|this) \w+ (?:was|is|went)\b")
_ASKS_WHETHER = re.compile(r"(?:do|does|did|has) (?:\w+ ){0,2}", re.I)
"""Before a need or a request, it makes a question of it: "Did Sam ask you to pay?"."""
_LET_ME_HAVE = re.compile(r"^let (me|us) have\b", re.I)
_LET_SOMEONE_KNOW = re.compile(r"(?:let (?:\w+ ){1,3}know|touch base)\b", re.I)
_DO_NOT = re.compile(r"(?:don't|do not) (\w+)", re.I)
_DO_NOT_FORGET = Phrases(r"(?:don't|do not) forget (?=the|your)")
_HAVE_A = {"a look", "a read", "a think", "a word"}
_FRESH_START = re.compile(r"(?:[;—–]| -|^[^:]{0,30}:) ?(?:(?:just|so|and|but|also|then) )*$", re.I)


def find_request(sentence: Sentence) -> Act | None:
    """The sentence's first request, trying the plainest ways of asking first."""
    for recognise in WAYS_OF_ASKING.worth_trying(sentence.point):
        for clause in sentence.clauses:
            if (found := recognise(clause)) and _is_a_task(found[0]):
                if asking.OFFERS_A_CHOICE.search(sentence.text):
                    return None
                task, force = found
                is_bare = (
                    bool(asking.LET_ME_KNOW.match(task)) and len(words(REASON.split(task.split(" and ")[0])[0])) <= 7
                )
                return Act("request", task, Force.HINTED if is_bare else force, sentence, clause.called)
    return None


def _polite_request(clause: Clause) -> Task:
    found = own_part(clause, asking.POLITE_REQUEST)
    if not found or re.search(rf"\b(?:{asking.QUESTION_WORD}|\w+n't|not|no)\b", clause.text[: found.start()], re.I):
        return None
    if _ASKS_WHETHER.fullmatch(clause.text[: found.start()]):
        return None
    task = base_of_gerund(from_the_verb(clause.text[found.end() :]))
    if " if " in found[0] and (base := base_of_past(first_word(task))):
        task = base + task[len(first_word(task)) :]
    return _LET_ME_HAVE.sub(r"send \1", task), Force.EXPLICIT


def _please(clause: Clause) -> Task:
    found = own_part(clause, asking.PLEASE)
    if not found or is_conditional(clause.before + clause.text[: found.start()]):
        return None
    task = _LET_ME_HAVE.sub(r"send \1", from_the_verb(clause.text[found.end() :]))
    verb = first_word(task)
    leads_an_order = found.start() == 0 or first_word(task.partition(" ")[2]) in OBJECT_OPENERS
    if verb in VERBS or _LET_SOMEONE_KNOW.match(task) or (leads_an_order and verb and verb not in STOP_WORDS):
        return (task, Force.EXPLICIT) if len(words(task)) > 1 or verb != "do" else None
    if found.start() == 0:
        return _reminder(Clause(task, "", clause.called))
    thing = clause.text[: found.start()].strip()
    return (thing, Force.EXPLICIT) if first_word(thing) in VERBS else None


def _duty(clause: Clause) -> Task:
    found = own_part(clause, asking.DUTY)
    lead = clause.text[: found.start()] if found else ""
    if not found or is_conditional(clause.before + lead) or NEGATION.search(lead) or _ASKS_WHETHER.fullmatch(lead):
        return None
    task = from_the_verb(clause.text[found.end() :])
    task = task if first_word(found[0]).startswith("you") else re.sub(r"\b(?:their|his or her)\b", "your", task)
    return (task, Force.EXPLICIT) if first_word(task) in VERBS - {"see", "try"} else None


def _assignment(clause: Clause) -> Task:
    """As minutes put it: "Sam to book the room"."""
    is_assigned = clause.follows_a_name and clause.text.startswith("to ")
    return (clause.text[3:], Force.PLAIN) if is_assigned and first_word(clause.text[3:]) in VERBS else None


def _reminder(clause: Clause) -> Task:
    if thing := _DO_NOT_FORGET.match(clause.text):
        return f"remember {clause.text[thing.end() :]}", Force.HINTED
    found = asking.REMINDER.match(clause.text)
    if not found or not _may_give_an_order(clause):
        return None
    task = base_of_gerund(from_the_verb(clause.text[found.end() :]))
    return (task, Force.PLAIN) if first_word(task) in VERBS else None


def _talk(clause: Clause) -> Task:
    """As in "Let's discuss the rota"."""
    found = asking.LETS_TALK.match(clause.text)
    if not found or is_conditional(clause.before):
        return None
    rest = clause.text[found.end() :]
    return f"talk to me{' about' * (first_word(rest.strip()) in OBJECT_OPENERS)}{rest}", Force.PLAIN


def _order(clause: Clause) -> Task:
    task = from_the_verb(clause.text)
    if asking.LET_ME_KNOW.match(task):
        return None if is_conditional(clause.before) else (task, Force.PLAIN)
    if prohibition := _DO_NOT.match(task):
        is_an_order = prohibition[1].lower() in VERBS | {"let"} and _may_give_an_order(clause)
        return (task, Force.HINTED) if is_an_order else None
    if not _opens_with_an_order(task) or (" or " in task and task.endswith("?")) or not _may_give_an_order(clause):
        return None
    return task, Force.HINTED if first_word(task) == "keep" else Force.PLAIN


def _may_give_an_order(clause: Clause) -> bool:
    """A verb after "I'll pack, label and" goes on with the writer's own plan, and one after "if" may never apply."""
    if is_conditional(clause.before):
        return False
    if not clause.before or _FRESH_START.search(clause.before) or _SETS_THE_TIME.match(clause.before):
        return True
    return not clause.before.endswith((" and ", ": ")) and not _CONTINUES_ANOTHER_VERB.search(clause.before)


def _opens_with_an_order(task: str) -> bool:
    verb, *following = [word.strip(".,!?;").lower() for word in task.split(" ", 7)[:7]]
    if following and verb not in VERBS:
        return _can_only_be_a_verb(verb, following)
    if not following:
        return False
    if verb == "have":
        delegates = following[0] == "the" and not VERBS.isdisjoint(following[2:3]) and not task.endswith("?")
        return delegates or following[0] in {"someone", "somebody"} or " ".join(following[:2]) in _HAVE_A
    if verb in {"call", "phone", "ring"} and following[:2] == ["when", "you"]:
        return True
    if verb == "work":
        return following[0] == "out" and not OBJECT_OPENERS.isdisjoint(following[1:2])
    if not (verb in PLAIN_VERBS or verb in NOUN_LIKE_VERBS) or verb in {"go", "try"}:
        return False
    if verb in NOUN_LIKE_VERBS and _DESCRIBES_A_NOUN.match(" ".join(following)):
        return False
    if following[0] in OBJECT_OPENERS | {"sure"} or following[0].startswith("@"):
        return True
    if _has_its_own_verb(following) or _SAYS_IT_IS_ATTACHED.match(task):
        return False
    is_a_noun_by_number = len(following) > 2 and following[1][:1].isdigit() and following[2] == "with"
    return verb in PLAIN_VERBS or following[0] in PARTICLES | {"attached"} or is_a_noun_by_number


def _can_only_be_a_verb(word: str, following: list[str]) -> bool:
    """No list holds every trade's verbs, but an uninflected word before "it" or "them" is one: "Descale it first"."""
    if following[0] not in {"it", "them"} or len(following) < 2 or following[1] not in AFTER_AN_OBJECT:
        return False
    is_inflected = word.endswith(("ed", "ing", "s", "ly", "t", "n", "w")) or base_of_past(word) is not None
    return word.isalpha() and not is_inflected and word not in STOP_WORDS | NOT_NAMES


def _has_its_own_verb(following: list[str]) -> bool:
    """Then the first word was its subject, as in "Deploy succeeded" or "Pay slips are out"."""
    head = list(takewhile(lambda word: word not in _STARTS_A_CLAUSE, following))
    is_past = following[0].endswith("ed") or (following[-1].endswith("ed") and following[-1] in head[:3])
    is_present = following[0].removesuffix("s") in VERBS and following[0].endswith("s") and len(following) > 2
    return (
        (is_past and following[0] != "attached")
        or (is_present and following[1] not in {"to", "by"})
        or bool(FINITE_VERBS.intersection(head) or following[0] in {"of", "from"})
    )


def _is_a_task(task: str) -> bool:
    if not task[:1].isalpha() or asking.NOT_A_TASK.match(task):
        return False
    told = asking.LET_ME_KNOW.match(task)
    return not told or _needs_an_answer(task[told.end() :].strip())


def _needs_an_answer(what: str) -> bool:
    """One is wanted by "let me know if Tuesday works", and none by "let me know if you need anything"."""
    if not asking.CONDITION.match(what):
        return not re.match(r"(?i)(?:of |about |with )?any|otherwise|how (?:i|we) can", what)
    condition = re.split(r"[,;—–]| - ", what)[0]
    if re.match(r"(?i)if you (?:need|want|have|see) any", condition):
        return False
    is_a_choice = asking.A_CHOICE.search(condition) and not asking.AN_OPEN_DOOR.search(condition)
    return bool(is_a_choice) or sets_a_deadline(condition)


_DIRECT_WAYS: Ways = {
    _polite_request: [asking.POLITE_REQUEST],
    _please: [asking.PLEASE],
    _duty: [asking.DUTY],
    _assignment: [],
    _reminder: [_DO_NOT_FORGET, asking.REMINDER],
    _order: [],
    _talk: [asking.LETS_TALK],
}
WAYS_OF_ASKING = Cued(_DIRECT_WAYS | INDIRECT_WAYS | HINTS)
