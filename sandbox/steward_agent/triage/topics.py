"""What a text is about, as the stems of its telling words, and which stated priority that matches."""

from collections.abc import Sequence
from functools import lru_cache

from steward_agent.triage.inflection import base_of_gerund, base_of_past
from steward_agent.triage.vocabulary.verbs import EMPTY_WORDS, VERBS
from steward_protocol.language.words import STOP_WORDS, stem, words
from steward_protocol.triage import StatedPriority

_DETERMINERS = {"a", "an", "the", "my", "our", "your"}
_EMPTY_STEMS = frozenset(map(stem, EMPTY_WORDS))


@lru_cache(maxsize=512)
def topic(text: str) -> frozenset[str]:
    return frozenset(stem(word) for word in words(text) if word not in STOP_WORDS) - _EMPTY_STEMS


@lru_cache(maxsize=512)
def things(text: str) -> frozenset[str]:
    """The topic without its verbs, which any task might share. "Quote" is a noun in "the (signed) quote"."""
    said = words(text)
    nouns = (
        word
        for earlier, before, word in zip(["", "", *said], ["", *said], said, strict=False)
        if before in _DETERMINERS or (earlier in _DETERMINERS and word in VERBS) or not _is_a_verb(word)
    )
    return topic(text).intersection(map(stem, nouns))


def _is_a_verb(word: str) -> bool:
    return base_of_gerund(word) in VERBS or base_of_past(word) is not None


def matching_priority(texts: Sequence[str], priorities: Sequence[StatedPriority]) -> int | None:
    """The priority that best fits the first of `texts` to fit any."""
    for text in texts if priorities else ():
        said = topic(text)
        fits = [(fit, -priority.id) for priority in priorities if (fit := _fit(priority.text, said))]
        if fits:
            return -max(fits)[1]
    return None


def _fit(priority: str, said: frozenset[str]) -> float:
    """Two shared words make a link. One does when it is all that the priority names, or its only proper name."""
    wanted = things(priority) or topic(priority)
    shared = topic(priority) & said
    proper = topic(" ".join(word for word in priority.split()[1:] if word[0].isupper()))
    is_linked = (len(shared) >= 2 and shared & wanted) or (wanted and wanted <= said) or (proper and proper <= said)
    return len(shared) + len(shared) / len(topic(priority)) if is_linked else 0
