"""Telling, without a language model, that a batch holds nothing to raise or follow up."""

import re

from steward_agent.triage.candidates import kinds_of
from steward_agent.triage.conversation import Conversation, Turn
from steward_agent.triage.scorer import SURELY_NOTHING, probability, score
from steward_protocol.language.words import STOP_WORDS, word_set, words
from steward_protocol.triage import TriageBatch

_SHARED_WITH_OTHER_LANGUAGES = word_set(
    "a also am an as at do for had has her i in is me no of ok on so to was we will"
)
_ONLY_ENGLISH = (STOP_WORDS | word_set("cheers fyi good great nice noted")) - _SHARED_WITH_OTHER_LANGUAGES


def is_surely_nothing(batch: TriageBatch) -> bool:
    """Never true when the batch has an open item, which any reply might settle, or text that may not be English."""
    if batch.open_items or batch.items_elsewhere:
        return False
    conversation = Conversation(batch)
    return all(_is_nothing(turn, conversation) for turn in conversation.turns if turn.message.pending)


def _is_nothing(turn: Turn, conversation: Conversation) -> bool:
    if turn.message.forwarded or not _is_surely_english(turn.message.text):
        return False
    return all(probability(score(turn, kind, conversation)) < SURELY_NOTHING for kind in kinds_of(turn))


def _is_surely_english(text: str) -> bool:
    """Every paragraph of some length must be, so that an English footer does not speak for the rest."""
    paragraphs = [said for part in re.split(r"\n\s*\n", text) if len(said := words(part)) > 3] or [words(text)]
    has_another_script = any(letter.isalpha() and letter > "\u024f" for letter in text)
    return not has_another_script and all(
        8 * sum(word in _ONLY_ENGLISH for word in said) >= len(said) for said in paragraphs
    )
