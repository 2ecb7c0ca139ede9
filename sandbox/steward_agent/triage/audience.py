"""Who is really being addressed."""

import re
from dataclasses import dataclass
from functools import lru_cache

from steward_agent.triage.acts import Act
from steward_agent.triage.conversation import Conversation, Turn
from steward_agent.triage.names import answers_to, greeted, names_of
from steward_agent.triage.vocabulary.asking import NAMES_THE_READER_FOR_WORK, TO_ANYONE, TO_EVERYONE, TO_THE_OTHERS
from steward_agent.triage.vocabulary.openings import EVERYONE
from steward_protocol.language.patterns import Phrases
from steward_protocol.language.words import words
from steward_protocol.messages import Party

FOR_ANOTHER = frozenset({"calls someone else by name", "replies to someone else"})


@dataclass(frozen=True)
class Listener:
    """Whom the owner spoke to. With neither a party nor a name, it was the whole room."""

    party: Party | None = None
    name: str = ""


def audience_of(act: Act, turn: Turn, conversation: Conversation) -> str:
    """Whom a sentence of someone else's seems to be for, in words that the owner is shown."""
    message, owner = turn.message, conversation.owner
    if puts_work_in_the_owners_name(act.sentence.text, owner):
        return "puts work in your name"
    if message.venue == "dm":
        return "in a direct message"
    names = act.names or (greeted(message.text) if message.venue == "mail" else [])
    is_named = any(_is_the_owners(name, turn, conversation) for name in names)
    if is_named or _asks_for_the_owner_by_name(act, owner) or _is_mentioned_by_handle(turn, owner):
        return "calls you by name"
    is_the_only_reader = message.venue == "mail" and message.addressing == "direct" and message.recipients == 1
    opens_to_others = TO_THE_OTHERS.search(act.sentence.text) and set(names).isdisjoint(words(act.sentence.text))
    if names and not is_the_only_reader and not (message.venue == "mail" and opens_to_others):
        return "calls someone else by name"
    if TO_ANYONE.search(act.sentence.point[:25]):
        return "asks for anyone"
    if TO_EVERYONE.search(act.sentence.text) or not EVERYONE.isdisjoint(act.called):
        return "speaks to everyone"
    if message.venue == "mail":
        return "calls nobody by name"
    if message.addressing == "mentioned" and not _mentions_in_passing(turn, owner):
        return "calls you by name"
    if partner := _partner(turn, act):
        return "replies to you" if partner.is_owner else "replies to someone else"
    return "said to a small group" if message.venue == "group" else "said to a whole channel"


def puts_work_in_the_owners_name(text: str, owner: Party) -> bool:
    """As in "Sam requested your review", or "Ticket 12 assigned to @Robin" when Robin is the owner."""
    return bool(NAMES_THE_READER_FOR_WORK.search(as_said_to(owner, text)))


def as_said_to(party: Party, text: str) -> str:
    """`text` with "you" in place of their name."""
    names = names_of(party)
    return _whole_name(names).sub("you", text) if names else text


@lru_cache(maxsize=8)
def _whole_name(names: frozenset[str]) -> Phrases:
    name = "|".join(map(re.escape, sorted(names)))
    return Phrases(rf"@?\b(?:{name})\b(?:[ .](?:{name})\b)*")


@lru_cache(maxsize=1)  # It is asked again for each sentence of a message.
def speaks_of(party: Party, text: str) -> bool:
    """As in "I checked with Robin" or "Robin is away"."""
    name = "|".join(map(re.escape, sorted(names_of(party))))
    as_object = rf"\b(?:from|with|by|that|per|and|to) (?:{name}) \w"
    as_subject = rf"\b(?:{name})(?:'s| (?:is|has|was|will|and i)\b(?! (?:you|th)))"
    return bool(name and re.search(f"{as_object}|{as_subject}", text, re.IGNORECASE))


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
