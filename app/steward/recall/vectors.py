"""Stored vectors: a byte for each number, in the database and in memory."""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from steward.memory.claims import NOTES
from steward.recall import index
from steward.recall.embedder import DIMENSIONS, Embedder
from steward.store.home import Home

_SCALE = 254  # No number of a unit vector this long comes near 0.5.
_BLOCK = 256  # Rows that fit the processor's cache once they are widened to floats.
_MOST_CORES = 4
_LACKING = (
    "FROM search_passages WHERE id > (SELECT embedded_through FROM search_state) AND +wants_vector "
    "AND NOT EXISTS (SELECT 1 FROM search_vectors WHERE passage = search_passages.id)"
)


def lacking(home: Home) -> list[int]:
    """The passages that wait for a vector, newest first."""
    return [row[0] for row in home.db.execute(f"SELECT id {_LACKING} ORDER BY at DESC, id DESC")]


def note_progress(home: Home) -> None:
    """Remember up to which passage none waits, so that the next look starts there."""
    with home.transaction() as db:
        (through,) = db.execute(
            f"SELECT coalesce((SELECT min(id) - 1 {_LACKING}), (SELECT max(id) FROM search_passages), 0)"
        ).fetchone()
        db.execute("UPDATE search_state SET embedded_through = ?1 WHERE embedded_through < ?1", (through,))


def lacking_notes(home: Home, most: int) -> list[int]:
    """Those that belong to live notes."""
    live = "SELECT id FROM claims WHERE page = ? AND state = 'current'"
    rows = home.db.execute(f"SELECT id {_LACKING} AND claim IN ({live}) ORDER BY id DESC LIMIT ?", (NOTES, most))
    return [row[0] for row in rows]


def embed(home: Home, encoder: Embedder, passages: Iterable[int]) -> None:
    texts = {each: text for each in passages if (text := index.text_to_embed(home, each)) is not None}
    with ThreadPoolExecutor(min(_MOST_CORES, len(os.sched_getaffinity(0)))) as pool:
        made = list(pool.map(encoder.embed, texts.values()))
    save(home, zip(texts, made, strict=True))


def counts(home: Home) -> tuple[int, int]:
    """How many passages have a vector, and how many wait for one."""
    row = home.db.execute(f"SELECT (SELECT count(*) FROM search_vectors), (SELECT count(*) {_LACKING})").fetchone()
    return row[0], row[1]


def made_by(home: Home) -> str:
    """The fingerprint of the model behind the stored vectors."""
    return str(home.db.execute("SELECT model FROM search_state").fetchone()[0])


def adopt_model(home: Home, fingerprint: str) -> None:
    """Drop the vectors if another model made them."""
    if made_by(home) != fingerprint:
        with home.transaction() as db:
            db.execute("DELETE FROM search_vectors")
            db.execute(
                "UPDATE search_state SET model = ?, embedded_through = 0, revision = revision + 1", (fingerprint,)
            )


def save(home: Home, vectors: Iterable[tuple[int, NDArray[np.float32]]]) -> None:
    """Store each passage's vector, unless the passage was erased while it was being embedded."""
    rows = [(np.rint(vector * _SCALE).clip(-127, 127).astype(np.int8).tobytes(), each) for each, vector in vectors]
    with home.transaction() as db:
        db.executemany(
            "INSERT OR IGNORE INTO search_vectors (passage, vector) SELECT id, ? FROM search_passages WHERE id = ?",
            rows,
        )


@dataclass(frozen=True)
class Matrix:
    """The vectors in memory. It grows by blocks, so that adding to it copies next to nothing."""

    passages: NDArray[np.int64]
    blocks: tuple[NDArray[np.int8], ...] = ()
    last: int = 0

    @classmethod
    def empty(cls) -> "Matrix":
        return cls(np.empty(0, np.int64))

    def extended(self, home: Home, last: int) -> "Matrix":
        """With the vectors stored since this one was loaded, up to row `last`."""
        passages, blocks = [self.passages], list(self.blocks)
        cursor = home.db.execute(
            "SELECT passage, vector FROM search_vectors WHERE id > ? AND id <= ?", (self.last, last)
        )
        while rows := cursor.fetchmany(_BLOCK):
            passages.append(np.array([row[0] for row in rows]))
            block = np.frombuffer(b"".join([row[1] for row in rows]), np.int8).reshape(-1, DIMENSIONS)
            if blocks and len(blocks[-1]) + len(block) <= _BLOCK:
                block = np.concatenate([blocks.pop(), block])
            blocks.append(block)
        return Matrix(np.concatenate(passages), tuple(blocks), last)

    def similarities(self, vector: NDArray[np.float32]) -> NDArray[np.float32]:
        """The cosine of `vector` with every row. Exact, and on one core."""
        scaled = vector / np.float32(_SCALE)
        cosines = [block.astype(np.float32) @ scaled for block in self.blocks]
        return np.concatenate([np.empty(0, np.float32), *cosines])
