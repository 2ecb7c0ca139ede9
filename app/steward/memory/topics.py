"""Which claims are about the same thing. "Survey" and "roof survey" are; "roof survey" and "drain survey" are not."""

import functools
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from steward.memory.claims import Claim
from steward_protocol.language.words import stem

# These decide which stored claims share a key. A reference such as inc-204 is one term, and most stop words count:
# "check in" and "check out" are different things.
_TERM = re.compile(r"[^\W\d_]{1,8}-\d+|[^\W_]+")
_FILLERS = frozenset({"a", "an", "and", "at", "date", "for", "of", "on", "re", "s", "the", "to"})
_STATES = ("status", "blocker", "decision")


Terms = tuple[str, ...]


@dataclass(eq=False)
class _Group:
    key: str
    terms: Terms


def family(kind: str) -> str:
    """A decision or good news ends a blocker, so those kinds replace one another."""
    return "state" if kind in _STATES else kind


@functools.lru_cache(maxsize=65_536)
def terms(topic: str) -> Terms:
    found = [term for term in _TERM.findall(topic.casefold()) if term not in _FILLERS]
    return tuple(dict.fromkeys(map(stem, found)))


def reference_numbers(text: str) -> set[str]:
    """Such as inc-204."""
    return {term for term in _TERM.findall(text.casefold()) if "-" in term}


def alike(first: Terms, second: Terms, least_shared: int = 1) -> bool:
    """One says all that the other does, and they give no different numbers. A lone word must open or close it."""
    short, full = sorted((first, second), key=len)
    numbers = [{term for term in each if term[-1].isdigit()} for each in (short, full)]
    if not short or not set(short) <= set(full):
        return False
    if all(numbers):
        return numbers[0] == numbers[1]
    return len(short) >= least_shared and (len(short) > 1 or short[0] in (full[0], full[-1]))


def assign_keys(claims: Sequence[Claim], least_shared: int = 1) -> dict[int, str]:
    """The key of each claim of one page. They come in the order said, so a later one never splits a history."""
    by_term: defaultdict[tuple[str, str], list[_Group]] = defaultdict(list)
    by_rarest: defaultdict[tuple[str, str], list[_Group]] = defaultdict(list)
    by_source: dict[tuple[int | None, str, str], _Group] = {}
    groups: dict[int, _Group] = {}
    # Strangers come last and cannot rename a group, so they have no say in how others' claims are grouped.
    for claim in sorted(claims, key=lambda each: each.trust == "stranger"):
        kind, own = family(claim.kind), terms(claim.topic)
        # A group that says all that this topic does has its rarest term. One that says less is filed under one of them.
        _, rarest = min(((len(by_term[kind, term]), term) for term in own), default=(0, ""))
        near = {*by_term[kind, rarest], *(group for term in own for group in by_rarest[kind, term])}
        fits = [group for group in near if set(group.terms) == set(own)] or [
            group for group in near if alike(group.terms, own, least_shared)
        ]
        if claim.anchor and (corrected := by_source.get((claim.anchor, kind, claim.topic))):
            fits = [corrected]
        group = fits[0] if len(fits) == 1 else _Group(f"{kind} {claim.id}", ())
        if set(own) > set(group.terms) and not (group.terms and claim.trust == "stranger"):
            if not group.terms:
                by_rarest[kind, rarest].append(group)
            for term in set(own) - set(group.terms):
                by_term[kind, term].append(group)
            group.key, group.terms = f"{kind}: {claim.topic}", own
        groups[claim.id] = by_source[claim.message, kind, claim.topic] = group
    return {claim: group.key for claim, group in groups.items()}
