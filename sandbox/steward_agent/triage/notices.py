"""What a tool's notification wants done, and when a later one says that it is."""

from steward_agent.triage.audience import as_said_to
from steward_agent.triage.clauses import Sentence
from steward_agent.triage.conversation import Turn
from steward_agent.triage.gists import cut_to, plain
from steward_agent.triage.topics import topic
from steward_agent.triage.vocabulary import notifying
from steward_agent.triage.vocabulary.asking import AWAY, NAMES_THE_READER_FOR_WORK
from steward_agent.triage.vocabulary.replying import AUTOMATIC_SUBJECT, UNDONE
from steward_agent.triage.vocabulary.wording import REPLY_PREFIX

_OPENING_SENTENCES = 3
_MOST_WORDS = 9


def task_of(turn: Turn, sentence: str) -> str:
    """As in "Sign “Hall lease”", from the subject "Signature requested: Hall lease". Empty if it names no work."""
    subject = _subject(turn)
    said = f"{subject} {sentence}"
    verb = next((verb for verb, wording in notifying.WORK.items() if wording.search(said)), "")
    thing = notifying.AROUND_THE_THING.sub("", subject).strip(' :-"“”')
    return f"{verb} “{cut_to(thing, _MOST_WORDS)}”" if verb and _telling(thing) else ""


def word_of_the_end(turn: Turn) -> Sentence | None:
    """The sentence in which a tool reports something signed, merged, closed, or dealt with by the owner."""
    message = turn.message
    if not message.automatic or AUTOMATIC_SUBJECT.match(message.subject) or AWAY.search(message.text[:300]):
        return None
    opening = [*turn.sentences[:_OPENING_SENTENCES], *turn.subject]
    if any(NAMES_THE_READER_FOR_WORK.search(each.text) for each in opening):
        return None
    for sentence in opening:
        text = as_said_to(turn.owner, sentence.text)
        found = notifying.AN_END.search(text)
        if found and not UNDONE.search(text[: found.start()]) and not sentence.has_question_mark:
            return sentence if turn.can_cite(sentence) else None
    return None


def share_named(notice: Turn, raiser: Turn, quote: str) -> float:
    """How much of what the first notification named a later one names again, from 0 to 1."""
    named = _telling(_subject(raiser))
    named |= _telling(quote) if len(named) < 2 else set()
    shared = named & topic(f"{_subject(notice)} {notice.message.text[:300]}")
    return len(shared) / len(named) if len(shared) >= 2 else 0


def _telling(text: str) -> frozenset[str]:
    return topic(text) - notifying.STOCK_WORDS


def _subject(turn: Turn) -> str:
    return plain(REPLY_PREFIX.sub("", turn.message.subject[:300])) if turn.message.venue == "mail" else ""
