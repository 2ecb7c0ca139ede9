"""Which open matters a message settles."""

from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta
from typing import NamedTuple

from steward_agent.triage import notices, replies
from steward_agent.triage.audience import speaks_to_another
from steward_agent.triage.chasing import nudge
from steward_agent.triage.clauses import Sentence
from steward_agent.triage.conversation import Turn
from steward_agent.triage.inflection import base_of_past
from steward_agent.triage.matters import Matter
from steward_agent.triage.names import answers_to
from steward_agent.triage.topics import things, topic
from steward_protocol.language.words import words

SAME_DAY = timedelta(hours=24)
LATE_REPLY = timedelta(days=4)
"""The next thing that someone says in a direct message is still a reply after a night or a weekend."""
_LONGEST_SIGN_OFF = 4


class Ending(NamedTuple):
    sentence: Sentence
    """The words that show it."""
    sure: bool


def closures(turn: Turn, matters: Sequence[Matter], previous: Turn | None) -> dict[Matter, Ending]:
    """The matters that the message closes, or may close. `previous` is the message just before."""
    candidates = [matter for matter in matters if matter.admits("close", turn)]
    if not candidates or replies.is_mechanical(turn):
        return ended_by_a_tool(turn, candidates)
    said = topic(" ".join([*(sentence.text for sentence in turn.sentences), *replies.documents(turn)]))
    named = [matter for matter in candidates if _is_named(matter, said, turn)]
    endings = {}
    for matter in candidates:
        is_reply = _is_at_hand(matter, turn, previous)
        rivals = [other for other in named if other.is_owed_by(turn.sender) == matter.is_owed_by(turn.sender)]
        is_meant = matter in named or (is_reply and not rivals)
        if (is_meant or is_reply) and (ending := ending_of(matter, turn, is_meant=is_meant, is_reply=is_reply)):
            endings[matter] = ending
        elif not is_reply and (sentence := _later_report(matter, turn, said)):
            endings[matter] = Ending(sentence, sure=False)
    return _with_promises_kept(endings)


def ended_by_a_tool(turn: Turn, matters: Iterable[Matter]) -> dict[Matter, Ending]:
    """The tool that asked says that it is over: surely in the same thread, or if it names all that it named before."""
    asked = [each for each in matters if each.anchor.kind == "ask" and each.is_owed_to(turn.sender)]
    if not asked or not (sentence := notices.word_of_the_end(turn)):
        return {}
    shares = {each: notices.share_named(turn, each.raiser, each.quote) for each in asked}
    if turn.message.parent:
        shares |= {each: 1 for each in asked if turn.message.parent in {each.anchor.ref, each.raiser.message.parent}}
    best = max(*shares.values(), 0.5)
    named = [each for each in asked if shares[each] == best]
    return dict.fromkeys(named, Ending(sentence, sure=best == 1 and len(named) == 1))


def _with_promises_kept(endings: dict[Matter, Ending]) -> dict[Matter, Ending]:
    """A promise that names nothing, such as "Will send it Monday", is kept when the ask that it answered is closed."""
    served = {matter.counterparty for matter, ending in endings.items() if ending.sure and matter.anchor.kind == "ask"}
    kept = [each for each in endings if each.anchor.kind == "promise" and each.counterparty in served]
    return endings | {
        each: endings[each]._replace(sure=True) for each in kept if not things(each.task.partition(" ")[2])
    }


