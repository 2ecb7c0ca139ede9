"""Telling cheaply that a regular expression cannot match a text.

Both are reduced to an outline: their runs of the letters a to z, in lower case, with a space on each side. A pattern
gives a few strings, its needs, and the outline of any text that it matches holds one of them.
"""

from collections.abc import Collection
from functools import lru_cache
from math import fsum
from re import _parser  # type: ignore[attr-defined]
from string import ascii_letters
from typing import Any

from steward_protocol.language.words import CONTRACTION_ENDS, STOP_WORDS

_ONLY_LETTERS = bytes(ord(chr(code).lower()) if chr(code) in ascii_letters else ord(" ") for code in range(256))
_TAKEN_FOR_LETTERS = {"\u0130": "i", "\u0131": "i", "\u017f": "s", "\u212a": "k"}
"""When it ignores case, `re` takes these for letters of ASCII."""
_NOT_ASCII = "é"
"""Ends the outline of a text with any other such character, as one more word."""
_COMMON_WORDS = STOP_WORDS | CONTRACTION_ENDS
_MOST_PATHS = 12
_EDGES = (_parser.AT_BEGINNING, _parser.AT_BEGINNING_STRING, _parser.AT_END, _parser.AT_END_STRING, _parser.AT_BOUNDARY)
_WORD_CHARACTER = (_parser.CATEGORY, _parser.CATEGORY_WORD)
_NO_LETTERS = (_parser.CATEGORY_DIGIT, _parser.CATEGORY_SPACE, _parser.CATEGORY_NOT_WORD)


@lru_cache(maxsize=64)  # Dozens of patterns are tried on each clause of a sentence.
def outline_of(text: str) -> tuple[str, frozenset[str]]:
    """The outline, and the words in it."""
    if not text.isascii():
        for character, letter in _TAKEN_FOR_LETTERS.items():
            text = text.replace(character, letter)
    said = text.encode("ascii", "replace").translate(_ONLY_LETTERS).decode().split()
    if not text.isascii():
        said.append(_NOT_ASCII)
    return f" {' '.join(said)} ", frozenset(said)


class Sieve:
    """Passes the texts whose outline holds one of `needs`."""

    def __init__(self, needs: Collection[str]) -> None:
        self._by_word: dict[str, list[str]] = {}
        self._without_a_word: list[str] = []
        for need in needs:
            if whole_words := need.split(" ")[1:-1]:
                self._by_word.setdefault(min(whole_words, key=_commonness_of_word), []).append(need)
            else:
                self._without_a_word.append(need)
        self._words = frozenset(self._by_word)

    def passes(self, text: str) -> bool:
        outline, said = outline_of(text)
        if not self._words.isdisjoint(said):
            for word in self._words & said:
                for need in self._by_word[word]:
                    if need in outline:
                        return True
        for need in self._without_a_word:  # noqa: SIM110 (several times faster than `any`)
            if need in outline:
                return True
        return False

    def needs_in(self, text: str) -> list[str]:
        outline, said = outline_of(text)
        met = [need for word in self._words & said for need in self._by_word[word] if need in outline]
        return met + [need for need in self._without_a_word if need in outline]


_Paths = dict[str, frozenset[str]]
"""The ways through the start of a pattern: how the outline ends on each, and the rarest needs met before that."""
_NO_NEED = frozenset([""])


def needs_of(parsed: Any) -> frozenset[str]:
    """The needs of a pattern as `re` has parsed it, without the flag ASCII. At worst, the empty string."""
    return _needs_on(_through(parsed, {"": _NO_NEED}))


def _through(sequence: Any, paths: _Paths) -> _Paths:
    spelt = ""
    for operation, value in sequence.data:
        if operation is _parser.LITERAL and value < 128:
            spelt += chr(_ONLY_LETTERS[value])
        else:
            paths, spelt = _past(operation, value, _extended(paths, spelt)), ""
    return _extended(paths, spelt)


