"""Sharing a short list, so that nobody can fill it by writing a lot."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

T = TypeVar("T")


def taking_turns(entries: Iterable[T], whose: Callable[[T], Hashable], *, places: int = 3) -> list[T]:
    """The same order, except that someone who has had `places` waits until everyone else has had theirs."""
    had: Counter[Hashable] = Counter()

    def turn(entry: T) -> int:
        had[person := whose(entry)] += 1
        return (had[person] - 1) // places

    return sorted(entries, key=turn)
