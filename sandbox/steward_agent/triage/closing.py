"""Which open matters a message settles."""

from collections.abc import Callable, Sequence
from datetime import timedelta

from steward_agent.triage import replies
from steward_agent.triage.audience import speaks_to_another
from steward_agent.triage.chasing import nudge
from steward_agent.triage.clauses import Sentence
from steward_agent.triage.conversation import Turn
from steward_agent.triage.inflection import base_of_past
from steward_agent.triage.matters import Matter
from steward_agent.triage.topics import things, topic
from steward_protocol.language.words import words

SAME_DAY = timedelta(hours=24)
LATE_REPLY = timedelta(days=4)
"""The next thing that someone says in a direct message is still a reply after a night or a weekend."""


def closures(turn: Turn, matters: Sequence[Matter], previous: Turn | None) -> list[tuple[Matter, Sentence]]:
    """Each matter that the message closes, with the sentence that shows it. `previous` is the message just before."""
    candidates = [matter for matter in matters if matter.admits("close", turn)]
    if turn.message.bulk or not candidates:
        return []
    said = topic(" ".join(sentence.text for sentence in turn.sentences))
    named = [matter for matter in candidates if _is_named(matter, said, turn)]
    at_hand = [matter for matter in candidates if matter in named or _is_at_hand(matter, turn, previous)]
    closed = []
    for matter in at_hand:
        rivals = [other for other in named if other.is_owed_by(turn.sender) == matter.is_owed_by(turn.sender)]
        is_meant = matter in named or not rivals
        if sentence := _settling(matter, turn, is_meant=is_meant, is_reply=_is_at_hand(matter, turn, previous)):
            closed.append((matter, sentence))
    return closed


def _is_named(matter: Matter, said: frozenset[str], turn: Turn) -> bool:
    """Close by, or for work within a day, one word points to a matter. From afar it takes two, or word of delivery."""
    shared = len(matter.things & said)
    if turn.follows(matter.raiser.message):
        return shared > 0
    if turn.message.at - matter.raiser.message.at <= SAME_DAY and not matter.wants_only_words:
        return shared > 0 or matter.verb in map(base_of_past, words(turn.message.text))
    return shared >= 2 or (shared == 1 and len(matter.things) <= 2 and _repeats_the_verb(matter, turn))


def _repeats_the_verb(matter: Matter, turn: Turn) -> bool:
    reported = {base_of_past(word) for word in words(turn.message.text)}
    return matter.verb in reported or any(map(replies.hands_over, turn.sentences))


def _is_at_hand(matter: Matter, turn: Turn, previous: Turn | None) -> bool:
    raiser = matter.raiser.message
    if turn.follows(raiser):
        return True
    if previous and _was_just_chased(matter, turn, previous):
        return True
    if previous is None or turn.message.venue != "dm" or turn.message.at - previous.message.at > LATE_REPLY:
        return False
    had_put_it_off = previous.sender == turn.sender and replies.has_more_to_do(previous)
    may_be_about_it = had_put_it_off or not matter.wants_only_words or not things(turn.message.text)
    return previous.message.ref == raiser.ref or (previous.follows(raiser) and may_be_about_it)


def _was_just_chased(matter: Matter, turn: Turn, previous: Turn) -> bool:
    recent = [previous] if turn.message.venue == "dm" else []
    return any(matter.is_owed_to(each.sender) and nudge(each, [matter]) for each in (*recent, *turn.exchange))


def _settling(matter: Matter, turn: Turn, *, is_meant: bool, is_reply: bool) -> Sentence | None:
    def first(test: Callable[[Sentence], bool]) -> Sentence | None:
        return next((each for each in turn.sentences if test(each) and turn.can_cite(each)), None)

    if matter.is_owed_to(turn.sender):
        return first(lambda each: replies.calls_off(each) or replies.confirms_receipt(each)) if is_meant else None
    if not matter.is_owed_by(turn.sender):
        return None
    if matter.wants_only_words and not speaks_to_another(turn, matter.raiser.sender):
        is_responsive = is_reply or len(matter.things & topic(turn.message.text)) >= 2
        if is_responsive and (answer := replies.answer_in(turn)) and turn.can_cite(answer):
            return answer
    if not is_meant or _is_still_to_come(matter, turn):
        return None
    if matter.anchor.kind != "promise" and (refusal := first(replies.declines)):
        return refusal
    strictly = replies.has_more_to_do(turn)
    return first(
        lambda each: replies.delivers(each, matter.task, strictly=strictly) and not _is_other_news(each, matter, turn)
    )


def _is_still_to_come(matter: Matter, turn: Turn) -> bool:
    """As in "Found the error. I'll send the report tomorrow"."""
    return any(
        act.words.startswith(f"{matter.verb} ") and things(act.words) <= matter.things | turn.roll.known
        for act in turn.promises
    ) or any(
        replies.is_unfinished(sentence) and (not things(sentence.text) or things(sentence.text) & matter.things)
        for sentence in turn.sentences
    )


def _is_other_news(sentence: Sentence, matter: Matter, turn: Turn) -> bool:
    """In chat, a report that names other things and none of this matter's is other news."""
    named = things(sentence.point) - turn.roll.known
    shares = matter.things & topic(turn.message.text) or topic(matter.task) & topic(sentence.text)
    is_enough = len(named) >= (2 if turn.follows(matter.raiser.message) else 1)
    return turn.message.venue != "mail" and is_enough and not shares and not replies.hands_over(sentence)
