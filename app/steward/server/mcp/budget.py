"""Cutting a result down to what an agent asked to spend on it."""

import copy
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

DEFAULT, LEAST, MOST = 8000, 1000, 200_000
_PROSE = ("text", "rest", "snippet", "quote", "answer", "resolution", "reason")
_CITATIONS = ("sources", "warnings")
_SHORTEST = 80


@dataclass(frozen=True)
class Fitted:
    data: Any
    omitted: int
    """Entries dropped from the ends of lists."""
    shortened: bool


def encode(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def fit(result: Any, budget: int) -> Fitted:
    """Drop the last entries of the longest lists, then shorten prose. A list's first entry and every ref are kept."""
    data, omitted, shortened = copy.deepcopy(result), 0, False
    files = data.get("attachments") if isinstance(data, dict) else None  # Each keeps its name, to be asked for by.
    while (excess := len(encode(data)) - budget) > 0:
        lists = [each for each in _containers(data) if isinstance(each, list) and len(each) > 1 and each is not files]
        prose = [
            (each, name)
            for each in _containers(data)
            for name in _PROSE
            if isinstance(each, dict) and len(each.get(name) or "") > _SHORTEST + 1
        ]
        if lists:
            longest = max(lists, key=lambda each: len(encode(each)))
            for _ in range(max(1, len(longest) // 2)):
                if excess > 0:
                    excess -= len(encode(longest.pop())) + 1
                    omitted += 1
        elif prose:
            holder, name = max(prose, key=lambda each: len(each[0][each[1]]))
            text = holder[name]
            holder[name] = text[: max(_SHORTEST, len(text) // 2, len(text) - excess - 1)] + "…"
            shortened = True
        else:
            break
    return Fitted(data, omitted, shortened)


def _containers(value: Any) -> Iterator[Any]:
    if isinstance(value, list | dict):
        yield value
        for name, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if name not in _CITATIONS:
                yield from _containers(inner)
