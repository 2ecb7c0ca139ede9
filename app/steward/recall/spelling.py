"""Correcting a query's misspellings from the words of the passages that the search may see.

No list of words is kept: each candidate is looked up in the index, so nothing comes from behind a wall or from
erased mail.
"""

import re
from collections import Counter
from collections.abc import Mapping
from string import ascii_lowercase

import numpy as np

from steward.recall import index
from steward.recall.catalogue import Layout, Mask
from steward.recall.embedder import Embedder
from steward.recall.matching import match_term
from steward.recall.query import Term
from steward.store.home import Home
from steward_protocol.language.words import stem

MOST_CORRECTIONS = 3
_SHORTEST, _LONGEST = 5, 24
_SHORTEST_WITHOUT_A_MODEL = 7
"""With no model to say that a word is real, a short one is too often one letter away from another."""
_PASSAGES_READ = 30


def may_be_misspelt(word: str, encoder: Embedder | None) -> bool:
    shortest = _SHORTEST if encoder else _SHORTEST_WITHOUT_A_MODEL
    is_plain = word.isascii() and word.isalpha() and shortest <= len(word) <= _LONGEST
    return is_plain and not (encoder and encoder.knows(word))


def correction(home: Home, layout: Layout, visible: Mask, word: str) -> str | None:
    """The commonest word that is one slip away: a letter missed, added or mistyped, or two swapped."""
    candidates = _one_slip_from(word)
    passages = match_term(home, layout, Term(tuple(sorted(candidates)))).passages
    seen = np.sort(passages[visible[layout.record_of[passages]]])[-_PASSAGES_READ:]
    written = Counter(each for each in index.words_of(home, layout.passage_ids[seen].tolist()) if each[0] == word[0])
    # The index matches by stem, so the messages may hold only another form of the word that was meant.
    by_stem = {stem(each): each for each in sorted(written, key=written.__getitem__)}
    ranked = [each for each, _ in written.most_common() if each in candidates]
    return next(iter(ranked or [by_stem[stem(each)] for each in sorted(candidates) if stem(each) in by_stem]), None)


def corrected(query: str, corrections: Mapping[str, str]) -> str:
    def replace(match: re.Match[str]) -> str:
        word = corrections.get(match[0].lower(), match[0])
        return word[0].upper() + word[1:] if match[0][0].isupper() else word

    return re.sub(r"\b[A-Za-z]+\b", replace, query)


def correction_notice(corrections: Mapping[str, str]) -> str:
    """Empty if there are none."""
    changes = ", ".join(f"“{meant}” instead of “{typed}”" for typed, meant in corrections.items())
    return f"Searched for {changes}." if changes else ""


def _one_slip_from(word: str) -> set[str]:
    """The first letter is taken to be right."""
    cuts = [(word[:place], word[place:]) for place in range(1, len(word) + 1)]
    return {
        *(start + end[1:] for start, end in cuts),
        *(start + end[1:2] + end[:1] + end[2:] for start, end in cuts),
        *(start + letter + rest for start, end in cuts for letter in ascii_lowercase for rest in (end, end[1:])),
    } - {word}
