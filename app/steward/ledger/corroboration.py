"""Whether a conversation's own words bear out a link to a priority."""

import functools
import re

from snowballstemmer.english_stemmer import EnglishStemmer

_WORD = re.compile(r"[^\W_]{1,60}")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]")
# Words that say how or when the owner wants something, and not what it is.
_FILLER = frozenset(
    """
    a about after all an and any are as at be before by for from i in into is it its my new next no not of off on or our
    out over s that the their them this through to under until up we with without
    close complete deliver do done drive finalise finalize finish focus get keep land make move ready sort ship start
    track win work wrap priority project time day week month quarter year end today tomorrow q1 q2 q3 q4 h1 h2
    monday tuesday wednesday thursday friday saturday sunday
    january february march april may june july august september october november december
    """.split()  # noqa: SIM905
)


@functools.lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return str(EnglishStemmer().stemWord(word.casefold()))


def terms_of(priority: str) -> frozenset[str]:
    words = _WORD.findall(priority)
    return frozenset(_stem(word) for word in [word for word in words if word.casefold() not in _FILLER] or words)


def support(priority: str, conversation: str, *, foreground: str | None = None, from_named_person: bool = False) -> int:
    """How many of the priority's terms the conversation uses, or 0 when that is too few to show a link.

    It takes two terms, or the priority's only term, or a whole proper name in the `foreground`: one dropped in passing
    shows nothing. From a person whom the owner named for this priority, one term is enough.
    """
    terms = terms_of(priority)
    said = {_stem(word) for word in set(_WORD.findall(conversation))}
    used = {term for term in terms if term in said or (_UNSPACED.search(term) and term in conversation)}
    prominent = said if foreground is None else {_stem(word) for word in set(_WORD.findall(foreground))}
    is_named = bool(used & prominent & _names(priority, conversation))
    enough = from_named_person or len(used) >= min(2, len(terms)) or is_named
    return len(used) if enough else 0


def _names(priority: str, conversation: str) -> set[str]:
    """The priority's one-word proper names. Longer ones are two terms already."""
    words = _WORD.findall(priority)
    capital = [word[0].isupper() and word.casefold() not in _FILLER for word in words]
    if words and capital[0] and not words[0].isupper():
        # Any first word may have a capital, so this one counts only if others write it as a name too.
        capital[0] = (
            re.search(rf"(?:[a-z,] {re.escape(words[0])}|#{re.escape(words[0].lower())})\b", conversation) is not None
        )
    alone = zip(words, [False, *capital], capital, [*capital[1:], False], strict=False)
    return {_stem(word) for word, before, here, after in alone if here and not before and not after}
