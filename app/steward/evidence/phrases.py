"""Fingerprints of sentences, by which erased text is known again however it was wrapped or quoted.

Each covers a whole sentence and none overlaps another, so they can confirm a guess and cannot be chained into text.
"""

import re
from collections.abc import Collection

from steward.evidence.bounds import fingerprint

SHORTEST = 16
"""In letters and digits. Anything shorter is said by too many people."""

_BREAK = re.compile(r"((?<=[.!?:;])\s|[。！？]|\n[> \t]*+\n)")
_LAYOUT = re.compile(r"[\W_]+")


def phrases(text: str) -> dict[int, int]:
    """The key of each sentence, with its length."""
    letters = (_letters(piece) for piece in _BREAK.split(text) if len(piece) >= SHORTEST)
    return {key_of(each): len(each) for each in letters if len(each) >= SHORTEST}


def without(text: str, keys: Collection[int]) -> str:
    return "".join("[…]" if key_of(_letters(piece)) in keys else piece for piece in _BREAK.split(text))


def key_of(*parts: str) -> int:
    return int(fingerprint(*parts)[:16], 16) >> 1


def _letters(piece: str) -> str:
    return _LAYOUT.sub("", piece.casefold())
