"""Matching a query against the index: by its terms, its meaning and its date."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from steward.recall import index, people
from steward.recall.catalogue import Catalogue, Layout, Mask, Positions, Scores
from steward.recall.periods import Period
from steward.recall.query import Term
from steward.store.home import Home


@dataclass(frozen=True)
class Match:
    passages: Positions
    strengths: Scores
    """For each of those passages, up to 1."""
    records: Scores
    """For every record, up to 1."""


def match_term(home: Home, layout: Layout, term: Term) -> Match:
    passages = layout.passages_at(np.fromstring(index.matching(home, term.phrases), np.int64, sep=","))
    strengths = layout.passage_weight[passages]
    records = layout.best_of(passages, strengths)
    if term.parties:
        records[layout.sent_by(people.with_links(home, term.parties))] = 1
    if term.page:
        cited = home.db.execute(
            "SELECT coalesce(message, -id) FROM claims WHERE page = ? AND state != 'retracted'", (term.page,)
        )
        records[layout.records_at(row[0] for row in cited)] = 1
    return Match(passages, strengths, records)


def match_meaning(catalogue: Catalogue, vector: NDArray[np.float32]) -> Match:
    """Cosines. A record that has no vector yet gets NaN."""
    layout, passages = catalogue.layout, catalogue.embedded
    cosines = catalogue.matrix.similarities(vector)[catalogue.usable]
    has_vector = np.zeros(layout.size, np.bool_)
    has_vector[layout.record_of[passages]] = True
    return Match(passages, cosines, np.where(has_vector, layout.best_of(passages, cosines), np.float32("nan")))


def sent_in(layout: Layout, period: Period) -> Mask:
    mask = np.zeros(layout.size, np.bool_)
    for start, stop in period.spans:
        mask |= (layout.at >= start) & (layout.at < stop)
    return mask
