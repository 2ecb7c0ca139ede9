"""Telling when a message presses for, or repeats, something that is already open."""

import re
from collections.abc import Sequence

from steward_agent.triage.acts import Act, first_word
from steward_agent.triage.audience import Listener
from steward_agent.triage.clauses import Sentence
from steward_agent.triage.conversation import Turn
from steward_agent.triage.deadlines import sets_a_deadline
from steward_agent.triage.matters import Matter
from steward_agent.triage.topics import things
from steward_agent.triage.vocabulary.asking import CHASING

Heard = Sequence[tuple[Act, Listener]]
"""A message's acts of one kind that concern the owner, each with the other party."""
_ASKS_ABOUT_THE_SAME = re.compile(
    r"(?i)(?:any|what|where)\b.{0,40} (?:on|about|with) (?:this|that|it)(?: one| yet)?\W*$"
)


def chases(turn: Turn, heard: Heard, matters: Sequence[Matter]) -> dict[Matter, Sentence]:
    """Each of `matters` that the message presses for or says again, with the first sentence to do so."""
    chased: dict[Matter, Sentence] = {}
    for act, other in heard:
        if matter := _repeated_by(act, other, turn, matters):
            chased.setdefault(matter, act.sentence)
    if not chased and (nudged := nudge(turn, [each for each in matters if each.anchor.kind != "promise"])):
        return dict([nudged])
    return chased


def is_new_business(act: Act, other: Listener, turn: Turn, matters: Sequence[Matter]) -> bool:
    """Whether a chaser also asks for something else."""
    is_specific = bool(things(act.words)) and act.sentence not in turn.nudges
    return is_specific and _repeated_by(act, other, turn, matters) is None


def _repeated_by(act: Act, other: Listener, turn: Turn, matters: Sequence[Matter]) -> Matter | None:
    named = _named(act.words, turn)
    presses = act.form != "promise" and bool(turn.nudges)
    newest_first = [matter for matter in reversed(matters) if _is_with(matter, other)]
    for matter in sorted(newest_first, key=lambda matter: -len(matter.things & named)):
        shared = matter.things & named
        is_close = turn.follows(matter.raiser.message)
        same_verb = first_word(act.words) == matter.verb
        if named and shared == named and (is_close or same_verb or presses):
            return matter
        if shared and (presses or (same_verb and 2 * len(shared) > len(named | matter.things))):
            return matter
        if not named and (presses or (is_close and (same_verb or sets_a_deadline(act.words)))):
            return matter
        if is_close and len(named - matter.things) <= 1 and _ASKS_ABOUT_THE_SAME.match(act.words):
            return matter
        if presses and turn.message.venue == "mail" and act.sentence in turn.nudges:
            return matter
    return None


def nudge(turn: Turn, matters: Sequence[Matter]) -> tuple[Matter, Sentence] | None:
    """A chaser that asks nothing outright, such as "Bumping this"."""
    for sentence in turn.nudges if matters else ():
        named = _named(sentence.text, turn)
        for matter in reversed(matters):
            if not named or named & matter.things or turn.message.venue == "mail":
                return matter, sentence
    return None


def _is_with(matter: Matter, other: Listener) -> bool:
    return other.party is None or matter.counterparty in {None, other.party.id}


def _named(text: str, turn: Turn) -> frozenset[str]:
    return things(CHASING.sub("", text)) - turn.roll.known
