"""Deliveries, answers and reminders that come under a new subject.

Nothing but words ties such a message to an item, so it must name the matter: by the words of the request, by its
subject, or by quoting it.
"""

import re
from collections.abc import Mapping, Sequence

from steward_agent.triage import replies
from steward_agent.triage.acts import Act, first_word
from steward_agent.triage.chasing import Heard
from steward_agent.triage.clauses import Sentence
from steward_agent.triage.closing import Ending, ended_by_a_tool, ending_of, first_citable
from steward_agent.triage.conversation import Conversation, Turn
from steward_agent.triage.matters import Matter
from steward_agent.triage.occasions import last_useful_day, occasion_of
from steward_agent.triage.topics import things
from steward_agent.triage.vocabulary.asking import CHASING
from steward_agent.triage.vocabulary.wording import EMPTY_SUBJECT_WORDS, REPLY_PREFIX
from steward_protocol.language.words import stem, words
from steward_protocol.messages import BatchMessage
from steward_protocol.triage import ItemElsewhere, TriageBatch

_OPENING_SENTENCES = 4
_EMPTY_STEMS = frozenset(map(stem, EMPTY_SUBJECT_WORDS))
_OF_ANY_WORK = frozenset(map(stem, ["change", "comment", "copy", "document", "draft", "feedback", "version"]))
"""Alone, one of these ties a delivery to nothing."""


def as_matter(item: ItemElsewhere, batch: TriageBatch) -> Matter:
    """The item, read as though its quote were the whole of its message."""
    is_own = item.anchor.kind != "ask"
    message = BatchMessage(
        ref=item.anchor.ref,
        at=item.at,
        venue="mail",
        sender=batch.owner if is_own else item.counterparty,
        addressees=[item.counterparty] if is_own else [],
        subject=item.subject,
        text=item.quote,
        pending=False,
    )
    (raiser,) = Conversation(TriageBatch(owner=batch.owner, messages=[message])).turns
    return Matter(item.anchor, raiser, item.quote, item.counterparty.id, is_new=False)


def closures(turn: Turn, items: Mapping[Matter, ItemElsewhere]) -> dict[Matter, Ending]:
    """The items that the message closes, or may close. Of several that it names, only the best named is sure."""
    if not items or replies.is_mechanical(turn):
        return ended_by_a_tool(turn, (each for each in items if not _names_another_of_its_kind(turn, each.raiser)))
    said = _named_by(turn)
    best = max(len(matter.things & said) for matter in items)
    endings = {}
    for matter, item in items.items():
        shared, shared_subject = matter.things & said, _subject_things(matter.raiser) & said
        is_reply = turn.message.ref in item.quoted_by or _has_the_same_subject(turn, matter.raiser)
        is_named = len(shared) >= 2 and 2 * len(shared) >= len(matter.things) and len(shared) == best
        if _names_another_of_its_kind(turn, matter.raiser):
            continue
        if is_reply or len(shared | shared_subject) >= 2:
            ending = ending_of(matter, turn, is_meant=True, is_reply=is_reply or matter.is_owed_to(turn.sender))
            is_a_delivery = is_named and not matter.is_owed_to(turn.sender) and _hands_something_over(turn)
            if ending:
                is_sure = ending.sure and (turn.message.ref in item.quoted_by or is_a_delivery)
                endings[matter] = Ending(ending.sentence, sure=is_sure)
        elif (shared | shared_subject) - _OF_ANY_WORK and (sentence := _delivery_of_something(matter, turn)):
            endings[matter] = Ending(sentence, sure=False)
    return endings


def passings_on(turn: Turn, matters: Sequence[Matter]) -> dict[Matter, Ending]:
    """Taking a request up with someone else may have settled it. Having it printed has not."""
    if not matters:
        return {}
    is_only_printed = any(first_word(act.words) == "print" for act in turn.askings)
    sentence = first_citable(turn)
    if (
        not sentence
        or is_only_printed
        or replies.is_mechanical(turn)
        or any(map(replies.is_unfinished, turn.sentences))
    ):
        return {}
    addressed = {party.id for party in turn.message.addressees}
    return {matter: Ending(sentence, sure=False) for matter in matters if matter.counterparty not in addressed}


