"""What a searcher keeps in memory: a row of numbers for each passage, and no text but people's names.

A record is what a search can return: a message, or a claim that cites none. Records are laid out conversation by
conversation, in order of time, so that a record's neighbours are next to it in every array.
"""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from steward.recall.people import Names
from steward.recall.vectors import Matrix
from steward.store.home import Home

SOURCES = ("mail", "slack", "memory")
Mask = NDArray[np.bool_]
Scores = NDArray[np.float32]
Positions = NDArray[np.intp]

_PAUSE_SECONDS = 6 * 3600  # Chat on either side of a longer silence is not one exchange.
_REST_WEIGHT = 0.5
_LENGTH_PENALTY = 0.15
# Refs and identities are held as hashes, which are only ever compared within this process.
_ROW = np.dtype(
    [
        *[(name, np.int64) for name in ("id", "record", "claim", "strand", "ref", "parent", "sender")],
        *[("at", np.float64), ("length", np.int32), ("is_rest", np.bool_), ("source", np.int8), ("asks", np.bool_)],
    ]
)
_LOAD = """
    SELECT passages.id, coalesce(passages.message, -claim), coalesce(claim, 0),
        iif(venue = 'mail', conversation, coalesce(parent, conversation, claim)), ref, parent,
        coalesce(sender, author), passages.at, iif(part = 'text' OR ref IS NULL, stop - start, 0),
        part IN ('rest', 'file'),
        CASE WHEN venue = 'mail' THEN 0 WHEN venue IS NOT NULL THEN 1 ELSE 2 END, asks, iif(bulk, '', sender_name)
    FROM search_passages AS passages
    LEFT JOIN messages ON messages.id = passages.message LEFT JOIN claims ON claims.id = claim
    WHERE passages.id > ? AND passages.id <= ?"""


class Layout:
    """Passages, and the records that they belong to."""

    def __init__(self, rows: NDArray[Any], senders: frozenset[tuple[str, str]], last: int) -> None:
        self.rows, self.senders, self.last = rows, senders, last
        self.names = Names(senders)
        self.passage_ids = np.ascontiguousarray(rows["id"])
        self.passage_weight = np.where(rows["is_rest"], _REST_WEIGHT, 1).astype(np.float32)

        self._sorted_keys, firsts, groups = np.unique(rows["record"], return_index=True, return_inverse=True)
        order = np.lexsort((self._sorted_keys, rows["at"][firsts], rows["strand"][firsts]))
        self._position_of_key = np.argsort(order)
        self.record_of: Positions = self._position_of_key[groups]
        self.size = len(order)

        firsts = firsts[order]
        self.key: NDArray[np.int64] = rows["record"][firsts]
        """A message's row id, or the negative of a claim's."""
        self.at: NDArray[np.float64] = rows["at"][firsts]
        self.sender, self.source = rows["sender"][firsts], rows["source"][firsts]
        self.ref, self.parent = rows["ref"][firsts], rows["parent"][firsts]

        strand = rows["strand"][firsts]
        unbroken = (np.diff(self.at) <= _PAUSE_SECONDS) | (self.source[1:] == SOURCES.index("mail"))
        self.follows: Mask = (strand[1:] == strand[:-1]) & unbroken
        """For each record but the last, whether the next one continues its exchange."""
        self.asks: Mask = np.bincount(self.record_of, rows["asks"], self.size) > 0
        self._length = np.bincount(self.record_of, rows["length"], self.size).astype(np.float32)

    @classmethod
    def empty(cls) -> "Layout":
        return cls(np.empty(0, _ROW), frozenset(), 0)

    def extended(self, db: sqlite3.Connection, last: int) -> "Layout":
        """With the passages stored since this one was loaded, up to row `last`."""
        chunks, senders = [self.rows], set(self.senders)
        cursor = db.execute(_LOAD, (self.last, last))
        while rows := cursor.fetchmany(4096):
            chunks.append(np.array([(*row[:3], *map(hash, row[3:7]), *row[7:12]) for row in rows], _ROW))
            senders.update((row[6], row[12]) for row in rows if row[12])
        return Layout(np.concatenate(chunks), frozenset(senders), last)

    def brevity(self, visible: Mask) -> Scores:
        """What each record's length leaves of a match, measured against the visible records alone."""
        typical = max(self._length[visible].sum(dtype=np.float64) / max(np.count_nonzero(visible), 1), 1)
        return (1 + self._length / np.float32(typical)) ** np.float32(-_LENGTH_PENALTY)

    def passages_at(self, ids: NDArray[np.int64]) -> Positions:
        """Where these passages are. Any stored since this was loaded are left out."""
        return _find(self.passage_ids, ids)[0]

    def records_at(self, keys: Iterable[int]) -> Positions:
        return self._position_of_key[_find(self._sorted_keys, np.fromiter(keys, np.int64))[0]]

    def among(self, keys: Iterable[int]) -> Mask:
        mask = np.zeros(self.size, np.bool_)
        mask[self.records_at(keys)] = True
        return mask

    def sent_by(self, parties: Iterable[str]) -> Mask:
        return np.isin(self.sender, np.fromiter(map(hash, parties), np.int64), kind="sort")

    def best_of(self, passages: Positions, scores: Scores) -> Scores:
        """For each record, the highest score among these passages of it."""
        best = np.zeros(self.size, np.float32)
        np.maximum.at(best, self.record_of[passages], scores)
        return best


@dataclass(frozen=True)
class Catalogue:
    """Never changed once made, so threads can share it."""

    revision: int | None = None
    layout: Layout = field(default_factory=Layout.empty)
    matrix: Matrix = field(default_factory=Matrix.empty)
    embedded: Positions = field(default_factory=lambda: np.empty(0, np.intp))
    """The passage of each row of the matrix that `usable` keeps."""
    usable: Mask = field(default_factory=lambda: np.empty(0, np.bool_))

    def refreshed(self, home: Home, fingerprint: str | None) -> "Catalogue":
        """Up to date with the index: additions are appended, and any other change loads it afresh."""
        revision, model, last_passage, last_vector = home.db.execute(
            "SELECT revision, model, (SELECT coalesce(max(id), 0) FROM search_passages), "
            "(SELECT coalesce(max(id), 0) FROM search_vectors) FROM search_state"
        ).fetchone()
        kept = self if revision == self.revision else Catalogue(revision)
        layout, matrix = kept.layout, kept.matrix
        if layout.last != last_passage:
            layout = layout.extended(home.db, last_passage)
        if model == fingerprint and matrix.last != last_vector:
            matrix = matrix.extended(home, last_vector)
        if layout is kept.layout and matrix is kept.matrix:
            return kept
        return Catalogue(revision, layout, matrix, *_find(layout.passage_ids, matrix.passages))


def _find(ordered: NDArray[np.int64], wanted: NDArray[np.int64]) -> tuple[Positions, Mask]:
    """The places in `ordered` of those of `wanted` that are there, and which those are."""
    places = np.searchsorted(ordered, wanted)
    present = places < len(ordered)
    present[present] = ordered[places[present]] == wanted[present]
    return places[present], present
