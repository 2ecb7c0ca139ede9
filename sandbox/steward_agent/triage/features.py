"""What the scorer sees of a candidate.

A feature's name is the plain words that the owner is shown, then any detail after a colon. Words count only if the
weights list them, so that nothing is learned from a name.
"""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from steward_agent.triage.acts import Act, Force, first_word
from steward_agent.triage.audience import audience_of, listener, puts_work_in_the_owners_name, speaks_of
from steward_agent.triage.clauses import QUESTION_MARK
from steward_agent.triage.conversation import Conversation, Turn
from steward_agent.triage.deadlines import names_a_time, sets_a_deadline
from steward_agent.triage.names import names_of
from steward_agent.triage.notices import word_of_the_end
from steward_agent.triage.short_names import is_a_role
from steward_agent.triage.topics import things
from steward_agent.triage.vocabulary import cues
from steward_agent.triage.vocabulary.asking import (
    ASKS_IN_ANOTHER_LANGUAGE,
    AWAY,
    CONDITION,
    SALES_TALK,
)
from steward_agent.triage.vocabulary.hinting import WANTS_NOTHING
from steward_agent.triage.vocabulary.setting import (
    FRIENDLY_WORDS,
    STANDING_NOTICE,
    WANTS_TO_TALK,
    WORK_WORDS,
)
from steward_agent.triage.vocabulary.verbs import VERBS
from steward_protocol.language.patterns import Cued
from steward_protocol.language.words import words
from steward_protocol.messages import BatchMessage
from steward_protocol.triage import Kind

Features = dict[str, float]

WORDING, OTHER_WORDS, SUBJECT = "its wording", "the rest of the message", "the subject"
_LONGEST_NAME_LINE = 60
_LINK = re.compile(r"https?://|www\.")
_ADDRESS = re.compile(r"@(?<=\w@)\w")
_PHONE_NUMBER = re.compile(r"\d\d\d[ -]\d{4}")
_OF_ASKING = Cued({(name, pattern): [pattern] for name, pattern in cues.OF_ASKING.items()})
_OF_PROMISING = Cued({(name, pattern): [pattern] for name, pattern in cues.OF_PROMISING.items()})
_FORMS = {
    ("request", Force.EXPLICIT): "an explicit request",
    ("request", Force.PLAIN): "a plain request",
    ("request", Force.HINTED): "an implied request",
    ("request", Force.UNWORDED): "no clear request",
    ("question", Force.PLAIN): "a direct question",
    ("question", Force.HINTED): "a loose question",
    ("question", Force.UNWORDED): "an idle question",
    ("promise", Force.EXPLICIT): "a promise with a time",
    ("promise", Force.PLAIN): "a plain promise",
    ("promise", Force.UNWORDED): "no clear promise",
}


def of_message(turn: Turn, kind: Kind, conversation: Conversation, vocabulary: Collection[str]) -> Features:
    """What all of a message's candidates share."""
    message = turn.message
    facts = [*_sender(turn, conversation), *_delivery(message)] if kind == "ask" else _own(message, kind)
    found = dict.fromkeys([*facts, *_shape(turn, kind)], 1.0)
    if kind != "promise":
        found |= _bag(OTHER_WORDS, [word for word in words(message.text) if word in vocabulary])
        subject = words(message.subject[:300]) if message.venue == "mail" else []
        found |= _bag(SUBJECT, [word for word in subject if word in vocabulary])
    return found


def of_sentence(act: Act, turn: Turn, kind: Kind, conversation: Conversation, vocabulary: Collection[str]) -> Features:
    facts = [*_manner(act, turn), *_classes(act.sentence.point, kind)]
    if kind == "promise":
        facts += ["only agrees to what was said"] if _only_agrees(act, turn) else []
        facts = [f"{fact}:promise" for fact in facts]
    elif kind == "ask":
        facts += _meant_for(act, turn, conversation)
    elif not listener(act, turn, conversation).party:
        facts.append("said to nobody in particular")
    said = [_token(word, vocabulary) for word in act.sentence.words[:60]]
    opening = [_token(word, vocabulary) for word in words(act.sentence.point)[:2]]
    terms = [*said, *map(" ".join, pairwise([*said, "$"])), *(f"^{' '.join(opening[:size])}" for size in (1, 2))]
    if act.force and act.form != "question":
        terms.append(f"to do {_token(first_word(act.words), vocabulary)}")
    prefix = f"{WORDING}:promise" if kind == "promise" else WORDING
    return dict.fromkeys(facts, 1.0) | _bag(prefix, terms)


