"""Text as terms that can be compared: stems, with codes such as INV-204 kept whole."""

import re
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from steward_agent.answer import vocabulary
from steward_protocol.language.words import STOP_WORDS, stem, words

_CHUNK = re.compile(r"[^\W_]+(?:(?:[-'’]|(?<=\d)[.,](?=\d))[^\W_]+)*")
_CODE = re.compile(r"[a-z]{1,8}-?\d[a-z\d-]{0,30}|\d{2,12}-[a-z]", re.IGNORECASE)
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f]")
_BRITISH = re.compile(r"(?<=\w{3})(?:our(?=s?$)|is(?=(?:e[ds]?|ing|ation)$))")


class Token(NamedTuple):
    term: str
    """Empty for a stop word."""
    word: str
    """As written."""
    start: int
    end: int


def is_code(word: str) -> bool:
    return bool(_CODE.fullmatch(word))


@lru_cache(maxsize=50_000)
def term_of(word: str) -> str:
    word = _BRITISH.sub(lambda found: "or" if found[0] == "our" else "iz", word)
    return stem(vocabulary.IRREGULAR.get(word, word))


def tokens(text: str) -> list[Token]:
    found: list[Token] = []
    for chunk in _CHUNK.finditer(text):
        written = re.sub("['’]s$", "", chunk[0])
        if is_code(written) or (written[:3].lower() == "re-" and written.count("-") == 1):
            parts = [written.replace("-", "").lower()]
        elif _UNSPACED.search(written):
            parts = ["".join(pair) for pair in pairwise(written)] or [written]
        else:
            parts = words(written.replace(",", ""))
        found += [Token("" if part in STOP_WORDS else term_of(part), written, *chunk.span()) for part in parts]
    return found


@lru_cache(maxsize=10_000)
def terms(text: str) -> frozenset[str]:
    """Every term that `text` can be found by, with the parts of its codes and the sense of its phrasal verbs."""
    found = tokens(text)
    held = {token.term for token in found}
    for token in found:
        if is_code(token.word):
            held.update(re.findall(r"[a-z]+|\d+", token.word.lower()))
        elif token.word[:3].lower() == "re-":
            held.add(term_of(token.word[3:].lower()))
    held.update(filter(None, map(phrase_term, found, found[1:])))
    return frozenset(held - {""})


def pairs(found: list[Token]) -> frozenset[tuple[str, str]]:
    """Terms that follow one another, with any stop words between them."""
    return frozenset(pairwise(token.term for token in found if token.term))


def phrase_term(first: Token, second: Token) -> str | None:
    """The term that two words such as "turned down" stand for."""
    return _phrases().get((first.term or first.word.lower(), second.term or second.word.lower()))


def alike(term: str) -> frozenset[str]:
    """Other terms that may mean the same."""
    return _groups(vocabulary.ALIKE).get(term, frozenset()) - {term}


def outcome_of(term: str) -> frozenset[str]:
    """The terms for the outcome that `term` names, such as approval. Empty if it names none."""
    return _groups(vocabulary.OUTCOMES).get(term, frozenset())


def opposite_of(term: str) -> frozenset[str]:
    """The terms for the outcome that rules out the one that `term` names."""
    for pair in vocabulary.OPPOSITES:
        for one, other in (pair, pair[::-1]):
            if term_of(one) in outcome_of(term):
                return outcome_of(term_of(other))
    return frozenset()


@cache
def _phrases() -> dict[tuple[str, ...], str]:
    return {
        tuple(word if word in STOP_WORDS else term_of(word) for word in pair): term_of(sense)
        for pair, sense in vocabulary.PHRASES.items()
    }


@cache
def _groups(listings: tuple[str, ...]) -> dict[str, frozenset[str]]:
    groups = [frozenset(map(term_of, listing.split())) for listing in listings]
    return {term: group for group in groups for term in group}
