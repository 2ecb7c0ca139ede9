"""Recognising a request that is only implied: by a wish, an unmet need, or whose move it is."""

import re

from steward_agent.triage.acts import Force, Task, Ways, first_word, from_the_verb, is_conditional, own_part
from steward_agent.triage.clauses import Clause
from steward_agent.triage.inflection import base_of_gerund, base_of_past
from steward_agent.triage.needs import lowered
from steward_agent.triage.vocabulary import hinting
from steward_agent.triage.vocabulary.verbs import VERBS
from steward_protocol.language.patterns import Phrases


def _wish(clause: Clause) -> Task:
    """As in "It would be good to get the gutters cleared"."""
    found = _unconditional(clause, hinting.WOULD_BE_GOOD_TO)
    task = from_the_verb(clause.text[found.end() :]) if found else ""
    if hinting.A_PLEASURE.match(task):
        return None
    if had := re.match(r"(?i)(?:have|see|receive) ", task):
        return f"provide {task[had.end() :]}", Force.HINTED
    return (task, Force.HINTED) if first_word(task) in VERBS else None


def _thing_welcome(clause: Clause) -> Task:
    """As in "An early reply would be appreciated"."""
    found = _unconditional(clause, hinting.WOULD_BE_WELCOME)
    thing = clause.text[: found.start()].strip() if found else ""
    is_a_thing = thing and len(thing.split()) <= 10 and not hinting.NAMES_NO_THING.match(thing)
    return (f"provide {lowered(thing)}", Force.HINTED) if is_a_thing else None


def _need_of_the_reader(clause: Clause) -> Task:
    """As in "The bank needs two payslips from you", whoever it is that needs it."""
    if (found := _unconditional(clause, hinting.I_NEED)) and not re.search(r" from (?!you)| off\b", clause.text):
        return f"provide{clause.text[found.end() :]}", Force.HINTED
    found = _unconditional(clause, hinting.NEEDS_FROM_YOU)
    if not found or hinting.NEGATION.search(clause.text[: found.end()]):
        return None
    return f"provide {found['thing']}{clause.text[found.end() :]}", Force.PLAIN


def _work_wanted(clause: Clause) -> Task:
    """As in "The hedge needs cutting" or "I'd like the hedge cut"."""
    if found := _unconditional(clause, hinting.NEEDS_DOING):
        verb, thing = base_of_gerund(found["work"]), clause.text[: found.start()].strip()
        if verb in VERBS and not hinting.NEGATION.search(thing):
            verb = "deal with" if verb == "do" else verb
            return f"{verb} {lowered(thing) or 'it'}{clause.text[found.end() :]}", Force.HINTED
        if thing.lower().startswith("the ") and not verb.endswith("thing") and not hinting.NEGATION.search(thing):
            return f"arrange {found['work']} for {lowered(thing)}", Force.HINTED
    if found := _unconditional(clause, hinting.WOULD_LIKE):
        thing = clause.text[found.end() :].strip()
        if any(word.endswith("ed") or base_of_past(word) for word in thing.rstrip(".").split()[2:6]):
            return f"get {thing}", Force.PLAIN
    return None


def _question_passed_on(clause: Clause) -> Task:
    """As in "The tenant is asking when the work starts" or "Remind me where we meet"."""
    found = _unconditional(clause, hinting.PASSES_ON_A_QUESTION)
    return (f"confirm{clause.text[found.end() :]}", Force.HINTED) if found else None


def _readers_lapse(clause: Clause) -> Task:
    """As in "You haven't signed the register" or "I don't have your timesheet"."""
    if found := _unconditional(clause, hinting.YOU_HAVE_NOT):
        done, _, rest = clause.text[found.end() :].strip().partition(" ")
        verb = base_of_past(done)
        return (f"{verb} {rest}", Force.HINTED) if verb and verb not in {"get", "meet"} and rest else None
    found = _unconditional(clause, hinting.LACKS_YOURS)
    return (f"provide {clause.text[found.end() :].strip()}", Force.HINTED) if found else None


def _work_pointed_out(clause: Clause) -> Task:
    """As in "There's a form for you to sign" or "Worth checking the meter"."""
    if found := _unconditional(clause, hinting.WORTH_DOING):
        task = base_of_gerund(clause.text[found.end() :].strip())
        return (task, Force.HINTED) if first_word(task) in VERBS else None
    if found := _unconditional(clause, hinting.THE_READER_WILL):
        task = from_the_verb(clause.text[found.end() :])
        return (task, Force.HINTED) if first_word(task) in VERBS else None
    found = _unconditional(clause, hinting.LEFT_FOR_YOU)
    if not found or hinting.NEGATION.search(clause.text[: found.start()]):
        return None
    verb = first_word(clause.text[found.end() :].strip())
    thing = re.search(r"\b(?:an?|the|some|two|three) (?:\S+ ){1,4}$", clause.text[: found.start()])
    is_work = verb in VERBS - {"keep", "see", "use", "have", "try", "share"}
    return (f"{verb} {thing[0].strip()}", Force.HINTED) if thing and is_work else None


def _readers_move(clause: Clause) -> Task:
    if _unconditional(clause, hinting.SEEKS_LEAVE):
        return "decide on it", Force.HINTED
    if _unconditional(clause, hinting.AWAITS_WORD):
        return "reply about it", Force.HINTED
    return ("deal with it", Force.HINTED) if _unconditional(clause, hinting.YOUR_MOVE) else None


def _unconditional(clause: Clause, pattern: Phrases) -> re.Match[str] | None:
    found = own_part(clause, pattern)
    return found if found and not is_conditional(clause.before + clause.text[: found.start()]) else None


HINTS: Ways = {
    _need_of_the_reader: [hinting.I_NEED, hinting.NEEDS_FROM_YOU],
    _work_wanted: [hinting.NEEDS_DOING, hinting.WOULD_LIKE],
    _wish: [hinting.WOULD_BE_GOOD_TO],
    _thing_welcome: [hinting.WOULD_BE_WELCOME],
    _question_passed_on: [hinting.PASSES_ON_A_QUESTION],
    _readers_lapse: [hinting.YOU_HAVE_NOT, hinting.LACKS_YOURS],
    _work_pointed_out: [hinting.WORTH_DOING, hinting.THE_READER_WILL, hinting.LEFT_FOR_YOU],
    _readers_move: [hinting.SEEKS_LEAVE, hinting.AWAITS_WORD, hinting.YOUR_MOVE],
}
