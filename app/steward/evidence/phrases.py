"""Fingerprints of sentences, by which erased text is known again however it was wrapped or quoted.

Each covers a whole sentence and none overlaps another, so they can confirm a guess and cannot be chained into text.
"""

import hashlib
import re
from collections.abc import Collection

SHORTEST = 16
"""In letters and digits. Anything shorter is said by too many people."""

_BREAK = re.compile(r"((?<=[.!?:;])\s|[。！？]|\n[> \t]*+\n)")
_LAYOUT = re.compile(r"[\W_]+")
_ASCII_LAYOUT = bytes(each for each in range(128) if not chr(each).isalnum())


def phrases(text: str) -> dict[int, int]:
    """The key of each sentence, with its length."""
    letters = (_letters(piece) for piece in _BREAK.split(text) if len(piece) >= SHORTEST)
    return {_key(each): len(each) for each in letters if len(each) >= SHORTEST}


def without(text: str, keys: Collection[int]) -> str:
    return "".join("[…]" if _key(_letters(piece)) in keys else piece for piece in _BREAK.split(text))


def key_of(*parts: str) -> int:
    return _key("\0".join(parts))


def _key(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode(errors="surrogatepass")).digest()[:8]) >> 1


def _letters(piece: str) -> str:
    if piece.isascii():  # Several times faster than the pattern.
        return piece.encode().translate(None, _ASCII_LAYOUT).lower().decode()
    return _LAYOUT.sub("", piece.casefold())
