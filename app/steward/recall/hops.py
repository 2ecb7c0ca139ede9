"""One bounded hop from the best matches: along a thread, and to whatever replaced a claim."""

import numpy as np

from steward.recall.catalogue import Layout, Mask, Positions, Scores
from steward.recall.ranking import best
from steward.store.home import Home

_SEEDS = 5
_LINKS = 3
_THREAD_SHARE = 0.5
_SUCCESSOR_SHARE = 0.9


def hop(home: Home, layout: Layout, scores: Scores, visible: Mask) -> Scores:
    """`scores`, with each record linked to one of the best raised to a share of that one's score."""
    raised = scores.copy()
    for seed in best(scores, layout.at, _SEEDS):
        links = ((_thread(layout, seed), _THREAD_SHARE), (_successors(home, layout, seed), _SUCCESSOR_SHARE))
        for linked, share in links:
            reached = linked[visible[linked]][:_LINKS]
            raised[reached] = np.maximum(raised[reached], share * scores[seed])
    return raised


def _thread(layout: Layout, seed: int) -> Positions:
    """The message that the seed answers, then the first that answer it."""
    if layout.key[seed] < 0:
        return np.empty(0, np.intp)
    parent = np.flatnonzero((layout.ref == layout.parent[seed]) & (layout.key > 0))
    return np.concatenate([parent, np.flatnonzero(layout.parent == layout.ref[seed])])


def _successors(home: Home, layout: Layout, seed: int) -> Positions:
    """What was said later on the matters that the seed made claims about, the latest first."""
    rows = home.db.execute(
        "SELECT coalesce(later.message, -later.id) FROM claims AS earlier JOIN claims AS later USING (page, key) "
        "WHERE earlier.message = ? AND earlier.state IN ('replaced', 'disputed') AND later.id != earlier.id "
        "AND later.state IN ('current', 'disputed', 'replaced') AND later.said_at >= earlier.said_at "
        "ORDER BY later.said_at DESC",
        (int(layout.key[seed]),),
    )
    return layout.records_at(row[0] for row in rows)
