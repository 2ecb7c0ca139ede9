"""One score for each record, from words, meaning, neighbours, people and dates. Pure arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from steward.recall.catalogue import Mask, Positions, Scores

NEIGHBOURS = (0.6, 0.45)
"""What a match counts for, one message away and two."""
ANSWER = 0.9
"""What a match in a question counts for in the message after it."""
NEIGHBOURS_MEANING = 0.5
NAMED_SENDER = 1.5
NAMED_PERIOD = 2.0
EVERY_TERM = 1.25
RELATED, CLOSE = 0.3, 0.5
"""Cosines: the least that is a match without a shared word, and that of a good match."""


@dataclass(frozen=True, kw_only=True)
class Signals:
    """Every array has one entry for each record, but for `follows`, which has one for each adjacent pair."""

    terms: Sequence[Scores]
    cosines: Scores | None
    brevity: Scores
    follows: Mask
    asks: Mask
    visible: Mask
    by_named_sender: Mask
    in_named_period: Mask


def rarity(term: Scores, visible: Mask) -> float:
    """BM25's inverse document frequency, among the visible records."""
    found, total = np.count_nonzero((term > 0) & visible), np.count_nonzero(visible)
    return float(np.log1p((total - found + 0.5) / (found + 0.5)))


def score(signals: Signals) -> Scores:
    """Zero for a record that does not match."""
    visible = signals.visible
    follows = signals.follows & visible[1:] & visible[:-1]
    reach = _reach(follows, signals.asks)
    # Each term counts once, from the record or from a neighbour: a reply seldom repeats the question's words.
    own, covered = np.zeros((2, len(visible)), np.float32)
    has_every_term = visible.copy()
    for term in signals.terms:
        weighted = term * signals.brevity * visible * np.float32(rarity(term, visible))
        own += weighted
        covered += np.maximum(weighted, _nearby(weighted, reach))
        has_every_term &= term == 1
    by_words = _scaled(covered)
    matches = (covered if len(signals.terms) > 1 else own) > 0

    by_meaning = _scaled(own)  # Stands in wherever there is no vector, so that new mail is not held back.
    if signals.cosines is not None:
        lacks_vector = np.isnan(signals.cosines)
        cosines = np.where(visible & ~lacks_vector, signals.cosines, 0)
        closeness = cosines / cosines.max(initial=CLOSE)
        by_meaning = np.where(lacks_vector, by_meaning, closeness)
        matches |= cosines >= RELATED

    # A message that stands alone is its own context; otherwise any chat would outrank an equally good mail.
    alone = np.ones_like(visible)
    alone[1:] &= ~follows
    alone[:-1] &= ~follows
    context = np.where(alone, NEIGHBOURS[0] * by_meaning, _nearby(by_meaning, reach))
    scores: Scores = (by_words + by_meaning + NEIGHBOURS_MEANING * context) * matches
    scores[has_every_term] *= EVERY_TERM
    scores[signals.by_named_sender] *= NAMED_SENDER
    scores[signals.in_named_period] *= NAMED_PERIOD
    return scores


def best(scores: Scores, at: NDArray[np.float64], limit: int) -> Positions:
    """The highest scores above zero. Of equals, the newer comes first."""
    found = np.flatnonzero(scores > 0)
    if len(found) > limit:
        found = found[scores[found] >= np.partition(scores[found], -limit)[-limit]]
    return found[np.lexsort((-at[found], -scores[found]))[:limit]]


def _reach(follows: Mask, asks: Mask) -> list[tuple[Scores, Scores]]:
    """At each distance, how much of a record's match passes to the later record, and how much to the earlier."""
    adjacent = np.float32(NEIGHBOURS[0]) * follows
    one_apart = np.float32(NEIGHBOURS[1]) * (follows[1:] & follows[:-1])
    return [(np.where(follows & asks[:-1], np.float32(ANSWER), adjacent), adjacent), (one_apart, one_apart)]


def _nearby(values: Scores, reach: Sequence[tuple[Scores, Scores]]) -> Scores:
    """For each record, the best of its neighbours' values, faded by distance."""
    nearby = np.zeros_like(values)
    for distance, (forward, back) in enumerate(reach, 1):
        np.maximum(nearby[distance:], values[:-distance] * forward, out=nearby[distance:])
        np.maximum(nearby[:-distance], values[distance:] * back, out=nearby[:-distance])
    return nearby


def _scaled(values: Scores) -> Scores:
    return values / np.float32(values.max(initial=0) or 1)
