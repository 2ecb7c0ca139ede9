"""A cross-encoder: it reads a question and a passage together, and scores how well the one answers the other."""

import functools
from pathlib import Path

import numpy as np

from steward.base.settings import Settings
from steward.recall.answer_models import VOCABULARY, WEIGHTS, AnswerModel
from steward.recall.downloads import Download, Pinned
from steward.recall.embedder import open_session, open_tokenizer, readable

_FILES = (
    Pinned(VOCABULARY, 711_396, "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66"),
    Pinned(WEIGHTS, 90_870_598, "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"),
)
MODEL = AnswerModel(
    Download("reranker", "cross-encoder/ms-marco-MiniLM-L6-v2", _FILES),
    "cross_encoder",
    "Answers are chosen by words only.",
)

_MAX_TOKENS = 160  # Of the question, and again of the passage.


class Reranker:
    """Safe to share between threads."""

    def __init__(self, graph: Path | bytes, vocabulary: Path) -> None:
        self._session = open_session(graph)
        self._tokenizer = open_tokenizer(vocabulary, _MAX_TOKENS)

    def score(self, question: str, passage: str) -> float:
        """From about -11 (unrelated) to 11. One pair at a time, so that no other text shifts the quantisation."""
        first = self._tokenizer.encode(readable(question)).ids
        second = self._tokenizer.encode(readable(passage)).ids[1:]  # A pair has one opening token.
        inputs = {"ids": [[*first, *second]], "segments": [[0] * len(first) + [1] * len(second)]}
        (score,) = self._session.run(None, {name: np.array(value, np.int64) for name, value in inputs.items()})
        return float(score.item())


def load(settings: Settings) -> Reranker:
    """Loaded once for the process."""
    return _load(MODEL.locate(settings))


@functools.lru_cache(maxsize=1)
def _load(folder: Path) -> Reranker:
    return Reranker(MODEL.graph(folder), folder / VOCABULARY)
