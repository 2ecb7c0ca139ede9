"""Recognising a request that is put as a need, a wish or a fact, and giving it a verb."""

import re
from itertools import pairwise

from steward_agent.triage.acts import Force, Task, Ways, first_word, is_conditional, own_part
from steward_agent.triage.clauses import Clause
from steward_agent.triage.deadlines import names_a_time, sets_a_deadline
from steward_agent.triage.inflection import base_of_gerund, base_of_past
from steward_agent.triage.vocabulary import needing
from steward_agent.triage.vocabulary.asking import CONDITION
from steward_agent.triage.vocabulary.verbs import VERBS
from steward_protocol.language.patterns import Phrases
from steward_protocol.language.words import words

_CAN_WE_GET = Phrases(r"(?:can|could) (?:i|we) (?:please )?(?:get|have) ")


def _response_wanted(clause: Clause) -> Task:
    """As in "It would help to have your comments on the plan" or "The lease is ready for signature"."""
    found = own_part(clause, needing.A_RESPONSE)
    if not found or is_conditional(clause.before + clause.text[: found.start()]):
        return None
    lead, rest = clause.text[: found.start()], clause.text[found.end() :]
    is_wanted = (
        needing.WANTING.search(lead) or needing.IS_REQUIRED.match(rest.lstrip()) or "for your" in found[0].lower()
    )
    if not is_wanted or needing.NOT_WANTING.search(lead):
        return None
    verb = needing.RESPONSE_VERBS[found["noun"].lower()]
    if about := re.search(r"^(?: \w+){0,2}? (?:on|for|about|of|regarding|to(?= the| my| our)) (.+)", rest):
        return f"{verb} {about[1]}", Force.PLAIN
    if plan := re.match(r" to \w.+", rest):
        return f"{verb} the plan{plan[0]}", Force.PLAIN
    presented = needing.PRESENTS_A_THING.search(lead) or found[0].lower().startswith("for ")
    thing = " ".join(needing.PRESENTING_WORDS.sub("", lead).split()) if presented else ""
    return (f"{verb} {lowered(thing)}", Force.PLAIN) if thing else (f"{verb} it", Force.HINTED)


def _thing_asked_for(clause: Clause) -> Task:
    found = own_part(clause, needing.ASKS_FOR_A_THING)
    if not found or is_conditional(clause.before) or needing.NOT_WANTING.search(clause.text[: found.start()]):
        return None
    return f"provide {clause.text[found.end() :].strip()}", Force.PLAIN


def _thing_to_get_done(clause: Clause) -> Task:
    """As in "Can we get the sign replaced?"."""
    found = _CAN_WE_GET.match(clause.text)
    thing = clause.text[found.end() :] if found else ""
    is_work = any(
        base_of_past(word) and before not in {"a", "an", "the"} for before, word in pairwise(words(thing)[:5])
    )
    return (f"get {thing}", Force.PLAIN) if is_work else None


def _thing_missing(clause: Clause) -> Task:
    """As in "We are still waiting for the invoice", unless it is someone else who has not sent it."""
    found = needing.HAS_NOT_COME.match(clause.text)
    if not found or re.search(r"\bfrom (?!you)", clause.text):
        return None
    thing = re.sub(r" yet\b", "", clause.text[found.end() :].strip())
    is_the_readers = (
        first_word(thing) == "your" or "from you" in thing or (first_word(thing) == "the" and not clause.before)
    )
    return (f"provide {thing}", Force.HINTED) if is_the_readers else None


def _stated_need(clause: Clause) -> Task:
    found = own_part(clause, needing.NEEDS)
    if not found or CONDITION.match(clause.before):
        return None
    lead = clause.text[: found.start()]
    if lead and (is_conditional(lead) or not re.match(r"(?i)(?:i|we)\b", found[0])):
        return None
    thing = clause.text[found.end() :].strip()
    done = next((word for word in thing.split()[1:6] if base_of_past(word)), None)
    if done and (names_a_time(thing) or needing.FROM_THE_READER.search(thing)) and "your" not in thing:
        return f"get {thing}", Force.PLAIN
    if first_word(thing) == "your" and words(thing)[1:2] == ["help"]:
        wanted = re.match(r"your (help (?:with|on) (?:the|a|an|my|our) .+)", thing)
        return wanted[1] if wanted else "help with it", Force.PLAIN
    is_of_the_reader = needing.FROM_THE_READER.search(thing) or sets_a_deadline(thing)
    if is_of_the_reader:
        return f"provide {thing}", Force.PLAIN
    is_paperwork = needing.PAPERWORK.search(" ".join(thing.split()[:4])) and " from " not in thing
    return (f"provide {thing}", Force.HINTED) if is_paperwork else None


