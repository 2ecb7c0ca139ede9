"""Telling the thing that a question names from another of its kind: the north gate from the south gate."""

from collections.abc import Iterable
from itertools import pairwise

from steward_protocol.language.words import STOP_WORDS, stem, stems, words

_CONTRASTS = [
    set(stems(group))
    for group in (
        "spring summer autumn winter",
        "spring summer fall winter",
        "north south east west",
        "northern southern eastern western",
        "morning afternoon evening",
        "daily weekly monthly quarterly annual",
        "first second third fourth fifth",
        "q1 q2 q3 q4",
        "upper lower",
        "front rear",
        "internal external",
    )
]


class LookAlikes:
    def __init__(self, question: str, passages: Iterable[str]) -> None:
        self._pairs, self._terms, self._passages = _pairs(question), set(stems(question)), list(passages)

    def swaps(self, sentence: str, in_message: set[str]) -> list[tuple[str, str, str]]:
        """Each word of the question that the message lacks, the word that the sentence has instead, and their noun."""
        missing = {noun: word for word, noun in self._pairs if word not in in_message}
        return [
            (missing[noun], other, noun)
            for other, noun in (_pairs(sentence) if missing else ())
            if noun in missing and other not in self._terms and not _is_short_for(missing[noun], other)
        ]

    def are_rivals(self, word: str, other: str, noun: str) -> bool:
        """The two words exclude each other, or some passage speaks of the very thing that the question names."""
        return any({word, other} <= group for group in _CONTRASTS) or any(
            (word, noun) in _pairs(text) for text in self._passages if noun[:3] in text.lower()
        )


def _is_short_for(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)


def _pairs(text: str) -> set[tuple[str, str]]:
    """The stems of each two words that stand together, if neither is a stop word."""
    return {(stem(one), stem(other)) for one, other in pairwise(words(text)) if not {one, other} & STOP_WORDS}