def _past(operation: Any, value: Any, paths: _Paths) -> _Paths:
    if operation is _parser.SUBPATTERN:
        return _through(value[-1], paths)
    if operation is _parser.BRANCH:
        paths = _few(paths, len(value[1]))
        return _merged([each for branch in value[1] for each in _through(branch, paths).items()])
    if operation is _parser.MAX_REPEAT or operation is _parser.MIN_REPEAT:
        least, most, body = value
        paths = _few(paths, 2)
        repeated = _through(body, paths if most == 1 else {"": _needs_on(paths)})
        return repeated if least else _merged([*paths.items(), *repeated.items()])
    if operation is _parser.LITERAL and chr(value) not in _TAKEN_FOR_LETTERS:
        return {end: _rarer(needs, [f" {_NOT_ASCII} "]) for end, needs in _extended(paths, " ").items()}
    if _parts_words(operation, value):
        return _extended(paths, " ")
    if operation is _parser.ASSERT and value[0] > 0:
        return dict.fromkeys(paths, _needs_on(_through(value[1], paths)))
    takes_no_text = operation in (_parser.ASSERT, _parser.ASSERT_NOT, _parser.AT)
    return paths if takes_no_text else {"": _needs_on(paths)}


def _parts_words(operation: Any, value: Any) -> bool:
    """Whether it never matches within a run of letters, nor takes a letter."""
    if operation is _parser.AT:
        return value in _EDGES
    if operation is _parser.ASSERT_NOT:
        (first, members), *rest = value[1].data or [(None, None)]
        return not rest and first is _parser.IN and _WORD_CHARACTER in members and members[0][0] is not _parser.NEGATE
    return operation is _parser.IN and all(_is_no_letter(*member) for member in value)


def _is_no_letter(operation: Any, value: Any) -> bool:
    if operation is _parser.LITERAL:
        return not chr(value).isalpha()
    return operation is _parser.CATEGORY and value in _NO_LETTERS


def _extended(paths: _Paths, spelt: str) -> _Paths:
    if not spelt:
        return paths
    return _merged([(_single_spaced(end + spelt), needs) for end, needs in paths.items()])


def _single_spaced(outline: str) -> str:
    while "  " in outline:
        outline = outline.replace("  ", " ")
    return outline


def _few(paths: _Paths, choices: int) -> _Paths:
    """Before they multiply, too many paths forget all but the word that they are in."""
    if len(paths) == 1 or len(paths) * choices <= _MOST_PATHS:
        return paths
    return dict.fromkeys([end[max(end.rfind(" "), 0) :] for end in paths], _needs_on(paths))


def _merged(ways: list[tuple[str, frozenset[str]]]) -> _Paths:
    paths: _Paths = {}
    for end, needs in ways:
        paths[end] = paths[end] | needs if end in paths else needs
    return paths


def _needs_on(paths: _Paths) -> frozenset[str]:
    """Whichever path a match takes, its outline holds one of these."""
    ends_after: dict[frozenset[str], list[str]] = {}
    for end, needs in paths.items():
        ends_after.setdefault(needs, []).append(end)
    return frozenset().union(*(_rarer(needs, ends) for needs, ends in ends_after.items()))


def _rarer(needs: frozenset[str], others: Collection[str]) -> frozenset[str]:
    """The sums are exact, so that the order of a set cannot break a tie."""
    is_rarer = "" in needs or fsum(map(_commonness, others)) < fsum(map(_commonness, needs))
    return frozenset(others) if is_rarer else needs


@lru_cache(maxsize=1024)
def _commonness(need: str) -> float:
    """A guess at its share of all the words of English. It decides only how much a sieve holds back."""
    pieces = need.split(" ")
    share = 0.3 ** len(pieces[0] + pieces[-1] if len(pieces) > 1 else need)
    for word in pieces[1:-1]:
        share *= _commonness_of_word(word)
    return share


@lru_cache(maxsize=4096)
def _commonness_of_word(word: str) -> float:
    return (0.06 if word in _COMMON_WORDS else 0.003) / len(word)
