"""Which of the claims under one key stand, and what replaced the others."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from steward.memory.claim_text import names, value_of
from steward.memory.claims import Claim, State
from steward.memory.topics import family, terms
from steward_protocol.language.words import folded

DISAGREEMENT_WINDOW = timedelta(days=14)
_MOST_SIDES = 4


def in_order_said(claims: Sequence[Claim]) -> list[Claim]:
    return sorted(claims, key=lambda claim: (claim.said_at, claim.is_correction, claim.id))


def succession(claims: Sequence[Claim]) -> list[Claim]:
    """The same claims with their states worked out. Only when each was said counts, not when it was stored."""
    settled: dict[int, Claim] = {}
    standing: list[Claim] = []

    def mark(claim: Claim, state: State, successor: Claim | None = None) -> None:
        until = successor.said_at if successor and state == "replaced" else None
        settled[claim.id] = replace(
            claim, state=state, valid_until=until, replaced_by=successor.id if successor else None
        )

    for claim in in_order_said(claims):
        same = next((each for each in standing if _agree(claim, each)), None)
        if claim.is_correction and not claim.text:
            standing = []
            for each in (*settled.values(), claim):
                mark(each, "retracted")
        elif claim.state == "retracted":
            mark(claim, "retracted")
        elif claim.trust == "stranger" and any(each.trust != "stranger" for each in standing):
            mark(claim, "repeated" if same else "unverified", same)
        else:
            if same and not _says_more(claim, same):
                mark(claim, "repeated", same)
                winner = same
            else:
                mark(claim, "current")
                standing.append(winner := claim)
            for each in [each for each in standing if each is not winner]:
                if each is same or _overrides(claim, each) or (len(standing) > _MOST_SIDES and not each.is_correction):
                    standing.remove(each)
                    mark(each, "replaced", replace(winner, said_at=claim.said_at))
    for each in standing:
        mark(each, "disputed" if len(standing) > 1 else "current")
    return list(settled.values())


def _agree(later: Claim, earlier: Claim) -> bool:
    if later.kind != earlier.kind:
        return False
    if earlier.is_correction and later.value:
        return names(folded(earlier.text), folded(value_of(later)))
    if later.value and earlier.value and family(later.kind) == "state":
        return terms(later.value) == terms(earlier.value) and later.said_at - earlier.said_at <= DISAGREEMENT_WINDOW
    if later.value and earlier.value:
        return _figure(later.value) == _figure(earlier.value)
    return folded(later.text) == folded(earlier.text)


def _figure(value: str) -> str:
    return "".join(value.casefold().replace(",", "").split()).removesuffix(".00")


def _says_more(later: Claim, earlier: Claim) -> bool:
    """Whether a claim that agrees with another should still take its place."""
    if later.is_correction or (earlier.trust == "stranger" and later.trust != "stranger"):
        return True
    return earlier.planned and not later.planned and (later.trust != "stranger" or later.author == earlier.author)


def _overrides(later: Claim, earlier: Claim) -> bool:
    if earlier.is_correction:
        return later.trust == "owner"
    if later.is_correction or later.author == earlier.author:
        return True
    if "stranger" in (later.trust, earlier.trust):
        return later.trust != "stranger"
    return (
        later.revises
        or family(later.kind) == "state"
        or (earlier.planned and not later.planned)
        or later.said_at - earlier.said_at > DISAGREEMENT_WINDOW
    )
