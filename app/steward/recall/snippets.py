"""The line of a passage that shows why it matched."""

import itertools
from collections.abc import Sequence

from steward.recall.query import Term
from steward.recall.words import index_words
from steward_protocol.language.words import stem

WIDTH = 200
_LEAD = 40
_PIECE = 20


def snippet(passage: str, terms: Sequence[Term]) -> str:
    """About WIDTH characters on one line, from where the most terms are."""
    line = " ".join(passage.split())
    if len(line) <= WIDTH:
        return line
    openings = [[f" {_opening(phrase)}" for phrase in term.phrases] for term in terms]

    def terms_from(start: int) -> int:
        window = " " + " ".join(index_words(line[start : start + WIDTH - _LEAD]))
        return sum(any(each in window for each in alternatives) for alternatives in openings)

    counts = {start: terms_from(start) for start in range(0, len(line), _PIECE)}
    richest = max(counts, key=counts.__getitem__)
    equals = list(itertools.takewhile(lambda each: counts[each] == counts[richest], range(richest, len(line), _PIECE)))
    start = min(equals[len(equals) // 2], len(line) - WIDTH) if richest else 0
    if start:
        start = line.rfind(" ", max(start - _PIECE, 0), start) + 1 or start
    stop = start + WIDTH
    if stop + _PIECE >= len(line):
        stop = len(line)
    elif (space := line.rfind(" ", stop - _PIECE, stop)) > 0:
        stop = space
    return f"{'…' if start else ''}{line[start:stop]}{'…' if stop < len(line) else ''}"


def _opening(phrase: str) -> str:
    """What the other forms of a word begin with: "deliver" for "deliveries"."""
    root = stem(phrase) if phrase.isalpha() else phrase
    return root if phrase.startswith(root) and not root.endswith("i") else phrase[: max(3, len(root) - 1)]
