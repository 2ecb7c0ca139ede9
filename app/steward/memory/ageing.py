"""Which standing claims look out of date, and which are left off a page to keep it short."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta

from steward.base.fair_share import taking_turns
from steward.memory.claims import STANDING, Claim
from steward.memory.topics import alike, terms

MOST_OF_A_KIND = 12
MOST_TERMS = 100
MOST_COMING = 60
MOST_FROM_STRANGERS = 8
QUIET_DAYS = {"blocker": 21, "count": 21, "role": 365}
ARCHIVE_AFTER = timedelta(days=90)

_COUNT = re.compile(r"\d+ (?:\w+ )?(?:outstanding|open|left|remaining|pending)")


def aged(claims: Sequence[Claim], now: datetime) -> list[Claim]:
    """One page's settled claims, with `stale` and `archived` set."""
    last_heard = {claim.id: claim.said_at for claim in claims}
    for claim in claims:
        if claim.state == "repeated" and claim.replaced_by and claim.trust != "stranger":
            last_heard[claim.replaced_by] = max(last_heard[claim.replaced_by], claim.said_at)
    standing = [claim for claim in claims if claim.state in STANDING]
    standing.sort(key=lambda claim: (claim.trust != "stranger", last_heard[claim.id], claim.id), reverse=True)
    flagged: dict[int, Claim] = {}
    shown: Counter[str] = Counter()
    outcomes = [each for each in standing if each.kind == "status" and each.trust != "stranger"]
    for claim in taking_turns(standing, lambda each: (each.author, _shelf(each)), places=MOST_OF_A_KIND // 2):
        shelf = _shelf(claim)
        full = shown[shelf] >= _room(claim, now)
        overdue = None if full else _overdue(claim, last_heard[claim.id], outcomes, now)
        archived = not claim.is_correction and (full or (overdue or timedelta()) > ARCHIVE_AFTER)
        shown[shelf] += not (archived or claim.is_correction)
        flagged[claim.id] = replace(claim, stale=overdue is not None, archived=archived)
    return [flagged.get(claim.id) or replace(claim, stale=False, archived=False) for claim in claims]


def is_upcoming(claim: Claim, now: datetime) -> bool:
    return claim.kind == "date" and claim.planned and claim.value >= now.date().isoformat()


def _shelf(claim: Claim) -> str:
    return "stranger" if claim.trust == "stranger" else claim.kind


def _room(claim: Claim, now: datetime) -> int:
    """How many may be on its shelf before this claim is left off."""
    if claim.trust == "stranger":
        return MOST_FROM_STRANGERS
    return MOST_COMING if is_upcoming(claim, now) else MOST_TERMS if claim.kind == "term" else MOST_OF_A_KIND


def _overdue(claim: Claim, last_heard: datetime, outcomes: Sequence[Claim], now: datetime) -> timedelta | None:
    """For how long there should have been news of it, or None."""
    if claim.is_correction:
        return None
    if claim.kind == "date" and claim.planned:
        planned = date.fromisoformat(claim.value)
        reported = any(
            each.said_at.date() >= planned and alike(terms(each.topic), terms(claim.topic)) for each in outcomes
        )
        overdue = timedelta() if reported else now.date() - planned
    elif claim.kind in QUIET_DAYS:
        overdue = now - last_heard - timedelta(days=QUIET_DAYS[claim.kind])
    elif claim.kind == "amount" and _COUNT.fullmatch(claim.value):
        overdue = now - last_heard - timedelta(days=QUIET_DAYS["count"])
    else:
        return None
    return overdue if overdue > timedelta() else None
