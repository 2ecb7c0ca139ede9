"""Saying what "it" or "them" stands for, when the words just before leave no doubt."""

import re
from itertools import takewhile

from steward_agent.triage.acts import Act
from steward_agent.triage.conversation import Turn
from steward_agent.triage.topics import things
from steward_protocol.language.words import STOP_WORDS, word_set, words

_OBJECT = re.compile(r"(\S+(?: at| into| through| up| with)?) (it|them)(?![\w'])")
_SUBJECT = re.compile(
    r"(?:(?P<determiner>the|my|our|your) )?(?P<nouns>(?:[\w-]+ ){0,3}?[\w-]+)"
    r"(?: (?:is|are|was|were|has|have|needs?|keeps?)(?:n't)?| due| expires?|'s (?:still|not|been))\b",
    re.IGNORECASE,
)
_DETERMINERS = word_set("a an her his my our the their your")


def with_its_object(gist: str, act: Act, turn: Turn) -> str:
    """After "The printer is jammed", turn "fix it" into "fix the printer". A wrong guess is worse than a pronoun."""
    pronoun = _OBJECT.match(gist)
    if not pronoun or pronoun[0].lower() not in act.sentence.text.lower():
        return gist
    statement = _said_before(act, turn)
    subject = _SUBJECT.match(statement)
    if not subject or not _DETERMINERS.isdisjoint(words(statement[subject.end() :])):
        return gist
    nouns = subject["nouns"]
    is_plural = nouns.endswith("s") and not nouns.endswith(("ss", "us", "is"))
    is_a_thing = (subject["determiner"] or is_plural) and STOP_WORDS.isdisjoint(words(nouns))
    if not is_a_thing or is_plural != (pronoun[2] == "them"):
        return gist
    determiner = (subject["determiner"] or "the").lower()
    if determiner in {"my", "your"} and statement not in " ".join(each.text for each in turn.sentences):
        determiner = "the"  # It was another speaker's "my".
    return f"{pronoun[1]} {determiner} {nouns if subject['determiner'] else nouns.lower()}{gist[pronoun.end() :]}"


def _said_before(act: Act, turn: Turn) -> str:
    """The nearest earlier words that name anything: in its sentence, the one before, or the last chat message."""
    lead = act.sentence.point.partition(act.words.partition(" ")[2])[0]
    earlier = [each.point for each in takewhile(lambda each: each is not act.sentence, turn.sentences)]
    if turn.roll.chat and turn.exchange:
        earlier = [*(each.point for each in turn.exchange[-1].sentences), *earlier]
    nearest = next((text for text in (lead, *earlier[-1:]) if things(text) - turn.roll.known), "")
    name, _, rest = nearest.partition(" ")
    return rest if name.lower() in turn.roll.known else nearest