def _classes(point: str, kind: Kind) -> list[str]:
    classes = _OF_PROMISING if kind == "promise" else _OF_ASKING
    return [name for name, pattern in classes.worth_trying(point) if pattern.regex.search(point)]


def _manner(act: Act, turn: Turn) -> Iterator[str]:
    text = act.sentence.text
    yield _FORMS[act.form, act.force]
    if act.force:
        yield _FORMS[act.form, act.force] + (":in mail" if turn.message.venue == "mail" else ":in chat")
        yield from ["names what it is about"] if things(act.words.partition(" ")[2]) else []
    elif first_word(act.sentence.point) in VERBS:
        yield "opens with a verb"
    place = turn.places.get(act.sentence)
    yield f"its place in the message:{'subject' if place is None else bisect_left((0, 1, 3, 7, 15), place)}"
    if place is not None and _is_below_the_name(act, turn):
        yield "below the sender's name"
    said = act.sentence.words
    yield f"the sentence's length:{bisect_left((2, 5, 12, 30), len(said))}"
    holds = {
        "wants to talk": WANTS_TO_TALK.search(text),
        "about work": not WORK_WORDS.isdisjoint(said),
        "friendly talk:in the sentence": not FRIENDLY_WORDS.isdisjoint(said),
        "reads like a footer or banner": _is_in_a_notice(act, turn),
        "a question mark": QUESTION_MARK.search(text),
        "followed by thanks": _is_thanked_for(act, turn),
        "an exclamation mark": "!" in text,
        "a deadline": sets_a_deadline(text),
        "a day or time": names_a_time(text),
        "a condition": CONDITION.search(text),
        "a link or address": _LINK.search(text) or _ADDRESS.search(text) or _PHONE_NUMBER.search(text),
        "a request in another language": ASKS_IN_ANOTHER_LANGUAGE.search(text),
    }
    yield from (name for name, is_so in holds.items() if is_so)


def _only_agrees(act: Act, turn: Turn) -> bool:
    """A promise that names nothing beyond the other person's last message."""
    heard = [each.message.text for each in turn.exchange[-1:] if not each.sender.is_owner]
    return bool(heard and act.force) and things(act.words.partition(" ")[2]) <= things(heard[0][:1000])


def _is_thanked_for(act: Act, turn: Turn) -> bool:
    after = turn.places.get(act.sentence, -1) + 1
    return any(cues.THANKS_IN_ADVANCE.match(each.text) for each in turn.sentences[after : after + 2])


def _is_in_a_notice(act: Act, turn: Turn) -> bool:
    """Its paragraph has a notice's language. If that is the whole message, one such phrase may be chance."""
    paragraphs = turn.paragraphs
    own = next((each for each in paragraphs if act.sentence.quote in each), "")
    return len(STANDING_NOTICE.findall(own)) >= (1 if len(paragraphs) > 1 else 2)


def _is_below_the_name(act: Act, turn: Turn) -> bool:
    """What follows a line with only the writer's name is a footer, unless it is a postscript."""
    above = turn.message.text.partition(act.sentence.quote)[0]
    own = names_of(turn.sender)
    naming = [line for line in above.splitlines()[1:] if len(line) < _LONGEST_NAME_LINE]
    is_signed = any(_is_only(own, line) for line in naming)
    return is_signed and not re.search(r"(?im)^p\.? ?s\b", above + act.sentence.quote)


@lru_cache(maxsize=128)  # It is asked again for each sentence below the line.
def _is_only(names: frozenset[str], line: str) -> bool:
    return bool(said := words(line)) and names.issuperset(said)


@lru_cache(maxsize=1)  # It is asked again for each sentence of a message.
def _holds_any(names: frozenset[str], opening: str) -> bool:
    return not names.isdisjoint(words(opening))


def _meant_for(act: Act, turn: Turn, conversation: Conversation) -> Iterator[str]:
    audience = audience_of(act, turn, conversation)
    yield audience
    yield f"{audience}:{turn.message.venue} {turn.message.addressing}"
    yield f"{audience}:{'worded' if act.force else 'unworded'} in {'mail' if turn.message.venue == 'mail' else 'chat'}"
    if turn.message.automatic or (turn.message.bulk and not turn.message.acquaintance.colleague):
        yield f"{audience}:in bulk"
        yield f"{_FORMS[act.form, act.force]}:in bulk"
    own = names_of(conversation.owner)
    if audience != "calls you by name" and speaks_of(conversation.owner, turn.message.text[:1500]):
        yield "speaks of you, not to you"
    elif audience != "calls someone else by name" and _holds_any(own, turn.message.text[:400]):
        yield "the message names you"
    if audience == "calls someone else by name" and own.isdisjoint(words(turn.message.text[:80] + act.sentence.text)):
        yield f"{audience}:and not you"
    if not own.isdisjoint(act.sentence.words):
        yield "your name is in it"
    if audience == "puts work in your name" and not act.force:
        yield f"{audience}:and asks nothing else"


