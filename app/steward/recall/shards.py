"""The FTS5 tables of the word index. A run of messages shares one, so that an erasure rewrites few of them."""

from collections.abc import Iterable

TABLES = tuple(f"search_words_{number}_fts" for number in range(8))
_MESSAGES_IN_A_RUN = 1024


def table_of(message: int) -> str:
    """As the view `search_words` has it."""
    return TABLES[message // _MESSAGES_IN_A_RUN % len(TABLES)]


def any_of(phrases: Iterable[str]) -> str:
    """A query for these runs of index words."""
    return " OR ".join(f'"{phrase}"' for phrase in phrases) or '""'
