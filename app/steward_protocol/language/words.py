"""Splitting, folding, stemming and shortening text, and the words too common to say what it is about."""

import re
import unicodedata
from functools import lru_cache

LONGEST_WORD = 40


def word_set(listing: str) -> frozenset[str]:
    """The words of a space-separated listing."""
    return frozenset(listing.split())


STOP_WORDS = word_set(
    """a about above after again against all also am an and any anyone anything are aren't as at be because been
    before being below between both but by can can't cannot could couldn't did didn't do does doesn't doing don't down
    during each either else even ever few for from further get gets getting got had hadn't has hasn't have haven't
    having he he'd he'll hello her here hers herself hey hi him himself his how i i'd i'll i'm i've if in into is isn't
    it its itself just let me might more most much must my myself no nor not now of off ok okay on once only onto or
    other our ours ourselves out over own please quite really same shall she she'd she'll should shouldn't so some
    someone something still such than thank thanks that the their theirs them themselves then there these they they'd
    they'll they're they've this those though through to too under until up upon us very via was wasn't we we'd we'll
    we're we've were weren't what when where whether which while who whom whose why will with within without won't would
    wouldn't yeah yes yet you you'd you'll you're you've your yours yourself yourselves"""
)
CONTRACTION_ENDS = word_set("d ll m re s t ve")
"""What is left of "I'd" or "we'll" where words are split at an apostrophe."""

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_WORD_CHARACTERS = bytes(code if chr(code).isalnum() or chr(code) == "'" else ord(" ") for code in range(256))
_LOOSE_APOSTROPHE = re.compile(r"'(?:(?<!\w')|(?!\w))")


def words(text: str) -> list[str]:
    """The lower-case words and numbers of `text`. Contractions stay whole, and a final 's is dropped."""
    plain = _plain(text)
    return [word.removesuffix("'s") for word in _split(plain)] if "'s" in plain else _split(plain)


def folded(text: str) -> str:
    """One form for "St Anne's Wharf", "st-anne-s-wharf" and "ST ANNE'S WHARF".

    Homes store page names and aliases in this form, so it cannot change without a migration.
    """
    return " ".join(_split(_plain(text))).replace("'", " ")


def folded_words(text: str) -> list[str]:
    """The words of `folded(text)`, for comparing with a folded name."""
    return folded(text).split()


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")


def _split(plain: str) -> list[str]:
    if not plain.isascii():
        return _WORD.findall(plain)
    spaced = plain.encode().translate(_WORD_CHARACTERS).decode()  # Several times faster than the pattern.
    return (_LOOSE_APOSTROPHE.sub(" ", spaced) if "'" in spaced else spaced).split()


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """The Snowball stem of a lower-case word."""
    import snowballstemmer  # Slow to load, and `list` and `today` stem nothing.

    # A stemmer holds the word that it is working on, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word)) if len(word) <= LONGEST_WORD else word


def stems(text: str) -> list[str]:
    """The stems of the words that are not stop words, in order."""
    return [stem(word) for word in words(text) if word not in STOP_WORDS]


def shortened(text: str, width: int) -> str:
    """One line of at most `width` characters, cut after a whole word unless that would lose half of it."""
    line = " ".join(text.split())
    if len(line) <= width:
        return line
    space = line.rfind(" ", width // 2, width)
    return line[: space if space > 0 else width - 1].rstrip(",;: ") + "…"