def _wanted_back(clause: Clause) -> Task:
    """As in "Corrections back to me by Friday"."""
    found = own_part(clause, needing.WANTED_BACK)
    thing = clause.text[: found.start()].rpartition(" if ")[2].strip() if found else ""
    if not found or not 0 < len(thing.split()) <= 3 or not sets_a_deadline(clause.text) or "'" in thing:
        return None
    return f"provide {lowered(thing)}{clause.text[found.end() :]}", Force.HINTED


def _petition(clause: Clause) -> Task:
    if found := own_part(clause, needing.WRITES_TO_REQUEST):
        return f"decide on{clause.text[found.end() :]}", Force.PLAIN
    return ("comment on it", Force.HINTED) if own_part(clause, needing.WANTS_AN_OPINION) else None


def _work_to_be_done(clause: Clause) -> Task:
    """As in "The forms must be returned by Friday"."""
    found = own_part(clause, needing.MUST_BE)
    if not found or is_conditional(clause.before) or not sets_a_deadline(clause.text):
        return None
    participle, _, rest = clause.text[found.end() :].strip().partition(" ")
    verb = "submit" if participle == "in" else base_of_past(participle)
    thing = clause.text[: found.start()].strip()
    return (f"{verb} {lowered(thing)} {rest}", Force.PLAIN) if verb and thing else None


def _thing_due(clause: Clause) -> Task:
    found = own_part(clause, needing.SOMETHING_IS_DUE)
    if not found or first_word(clause.text) != "your" or clause.text[found.end() :].startswith(" to "):
        return None
    return f"deal with {lowered(clause.text[: found.start()].strip())}", Force.HINTED


def _taken_for_granted(clause: Clause) -> Task:
    """As in "I'm blocked until you merge it" or "Thanks in advance for sending it"."""
    found = needing.COUNTS_ON_THE_READER.search(clause.before + clause.text)
    task = base_of_gerund(found.string[found.end() :].strip()) if found else ""
    return (task, Force.PLAIN) if first_word(task) in VERBS else None


def _wish_to_know(clause: Clause) -> Task:
    found = own_part(clause, needing.WANTS_TO_KNOW)
    if not found or (found[0].lower().startswith("need") and "know" not in found[0]):
        return None
    return f"confirm{clause.text[found.end() :]}".replace("confirm about", "advise on", 1), Force.HINTED


def _decision_awaited(clause: Clause) -> Task:
    return ("decide on it", Force.HINTED) if needing.AWAITS_A_DECISION.search(clause.text) else None


def _bare_nudge(clause: Clause) -> Task:
    """It joins what it chases. When that was never seen, it is the only sign that something is owed."""
    return ("reply about it", Force.HINTED) if not clause.before and needing.A_BARE_NUDGE.match(clause.text) else None


def lowered(text: str) -> str:
    return text if text[1:2].isupper() else text[:1].lower() + text[1:]


INDIRECT_WAYS: Ways = {
    _response_wanted: [needing.A_RESPONSE],
    _thing_to_get_done: [_CAN_WE_GET],
    _thing_asked_for: [needing.ASKS_FOR_A_THING],
    _stated_need: [needing.NEEDS],
    _petition: [needing.WRITES_TO_REQUEST, needing.WANTS_AN_OPINION],
    _wanted_back: [needing.WANTED_BACK],
    _work_to_be_done: [needing.MUST_BE],
    _taken_for_granted: [needing.COUNTS_ON_THE_READER],
    _thing_missing: [needing.HAS_NOT_COME],
    _thing_due: [needing.SOMETHING_IS_DUE],
    _wish_to_know: [needing.WANTS_TO_KNOW],
    _decision_awaited: [needing.AWAITS_A_DECISION],
    _bare_nudge: [needing.A_BARE_NUDGE],
}
