"""Two weighted sums of a candidate's features: one ranks the candidates, and the other says whether to answer.

The weights are round numbers, set by trial. The reranker and the reader do most of the work, and the rest is what
they cannot know. `Features` says what each one means.
"""

import math

from steward_agent.answer.candidates import Candidate

SURE = 0.0
"""The least confidence that gives an answer."""
RELATED = -3.5
"""The least that gives the closest passages."""

_FOR_THE_READER = 3.0
_MOST_ODDS = 0.6
"""The reader can be very sure of a value in a passage about something else."""

Scored = tuple[float, Candidate]
"""A candidate and how well it matches the question's topic."""


def rank(candidates: list[Candidate]) -> list[Scored]:
    """Best first. The reader counts towards the order but not the match, as it reads only a few."""
    return sorted(((_match(each), each) for each in candidates), key=_total, reverse=True)


def _total(scored: Scored) -> float:
    match, candidate = scored
    return match + _FOR_THE_READER * candidate.features.odds


def _match(candidate: Candidate) -> float:
    has = candidate.features
    return (
        2.6 * has.relevance
        + 1.2 * has.found
        + 1.5 * has.sentence_cover
        + 1.0 * has.message_cover
        + 1.5 * has.exact_value
        + 2.0 * has.own_contact
        + 0.5 * has.change
        - 1.5 * has.lacks_value
        - 2.5 * has.already_past
        - 1.5 * has.asks
        - 3.0 * has.is_subject
        - 2.0 * has.is_later
        - 2.0 * has.rival
        - 3.0 * has.off_topic
    )


def confidence(ranked: list[Scored]) -> float:
    """Roughly the log odds that the best candidate is right."""
    has = ranked[0][1].features
    return (
        0.5 * has.relevance
        + 0.7 * max(each.features.relevance for _, each in ranked)
        + 1.2 * min(has.odds, _MOST_ODDS)
        + 1.4 * _agreement(ranked)
        + 0.7 * has.found
        + 1.0 * has.message_cover
        + 1.0 * has.exact_value
        + 1.0 * has.own_contact
        - 0.7 * has.missing_name
        - 0.6 * has.unchecked
        - (5.0 if has.missing_verb else 2.5) * has.only_planned
        - 4.0 * has.already_past
        - 1.5 * has.is_subject
        - 1.5 * has.lacks_value
        - 3.0 * has.rival
        - 3.0 * has.off_topic
        - 2.3
    )


def _agreement(ranked: list[Scored]) -> float:
    """The share of all the candidates' weight that lies with the best one's message, or with its value."""
    best = ranked[0][1]
    weights = [(math.exp(_total(each) - _total(ranked[0])), each[1]) for each in ranked]
    agreeing = (weight for weight, each in weights if each.passage.ref == best.passage.ref or each.agrees_with(best))
    return sum(agreeing) / sum(weight for weight, _ in weights)
