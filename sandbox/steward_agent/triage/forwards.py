"""What is handed on by "Can you deal with this?" above a forward."""

import re

from steward_agent.triage.clauses import Sentence, read_sentences
from steward_agent.triage.conversation import Turn
from steward_agent.triage.topics import things

_AUTHOR = re.compile(r"From: .*\n\n")
_MOST_SENTENCES = 12
_NAMES_NOTHING = things("the care, the request, the email, the message, the note, the one below")


def handed_on(words: str, turn: Turn) -> list[Sentence]:
    """The forward's first sentences, when the `words` that ask name nothing of their own."""
    forwarded = turn.message.forwarded
    if not forwarded or things(words) - turn.roll.known - _NAMES_NOTHING:
        return []
    author = _AUTHOR.match(forwarded)
    return read_sentences(forwarded[author.end() if author else 0 :], turn.roll)[:_MOST_SENTENCES]
