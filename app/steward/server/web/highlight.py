"""Finding a quote in its message, with the same allowances as the check that accepted it."""

import unicodedata
from collections.abc import Iterable

from steward_protocol.quotes import TYPOGRAPHY

Span = tuple[int, int]


def find_quotes(text: str, quotes: Iterable[str]) -> list[Span]:
    """Where each quote first stands. Spacing, case and the style of quotes and dashes may differ."""
    wanted = {_folded(quote)[0].strip() for quote in quotes} - {""}
    folded, places = _folded(text) if wanted else ("", [])
    return [(places[at], places[at + len(each) - 1] + 1) for each in wanted if (at := folded.find(each)) >= 0]


def pieces(text: str, spans: Iterable[Span]) -> list[tuple[str, bool]]:
    """All of `text`, in order, each piece with whether it is marked."""
    cut, reached = [], 0
    for start, end in sorted(spans):
        if end > (start := max(start, reached)):
            cut += [(text[reached:start], False), (text[start:end], True)]
            reached = end
    return [piece for piece in (*cut, (text[reached:], False)) if piece[0]]


def _folded(text: str) -> tuple[str, list[int]]:
    """The text as it is compared, and the place in `text` of each of its characters."""
    characters: list[str] = []
    places = []
    for place, written in enumerate(text):
        for character in unicodedata.normalize("NFKD", written).translate(TYPOGRAPHY).casefold():
            if not character.isspace() or characters[-1:] != [" "]:
                characters.append(" " if character.isspace() else character)
                places.append(place)
    return "".join(characters), places
