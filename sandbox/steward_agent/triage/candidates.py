"""The sentences that might ask for or promise something. Most do not: the scorer decides."""

from steward_agent.triage.acts import Act, Force, first_word
from steward_agent.triage.audience import FOR_ANOTHER, audience_of
from steward_agent.triage.clauses import QUESTION_MARK, Sentence
from steward_agent.triage.conversation import Conversation, Turn
from steward_agent.triage.questions import find_question
from steward_agent.triage.requests import find_request
from steward_agent.triage.vocabulary.asking import ASKS_IN_ANOTHER_LANGUAGE
from steward_agent.triage.vocabulary.verbs import VERBS
from steward_protocol.language.words import word_set
from steward_protocol.triage import Kind

MOST_CANDIDATES = 30
UNWORDED = "deal with it"
"""The task of a candidate in which no rule finds one."""

_ASKING_WORDS = word_set(
    """action advise anyone appreciate approval asap assigned await awaiting deadline due help hope hoping kindly let
    let's like missing must need needed needs overdue pending please question reminder request requested require
    required requires review rsvp should someone suggest thoughts waiting want wants wonder wondering you you'd you'll
    you're you've your yours"""
)
_PROMISING_WORDS = word_set("can follow going i'd i'll i'm ill let me mine plan shall should we'll will you'll")


def kinds_of(turn: Turn) -> tuple[Kind, ...]:
    return ("waiting", "promise") if turn.sender.is_owner else ("ask",)


def candidates(turn: Turn, kind: Kind, conversation: Conversation) -> list[Act]:
    """Each sentence that a rule can word as a task, has a word or mark of asking or promising, or opens the message.

    In chat, what is said to someone else is left out.
    """
    message = turn.message
    is_between_others = kind == "ask" and message.venue == "dm" and message.addressing == "broadcast"
    is_a_note_to_self = kind == "waiting" and message.venue == "mail" and not message.addressees
    if is_between_others or is_a_note_to_self or (kind != "ask" and message.bulk):
        return []
    worded = {act.sentence: act for act in (turn.promises if kind == "promise" else turn.askings)}
    opening = [sentence for sentence in turn.sentences if sentence.clauses][:2]
    found = [
        worded.get(sentence) or _unworded(sentence, kind)
        for sentence in turn.sentences
        if sentence in worded or (sentence.clauses and (_has_a_cue(sentence, kind) or sentence in opening))
    ]
    if kind != "promise":
        found = [*found[: MOST_CANDIDATES - 1], *filter(None, map(_in_the_subject, turn.subject))]
    if kind == "ask" and message.venue != "mail":
        found = [act for act in found if audience_of(act, turn, conversation) not in FOR_ANOTHER]
    return [act for act in found[:MOST_CANDIDATES] if turn.can_cite(act.sentence)]


def _in_the_subject(subject: Sentence) -> Act | None:
    """A subject such as "Sign the lease" is as often a label as an order, so only a plainer request counts."""
    act = find_request(subject) or find_question(subject, None)
    return act if act and (act.force == Force.EXPLICIT or subject.has_question_mark) else None


def _has_a_cue(sentence: Sentence, kind: Kind) -> bool:
    if kind == "promise":
        return not _PROMISING_WORDS.isdisjoint(sentence.words)
    if not _ASKING_WORDS.isdisjoint(sentence.words) or first_word(sentence.point) in VERBS:
        return True
    is_addressed = "@" in sentence.text or any(clause.follows_a_name for clause in sentence.clauses)
    return is_addressed or bool(QUESTION_MARK.search(sentence.text) or ASKS_IN_ANOTHER_LANGUAGE.search(sentence.text))


def _unworded(sentence: Sentence, kind: Kind) -> Act:
    called = sentence.clauses[-1].called
    if kind == "promise":
        return Act("promise", UNWORDED, Force.UNWORDED, sentence, called)
    if sentence.has_question_mark:
        return Act("question", sentence.point, Force.UNWORDED, sentence, called)
    return Act("request", UNWORDED, Force.UNWORDED, sentence, called)
