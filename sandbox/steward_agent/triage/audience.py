"""Who is really being addressed."""

from dataclasses import dataclass

from steward_agent.triage.acts import Act, Force
from steward_agent.triage.conversation import Conversation, Turn
from steward_agent.triage.deadlines import sets_a_deadline
from steward_agent.triage.names import answers_to, names_of
from steward_agent.triage.vocabulary.asking import DUTY, POLITE_REQUEST, TO_ANYONE, TO_EVERYONE
from steward_protocol.language.words import words
from steward_protocol.messages import Party


@dataclass(frozen=True)
class Listener:
    """Whom the owner spoke to. With neither a party nor a name, it was the whole room."""

    party: Party | None = None
    name: str = ""


def is_put_to_the_owner(act: Act, turn: Turn, conversation: Conversation) -> bool:
    message, owner = turn.message, conversation.owner
    if message.bulk:
        return _bulk_mail_demands_it(act, turn, owner)
    if message.venue == "dm":
        return message.addressing != "broadcast"
    if names := act.names:
        return any(_is_the_owners(name, turn, conversation) for name in names) or _is_mentioned_by_handle(turn, owner)
    if _asks_for_the_owner_by_name(act, owner) or _binds_everyone(act):
        return True
    if message.venue == "mail":
        return message.addressing == "direct" or (message.addressing == "broadcast" and _is_a_notice(act))
    if TO_ANYONE.search(act.sentence.point[:25]):
        return message.addressing == "mentioned" and not _mentions_in_passing(turn, owner)
    if message.addressing == "mentioned" and not _mentions_in_passing(turn, owner):
        return True
    partner = _partner(turn, act)
    if partner is None:
        return message.venue == "group" and not turn.exchange and act.force >= Force.PLAIN
    return partner.is_owner


def listener(act: Act, turn: Turn, conversation: Conversation) -> Listener:
    """Whom a sentence of the owner's addresses."""
    message = turn.message
    addressees = [party for party in message.addressees if party.id in conversation.others]
    if message.venue == "dm":
        return Listener(next(iter([*addressees, *conversation.others.values()]), None))
    names = act.names
    nearby = [*addressees, *(earlier.sender for earlier in reversed(turn.exchange))]
    if party := next((found for name in names if (found := conversation.named(name, nearby))), None):
        return Listener(party)
    if message.venue == "mail":
        return Listener(next(iter(addressees), None))
    if names:
        return Listener(name=names[0].title())
    if act.form != "promise" and (act.called or TO_ANYONE.search(act.sentence.point[:25])):
        return Listener()
    partner = _partner(turn, act)
    return Listener(next(iter(addressees), partner if partner and partner.id in conversation.others else None))


def speaks_to_another(turn: Turn, party: Party) -> bool:
    """Whether a message in a shared place opens by calling someone other than `party`."""
    called = next((sentence.clauses[0].called for sentence in turn.sentences if sentence.clauses), ())
    names = [name for name in called if name in turn.roll.known]
    return turn.message.venue != "dm" and bool(names) and not any(answers_to(party, name) for name in called)


def _is_the_owners(name: str, turn: Turn, conversation: Conversation) -> bool:
    """A short form is the owner's only when it is nobody else's very name."""
    if name in names_of(conversation.owner):
        return True
    return name not in turn.roll.known and answers_to(conversation.owner, name)


def _is_mentioned_by_handle(turn: Turn, owner: Party) -> bool:
    """Slack says that the owner is mentioned, though no word of their name appears."""
    message = turn.message
    is_mentioned = message.venue != "mail" and message.addressing == "mentioned"
    return is_mentioned and names_of(owner).isdisjoint(words(message.text))


def _mentions_in_passing(turn: Turn, owner: Party) -> bool:
    """The owner is spoken of, as in "ask @Sam" or "cc @Sam", and never called."""
    called = (name for sentence in turn.sentences for clause in sentence.clauses for name in clause.called)
    return not any(answers_to(owner, name) for name in called) and not _is_mentioned_by_handle(turn, owner)


def _asks_for_the_owner_by_name(act: Act, owner: Party) -> bool:
    """As in "Could Sam check this?"."""
    opening = words(act.words)[:2]
    return len(opening) == 2 and opening[0] in {"can", "could", "would"} and opening[1] in names_of(owner)


def _binds_everyone(act: Act) -> bool:
    if act.form != "request" or TO_ANYONE.search(act.sentence.point[:25]):
        return False
    return bool(TO_EVERYONE.search(act.sentence.text)) or (bool(act.called) and act.force >= Force.PLAIN)


def _is_a_notice(act: Act) -> bool:
    """A firm request to a whole list, which is more than a call for a volunteer."""
    return act.force == Force.EXPLICIT and not TO_ANYONE.search(act.sentence.point[:25])


def _bulk_mail_demands_it(act: Act, turn: Turn, owner: Party) -> bool:
    """Mailshots are full of orders. Only a duty with a date counts, or a list member's request to the owner by name."""
    if act.form != "request" or act.force != Force.EXPLICIT:
        return False
    if turn.message.parent and POLITE_REQUEST.search(act.sentence.text):
        return any(answers_to(owner, name) for name in act.called)
    is_a_duty = DUTY.search(act.sentence.text) and TO_EVERYONE.search(act.sentence.text)
    return bool(is_a_duty) and any(sets_a_deadline(sentence.text) for sentence in turn.sentences)


def _partner(turn: Turn, act: Act) -> Party | None:
    """Whom an unaddressed remark in a room is for: the last speaker if it says "you", else whoever has the floor."""
    others = [earlier for earlier in turn.exchange if earlier.sender.id != turn.sender.id]
    if not others:
        return None
    opener = turn.exchange[0]
    if opener.sender.id == turn.sender.id or {"you", "your"}.intersection(words(act.sentence.text)):
        return others[-1].sender
    handed_over = any(
        asked.names and not any(answers_to(turn.sender, name) for name in asked.called) for asked in opener.askings
    )
    return others[-1].sender if handed_over else opener.sender