def reminders(turn: Turn, heard: Heard, items: Mapping[Matter, ItemElsewhere]) -> tuple[dict[Matter, Sentence], Heard]:
    """The item that the message asks for again, if any, and what is left of `heard`."""
    for matter in reversed(list(items)):
        if _names_another_of_its_kind(turn, matter.raiser):
            continue
        again = [act for act, _ in heard if _repeats(act, turn, matter)]
        presses = matter.is_owed_to(turn.sender) and turn.nudges and _is_about(turn, matter)
        if again or presses:
            is_a_copy = any(words(act.sentence.quote) == words(matter.quote) for act in again)
            others = [(act, other) for act, other in heard if act not in again and act.sentence not in turn.nudges]
            new = [(act, other) for act, other in others if len(things(act.words) - matter.things) >= 2]
            return {matter: again[0].sentence if again else turn.nudges[0]}, [] if is_a_copy else new
    return {}, heard


def _repeats(act: Act, turn: Turn, matter: Matter) -> bool:
    """The same request under a like subject. "Please review the attached" under another subject is new work."""
    if matter.act and occasion_of(act, turn) != occasion_of(matter.act, matter.raiser):
        return False
    last_day = matter.act and last_useful_day(matter.anchor.kind, matter.act, matter.raiser, None)
    if last_day and last_day < turn.message.at.date() and not turn.nudges:
        return False
    named, subject, earlier = things(act.words) - turn.roll.known, _subject_things(turn), _subject_things(matter.raiser)
    has_a_like_subject = subject <= earlier | matter.things or (bool(earlier) and earlier <= subject)
    if words(act.sentence.quote) == words(matter.quote):
        return has_a_like_subject and bool(subject or len(named) >= 2)
    shared = named & matter.things
    is_the_same_work = first_word(act.words) == matter.verb and 3 * len(shared) >= 2 * len(named | matter.things)
    return len(shared) >= 2 and is_the_same_work and has_a_like_subject


def _is_about(turn: Turn, matter: Matter) -> bool:
    pressed_for = things(CHASING.sub("", " ".join(each.text for each in turn.nudges))) | _subject_things(turn)
    shared = pressed_for & (matter.things | _subject_things(matter.raiser))
    return len(shared) >= 2 or _has_the_same_subject(turn, matter.raiser)


def _delivery_of_something(matter: Matter, turn: Turn) -> Sentence | None:
    is_owed = matter.is_owed_by(turn.sender) and not matter.wants_only_words
    return first_citable(turn) if is_owed and _hands_something_over(turn) else None


def _named_by(turn: Turn) -> frozenset[str]:
    opening = [each.text for each in turn.sentences[:_OPENING_SENTENCES]]
    files = [name.rpartition(".")[0] for name in replies.documents(turn)]
    return (things(" ".join([*opening, *files])) | _subject_things(turn)) - turn.roll.known


def _hands_something_over(turn: Turn) -> bool:
    return bool(replies.documents(turn)) or any(map(replies.hands_over, turn.sentences[:_OPENING_SENTENCES]))


def _subject(turn: Turn) -> str:
    return REPLY_PREFIX.sub("", turn.message.subject[:300]) if turn.message.venue == "mail" else ""


def _subject_things(turn: Turn) -> frozenset[str]:
    return things(_subject(turn)) - _EMPTY_STEMS - turn.roll.known


def _has_the_same_subject(turn: Turn, raiser: Turn) -> bool:
    return bool(_subject_things(turn)) and _subject_things(turn) == _subject_things(raiser)


def _names_another_of_its_kind(turn: Turn, raiser: Turn) -> bool:
    """Invoice 2291 is not invoice 2290, however alike the rest of the words."""
    later, earlier = (
        {word for word in words(f"{_subject(each)} {each.message.text[:300]}") if re.search(r"\d{3}|^q\d$", word)}
        for each in (turn, raiser)
    )
    in_subjects = [set(re.findall(r"\d+", _subject(each))) for each in (turn, raiser)]
    subjects_differ = in_subjects[0] - in_subjects[1] and in_subjects[1] - in_subjects[0]
    return bool(subjects_differ or (later and earlier and later.isdisjoint(earlier)))
