"""Whether a conversation's own words bear out a link to a priority."""

import re
from functools import lru_cache
from itertools import groupby, pairwise
from operator import itemgetter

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
# Beside a name, these mean all the work on it: "Atlas launch" is Atlas, and "Atlas audit" is only a part.
_THE_WHOLE_OF_IT = frozenset(
    map(stem, word_set("account acquisition bid deal initiative launch merger pilot program programme release rollout"))
)


def terms_of(priority: str) -> frozenset[str]:
    words = folded_words(priority)
    return frozenset(map(stem, [word for word in words if word not in _FILLER] or words))


def support(priority: str, conversation: str, *, foreground: str | None = None, from_named_person: bool = False) -> int:
    """How many of the priority's terms the conversation uses, or 0 when that is too few to show a link.

    It takes all of them, or two, where a proper name counts once however many words it has. A name alone will do when
    the priority is the whole of what it names, and it is in the `foreground`: one dropped in passing shows nothing.
    From a person whom the owner named for this priority, one term is enough.
    """
    terms = terms_of(priority)
    said = _said_in(conversation, terms)
    used = said | {term for term in terms if _UNSPACED.search(term) and term in conversation}
    if not used:
        return 0
    prominent = said if foreground is None else _said_in(foreground, terms)
    names = _names(priority, conversation)
    distinct = len(used.difference(*names)) + sum(not name.isdisjoint(used) for name in names)
    is_named = any(name <= used & prominent and terms - name <= _THE_WHOLE_OF_IT for name in names)
    return len(used) if from_named_person or used == terms or distinct >= 2 or is_named else 0


def _said_in(text: str, terms: frozenset[str]) -> frozenset[str]:
    initials = {term[:1] for term in terms}  # Stemming is slow, and never changes a word's first letter.
    return terms.intersection(stem(word) for word in _vocabulary(text) if word[0] in initials)


@lru_cache(maxsize=4)  # One conversation is held against every priority.
def _vocabulary(text: str) -> frozenset[str]:
    return frozenset(folded_words(text))


def _names(priority: str, conversation: str) -> list[frozenset[str]]:
    """The priority's proper names, each as its terms."""
    words = _WRITTEN_WORD.findall(priority)
    telling = [word for word in words if word.casefold() not in _FILLER]
    capital = [word in telling and word[0].isupper() for word in words]
    if words and capital[0] and not words[0].isupper():
        capital[0] = _opens_with_a_name(words, conversation)
    if not any(capital):  # The owner typed no capitals, so others' must show the names.
        for place, pair in enumerate(pairwise(words)):
            if set(pair) <= set(telling) and " ".join(pair).title() in conversation:
                capital[place : place + 2] = True, True
                break
    # In title case every word has a capital, and a name is taken to end after two.
    longest = 2 if all(word[0].isupper() for word in telling) else None
    runs = groupby(zip(words, capital, strict=True), key=itemgetter(1))
    return [frozenset([stem(folded(word)) for word, _ in run][:longest]) for is_name, run in runs if is_name]


def _opens_with_a_name(words: list[str], conversation: str) -> bool:
    """Any first word may have a capital, so it counts only if others write it as a name too."""
    first = re.escape(words[0])
    ways = [rf"[a-z,] {first}", f"#{first.lower()}"]
    if words[1:] and words[1][0].isupper():
        pair = rf"{first}[\s_-]+{re.escape(words[1])}"
        ways += [pair, pair.lower(), rf"{first.upper()}[\s_-]+{re.escape(words[1].upper())}"]
    return re.search(rf"(?:{'|'.join(ways)})\b", conversation) is not None
