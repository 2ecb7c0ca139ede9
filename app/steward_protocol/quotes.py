"""The one test of whether a message holds a quote, shared so that a judge can check before it proposes."""

import unicodedata
from functools import lru_cache

TYPOGRAPHY = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-"})


@lru_cache(maxsize=4)  # One message is searched for many quotes.
def _folded(text: str) -> str:
    """Keeps punctuation, unlike the folding of names: "-5" and "5" are not the same quote."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        for typographic, plain in TYPOGRAPHY.items():  # Many times faster than `translate`.
            text = text.replace(chr(typographic), plain)
    return " ".join(text.casefold().split())


def holds_quote(text: str, quote: str) -> bool:
    """Whether `quote` is whole words of `text`. Spacing, case and the style of quotes and dashes may differ."""
    wanted = _folded(quote)
    if not wanted:
        return False
    whole = f" {_folded(text)} "
    start = whole.find(wanted)
    while start >= 0 and (_joined(whole[start - 1], wanted[0]) or _joined(wanted[-1], whole[start + len(wanted)])):
        start = whole.find(wanted, start + 1)
    return start >= 0


def _joined(left: str, right: str) -> bool:
    """Only Latin words are held to their edges: many scripts put no spaces between words."""
    return "a" <= left <= "z" and "a" <= right <= "z"
