"""Which of the claims under one key stand, and what replaced the others."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from steward.memory.claim_text import names, topic_of, value_of
from steward.memory.claims import STANDING, Claim, State
from steward.memory.topics import family, terms
from steward_protocol.language.words import folded

DISAGREEMENT_WINDOW = timedelta(days=14)
_MOST_SIDES = 4
_CLOCK_ERROR = timedelta(days=1)
_ENDS_A_PLAN = re.compile(
    r"\b(?:cancell?ed|called off|done|complete|finished|took place|went ahead|happened|held|passed|failed|closed"
    r"|shipped|launched|live|delivered|signed|filed|submitted)",
    re.IGNORECASE,
)


def is_misdated(claim: Claim, now: datetime) -> bool:
    return claim.message is not None and claim.said_at > now + _CLOCK_ERROR


def misdated_first(claims: Sequence[Claim], now: datetime) -> list[Claim]:
    """A message dated in the future counts as the oldest, so that any other word replaces it."""
    start = min([now, *(claim.said_at for claim in claims)]) - DISAGREEMENT_WINDOW - _CLOCK_ERROR
    return [replace(claim, said_at=start) if is_misdated(claim, now) else claim for claim in claims]


def with_plans_settled(claims: Sequence[Claim]) -> list[Claim]:
    """One page's claims. A later report that the thing was done or called off replaces the date planned for it."""
    outcomes = defaultdict(list)
    for claim in in_order_said(claims):
        is_believed = claim.trust != "stranger" and claim.state in (*STANDING, "replaced")
        if is_believed and claim.kind in ("status", "decision") and _ENDS_A_PLAN.search(claim.value):
            outcomes[terms(topic_of(claim))[-1:]].append(claim)

    def settled(plan: Claim) -> Claim:
        planned = terms(topic_of(plan))
        for outcome in outcomes.get(planned[-1:], ()):
            reported = set(terms(topic_of(outcome)))
            if outcome.said_at > plan.said_at and _is_meant(reported, plan, plans):
                return replace(plan, state="replaced", valid_until=outcome.said_at, replaced_by=outcome.id)
        return plan

    plans = {each.id: each for each in claims if each.kind == "date" and each.planned and each.state in STANDING}
    return [settled(claim) if claim.id in plans else claim for claim in claims]


def _is_meant(reported: set[str], plan: Claim, plans: dict[int, Claim]) -> bool:
    """ "The survey is done" settles the roof survey, unless a drain survey is planned too."""
    planned = set(terms(topic_of(plan)))
    if reported >= planned:
        return True
    return {each.key for each in plans.values() if reported <= set(terms(topic_of(each)))} == {plan.key}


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
    if later.kind == "contact" and later.value and earlier.value:
        return folded(later.value) == folded(earlier.value)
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
        or family(later.kind) in ("state", "term")
        or (earlier.planned and not later.planned)
        or later.said_at - earlier.said_at > DISAGREEMENT_WINDOW
    )
