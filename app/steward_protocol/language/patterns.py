"""Regular expressions of many phrases, which are slow to compile and to search with, and seldom match."""

import re
from collections.abc import Iterator
from functools import cached_property
from re import _parser  # type: ignore[attr-defined]
from typing import Any


class Phrases:
    """Gives what `re.compile(pattern, re.IGNORECASE)` would, but first looks for words that every match holds."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self.pattern, re.IGNORECASE)

    @cached_property
    def _needs(self) -> tuple[str, ...]:
        needs = _needed(_parser.parse(self.pattern))
        return tuple(each for each in needs if not any(other in each for other in needs - {each}))

    def _may_be_in(self, text: str) -> bool:
        folded = text.casefold()
        for each in self._needs:  # Several times faster than `any`.
            if each in folded:
                return True
        return "ı" in text or "İ" in text  # `re` takes both for an i, and `casefold` does not.

    def search(self, text: str, start: int = 0) -> re.Match[str] | None:
        return self.regex.search(text, start) if self._may_be_in(text) else None

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        return self.regex.finditer(text) if self._may_be_in(text) else iter(())

    def findall(self, text: str) -> list[Any]:
        return self.regex.findall(text) if self._may_be_in(text) else []

    def match(self, text: str, start: int = 0) -> re.Match[str] | None:
        return self.regex.match(text, start)

    def fullmatch(self, text: str) -> re.Match[str] | None:
        return self.regex.fullmatch(text)

    def split(self, text: str, maxsplit: int = 0) -> list[str]:
        return self.regex.split(text, maxsplit=maxsplit)

    def sub(self, replacement: str, text: str) -> str:
        return self.regex.sub(replacement, text) if self._may_be_in(text) else text


def _needed(sequence: Any) -> set[str]:
    """Lower-case strings of which every match of a parsed pattern holds one. At worst, the empty string."""
    choices, run = [], ""
    for operation, value in sequence:
        if operation is _parser.LITERAL and chr(value) not in "ıİ":
            run += chr(value).casefold()
            continue
        choices.append({run})
        run = ""
        if operation is _parser.BRANCH:
            choices.append({each for branch in value[1] for each in _needed(branch)})
        elif operation is _parser.SUBPATTERN or (operation is _parser.MAX_REPEAT and value[0] > 0):
            choices.append(_needed(value[-1]))
        elif operation is _parser.ASSERT:
            choices.append(_needed(value[1]))
    return min([*choices, {run}], key=_commonness)


def _commonness(strings: set[str]) -> float:
    """A guess at how often a text holds one of them: each further letter makes a string a few times rarer."""
    return sum(3.0 ** -len(each.strip()) for each in strings)
