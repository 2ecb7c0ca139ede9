"""Recognising that an offer is taken up, which asks for what was offered."""

from collections.abc import Iterable

from steward_agent.triage.acts import Act, Force, first_word, from_the_verb
from steward_agent.triage.clauses import Sentence
from steward_agent.triage.vocabulary.asking import OFFERS_TO, TAKES_UP_AN_OFFER
from steward_agent.triage.vocabulary.verbs import VERBS


def find_acceptance(reply: Sentence, heard: Iterable[Act]) -> Act | None:
    """As in "Yes please" after "Shall I book the room?". `heard` is what the message before asked."""
    if not TAKES_UP_AN_OFFER.match(reply.text):
        return None
    for act in heard:
        offer = OFFERS_TO.match(act.words)
        task = from_the_verb(act.words[offer.end() :]).rstrip("?") if offer else ""
        if first_word(task) in VERBS and " or " not in task:
            return Act("request", task, Force.EXPLICIT, reply, ())
    return None