def ending_of(matter: Matter, turn: Turn, *, is_meant: bool, is_reply: bool) -> Ending | None:
    """`is_meant`: it is about this matter rather than another. `is_reply`: it answers the matter's own message."""
    if matter.is_owed_to(turn.sender):
        return _from_the_party_owed(matter, turn, is_meant=is_meant, is_reply=is_reply)
    if not matter.is_owed_by(turn.sender):
        return None
    has_words = bool(turn.message.text.strip())
    if has_words and (sentence := _settling(matter, turn, is_meant=is_meant, is_reply=is_reply)):
        is_hedged = matter.wants_only_words and replies.is_hedged(sentence, turn)
        return Ending(sentence, sure=not is_hedged and _is_between_the_parties(matter, turn))
    if _is_still_to_come(matter, turn):
        return None
    if (replies.documents(turn) or turn.message.forwarded) and (sentence := first_citable(turn)):
        is_the_file = is_meant and replies.documents(turn) and not replies.has_more_to_do(turn)
        return Ending(sentence, sure=bool(is_the_file) and _is_between_the_parties(matter, turn))
    # Most real replies are plain prose, in which no wording says whether the work is done.
    is_prose_enough = turn.message.venue == "mail" or matter.things & topic(turn.message.text)
    is_put_off = turn.promises and not matter.wants_only_words and not is_meant
    if has_words and is_prose_enough and not is_put_off and (sentence := replies.statement_in(turn)):
        is_a_sign_off = sentence is turn.sentences[-1] and len(words(sentence.text)) <= _LONGEST_SIGN_OFF
        return Ending((first_citable(turn) if is_a_sign_off else None) or sentence, sure=False)
    return None


def first_citable(turn: Turn) -> Sentence | None:
    return next(filter(turn.can_cite, turn.sentences), None)


def _from_the_party_owed(matter: Matter, turn: Turn, *, is_meant: bool, is_reply: bool) -> Ending | None:
    """They call it off or say that it came. Their thanks hint that it was settled out of sight, as by phone."""
    for sentence in filter(turn.can_cite, turn.sentences if is_meant else ()):
        if replies.calls_off(sentence) or replies.confirms_receipt(sentence):
            return Ending(sentence, sure=True)
    last = next((each for each in reversed(turn.exchange) if matter.is_owed_by(each.sender)), None)
    is_thanks_for_a_promise = last and last.message.at >= matter.raiser.message.at and replies.has_more_to_do(last)
    is_pointed = is_reply and (is_meant or turn.message.venue == "mail") and not is_thanks_for_a_promise
    thanks = replies.thanks_for_something(turn) if is_pointed and matter.anchor.kind != "promise" else None
    if is_pointed and not thanks and _takes_anothers_answer(matter, turn):
        thanks = first_citable(turn)
    return Ending(thanks, sure=False) if thanks else None


def _takes_anothers_answer(matter: Matter, turn: Turn) -> bool:
    """A third person has replied to a question, and whoever asked it writes back and wants nothing more."""
    if not turn.exchange or matter.anchor.kind != "ask" or not matter.wants_only_words or turn.message.venue != "mail":
        return False
    before = turn.exchange[-1]
    is_anothers = (
        before.sender.id != turn.sender.id and not before.sender.is_owner and not replies.is_mechanical(before)
    )
    return is_anothers and before.message.at > matter.raiser.message.at and not (turn.askings or turn.nudges)


def _is_between_the_parties(matter: Matter, turn: Turn) -> bool:
    """The owner's mail to someone else may only pass the matter on, and another reader may not speak for one named."""
    if matter.anchor.kind == "waiting" and matter.act and matter.act.names and turn.message.venue == "mail":
        return turn.sender.id == matter.counterparty or any(answers_to(turn.sender, name) for name in matter.act.names)
    addressed = {party.id for party in turn.message.addressees}
    is_own_mail = turn.sender.is_owner and turn.message.venue == "mail"
    return not (is_own_mail and addressed and matter.counterparty) or matter.counterparty in addressed


def _later_report(matter: Matter, turn: Turn, said: frozenset[str]) -> Sentence | None:
    """In a direct message, days later, a remark that names the matter may be word that it is done."""
    is_about_it = turn.message.venue == "dm" and matter.is_owed_by(turn.sender) and matter.things & said
    return replies.statement_in(turn) if is_about_it and not replies.has_more_to_do(turn) else None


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

    if matter.wants_only_words and not speaks_to_another(turn, matter.raiser.sender):
        is_responsive = is_reply or len(matter.things & topic(turn.message.text)) >= 2
        if is_responsive and (answer := replies.answer_in(turn)) and turn.can_cite(answer):
            return answer
    if is_reply and matter.invites_a_yes and not replies.has_more_to_do(turn) and (yes := first(replies.agrees)):
        return None if speaks_to_another(turn, matter.raiser.sender) else yes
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
