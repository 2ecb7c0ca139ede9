"""The one test of whether a message holds a quote, shared so that a judge can check before it proposes."""

import re
import unicodedata

TYPOGRAPHY = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-"})


def _folded(text: str) -> str:
    """Keeps punctuation, unlike the folding of names: "-5" and "5" are not the same quote."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(TYPOGRAPHY).casefold().split())


def holds_quote(text: str, quote: str) -> bool:
    """Whether `quote` is whole words of `text`. Spacing, case and the style of quotes and dashes may differ."""
    wanted = _folded(quote)
    if not wanted:
        return False
    # Only Latin words are held to their edges: many scripts put no spaces between words.
    start = "(?<![a-z])" if "a" <= wanted[0] <= "z" else ""
    end = "(?![a-z])" if "a" <= wanted[-1] <= "z" else ""
    return re.search(start + re.escape(wanted) + end, _folded(text)) is not None