def _sender(turn: Turn, conversation: Conversation) -> Iterator[str]:
    message, known = turn.message, turn.message.acquaintance
    holds = {
        "from a colleague": known.colleague,
        "from someone you write to": known.written_to,
        "from a stranger": not (known.colleague or known.written_to),
        "reads like a sales pitch": not (known.colleague or known.written_to) and _is_a_pitch(turn),
        "a stranger writing again": not (known.colleague or known.written_to) and _repeats_themselves(turn),
        "bulk mail": message.bulk and not message.automatic and not known.colleague,
        "sent by a program": message.automatic,
        "reports that it is over": word_of_the_end(turn),
        "from a shared address": is_a_role(message.sender),
        "you wrote in this thread": any(earlier.sender.is_owner for earlier in turn.exchange),
        "puts work in your name:subject": puts_work_in_the_owners_name(message.subject[:300], conversation.owner),
    }
    yield from (name for name, is_so in holds.items() if is_so)


def _is_a_pitch(turn: Turn) -> bool:
    return any(SALES_TALK.search(each.message.text) for each in (turn, *turn.exchange) if each.sender == turn.sender)


def _repeats_themselves(turn: Turn) -> bool:
    is_a_mail_thread = turn.message.venue == "mail" and bool(turn.exchange)
    return is_a_mail_thread and all(earlier.sender == turn.sender for earlier in turn.exchange)


def _delivery(message: BatchMessage) -> Iterator[str]:
    if message.venue != "mail":
        return
    if message.copied or message.addressing == "mentioned":
        yield "you are only copied"
    elif message.addressing == "broadcast":
        yield "sent to a list or a crowd"
    else:
        yield "sent to you alone" if message.recipients <= 1 else "sent to you and others"
    if message.recipients > 3:
        yield f"many recipients:{bisect_left((8, 25), message.recipients)}"


def _own(message: BatchMessage, kind: Kind) -> list[str]:
    return [f"your own message:{kind}", f"your own message:{kind} in {message.venue}"]


def _shape(turn: Turn, kind: Kind) -> Iterator[str]:
    message = turn.message
    if any(earlier.askings and earlier.sender.is_owner != turn.sender.is_owner for earlier in turn.exchange[-1:]):
        yield f"replies to a request:{kind}"
    said = set(words(f"{message.subject[:300]} {message.text[:1000]}"))
    if friendly := len(said & FRIENDLY_WORDS) + message.text[:1000].count("!") // 2:
        yield from (f"friendly talk:{count}" for count in range(min(friendly, 3)))
    if WORK_WORDS.isdisjoint(said):
        yield f"nothing about work:{message.venue == 'mail'}"
    if kind == "promise":
        return
    yield from (
        f"the message's length:over {count} sentences" for count in (2, 4, 8, 16) if len(turn.sentences) > count
    )
    yield f"the message's length:{bisect_left((80, 250, 700, 1500, 3000), len(message.text))}"
    holds = {
        f"links in the message:{len(_LINK.findall(message.text)) > 2}": _LINK.search(message.text),
        "forwards something": message.forwarded,
        "has an attachment": message.attachments,
        "a deadline in the message": any(sets_a_deadline(sentence.text) for sentence in turn.sentences[:12]),
        "reads like an away message": AWAY.search(message.text[:300]),
        "says that nothing is needed": WANTS_NOTHING.search(message.text),
        "reads like an announcement": cues.AN_ANNOUNCEMENT.search(f"{message.subject[:300]} {message.text[:600]}"),
        "written impersonally": message.venue == "mail" and len(said) > 30 and said.isdisjoint(cues.FIRST_PERSON),
        "no clear request:anywhere in the message": not turn.askings,
    }
    yield from (name for name, is_so in holds.items() if is_so)


def _token(word: str, vocabulary: Collection[str]) -> str:
    return word if word in vocabulary else "0" if word[:1].isdigit() else "_"


def _bag(name: str, terms: Iterable[str]) -> Features:
    """Scaled so that a long text weighs no more than a short one."""
    distinct = dict.fromkeys(terms)
    return dict.fromkeys([f"{name}:{term}" for term in distinct], (len(distinct) + 4) ** -0.5)
