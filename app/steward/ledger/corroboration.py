"""Whether a conversation's own words bear out a link to a priority."""

import re

from steward_protocol.language.words import CONTRACTION_ENDS, STOP_WORDS, folded, folded_words, stem, word_set

# Unlike `folded_words`, this keeps capitals, which mark a name.
_WRITTEN_WORD = re.compile(r"[^\W_]{1,60}")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]")
# Words that say how or when the owner wants something, and not what it is.
_FILLER = (STOP_WORDS | CONTRACTION_ENDS) | word_set(
    """
    close complete deliver done drive finalise finalize finish focus keep land make move new next ready sort ship start
    track win work wrap priority project time day week month quarter year end today tomorrow q1 q2 q3 q4 h1 h2
    monday tuesday wednesday thursday friday saturday sunday
    january february march april may june july august september october november december
    """
)


def terms_of(priority: str) -> frozenset[str]:
    words = folded_words(priority)
    return frozenset(map(stem, [word for word in words if word not in _FILLER] or words))


def support(priority: str, conversation: str, *, foreground: str | None = None, from_named_person: bool = False) -> int:
    """How many of the priority's terms the conversation uses, or 0 when that is too few to show a link.

    It takes two terms, or the priority's only term, or a whole proper name in the `foreground`: one dropped in passing
    shows nothing. From a person whom the owner named for this priority, one term is enough.
    """
    terms = terms_of(priority)
    said = set(map(stem, folded_words(conversation)))
    used = {term for term in terms if term in said or (_UNSPACED.search(term) and term in conversation)}
    prominent = said if foreground is None else set(map(stem, folded_words(foreground)))
    is_named = bool(used & prominent & _names(priority, conversation))
    enough = from_named_person or len(used) >= min(2, len(terms)) or is_named
    return len(used) if enough else 0


def _names(priority: str, conversation: str) -> set[str]:
    """The priority's one-word proper names. Longer ones are two terms already."""
    words = _WRITTEN_WORD.findall(priority)
    capital = [word[0].isupper() and word.casefold() not in _FILLER for word in words]
    if words and capital[0] and not words[0].isupper():
        # Any first word may have a capital, so this one counts only if others write it as a name too.
        capital[0] = (
            re.search(rf"(?:[a-z,] {re.escape(words[0])}|#{re.escape(words[0].lower())})\b", conversation) is not None
        )
    alone = zip(words, [False, *capital], capital, [*capital[1:], False], strict=False)
    return {stem(folded(word)) for word, before, here, after in alone if here and not before and not after}
