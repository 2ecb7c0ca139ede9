"""Turning a readable list of phrases into one pattern."""

import re

from steward_protocol.language.patterns import Phrases


def either(listing: str) -> str:
    """A pattern for any phrase of a listing.

    Phrases are parted by semicolons or new lines, and may be patterns. A line that starts with | continues the last.
    """
    entries = (entry.strip() for entry in re.split(r"[;\n]", re.sub(r"\n +\|", "|", listing)))
    return "(?:" + "|".join(sorted(filter(None, entries), key=len, reverse=True)) + ")"


def phrases(listing: str) -> Phrases:
    """Matches any phrase of a listing, as whole words in any case."""
    return Phrases(rf"(?<![\w'-]){either(listing)}(?![\w'-])")
