"""Fair ordering for a short list, so that one prolific sender cannot fill it."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

T = TypeVar("T")


def taking_turns(entries: Iterable[T], whose: Callable[[T], Hashable], *, places: int = 3) -> list[T]:
    """Round-robin in the given order: each person gets up to `places` entries in each round."""
    had: Counter[Hashable] = Counter()

    def turn(entry: T) -> int:
        had[person := whose(entry)] += 1
        return (had[person] - 1) // places

    return sorted(entries, key=turn)
