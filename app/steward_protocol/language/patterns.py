"""Regular expressions of many phrases, which are slow to compile and to search with, and seldom match."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any, Generic, TypeVar

from steward_protocol.language.sieve import Sieve, needs_of

T = TypeVar("T")

KNOWN_NEEDS: dict[str, list[str]] = {}
"""By pattern, what `work_out_needs` gives. One that is here is not parsed until a text may match it."""


class Phrases:
    """Gives what `re.compile(pattern, re.IGNORECASE)` would, but first looks for words that every match holds.

    Nothing is parsed or compiled until it is needed. Without `any_case`, it is as `re.compile(pattern)`.
    """

    def __init__(self, pattern: str, *, any_case: bool = True) -> None:
        self.pattern = pattern
        self._flags = re.IGNORECASE.value if any_case else 0

    @cached_property
    def _parsed(self) -> Any:
        return _parser.parse(self.pattern, self._flags)

    @cached_property
    def regex(self) -> re.Pattern[str]:
        """Parsing is half the work of compiling, and may have been done for the sieve. So `regex.pattern` is None."""
        compiled: re.Pattern[str] = _compiler.compile(self._parsed, self._flags)
        return compiled

    @cached_property
    def needs(self) -> Collection[str]:
        return KNOWN_NEEDS.get(self.pattern) or self.work_out_needs()

    def work_out_needs(self) -> frozenset[str]:
        return needs_of(self._parsed)

    @cached_property
    def sieve(self) -> Sieve:
        return Sieve(self.needs)

    def search(self, text: str, start: int = 0) -> re.Match[str] | None:
        return self.regex.search(text, start) if self.sieve.passes(text) else None

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        return self.regex.finditer(text) if self.sieve.passes(text) else iter(())

    def findall(self, text: str) -> list[Any]:
        return self.regex.findall(text) if self.sieve.passes(text) else []

    def match(self, text: str, start: int = 0) -> re.Match[str] | None:
        return self.regex.match(text, start)

    def fullmatch(self, text: str) -> re.Match[str] | None:
        return self.regex.fullmatch(text)

    def split(self, text: str, maxsplit: int = 0) -> list[str]:
        return self.regex.split(text, maxsplit=maxsplit)

    def sub(self, replacement: str | Callable[[re.Match[str]], str], text: str) -> str:
        return self.regex.sub(replacement, text) if self.sieve.passes(text) else text


class Cued(Generic[T]):
    """Rules, each of which can apply only where one of its cues matches. One look at a text serves for them all."""

    def __init__(self, cues: Mapping[T, Sequence[Phrases]]) -> None:
        """A rule with no cues may apply anywhere."""
        self.rules = list(cues)
        self._cues = list(cues.values())

    @cached_property
    def _places(self) -> dict[str, set[int]]:
        """For each need, the places of the rules that have it."""
        places: dict[str, set[int]] = {}
        for place, cues in enumerate(self._cues):
            for need in [need for cue in cues for need in cue.needs] or [""]:
                places.setdefault(need, set()).add(place)
        return places

    @cached_property
    def _sieve(self) -> Sieve:
        return Sieve(self._places)

    def worth_trying(self, text: str) -> list[T]:
        """In their order, at least those that have a cue in `text`."""
        places = {place for need in self._sieve.needs_in(text) for place in self._places[need]}
        return [self.rules[place] for place in sorted(places)]
