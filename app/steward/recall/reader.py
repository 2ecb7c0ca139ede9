"""An extractive reader: it marks the words of a passage that answer a question, or finds that none do."""

import functools
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from steward.base.settings import Settings
from steward.recall.answer_models import VOCABULARY, WEIGHTS, AnswerModel
from steward.recall.downloads import Download, Pinned
from steward.recall.embedder import open_session, open_tokenizer, readable

_FILES = (
    Pinned(VOCABULARY, 1_355_881, "33465117406b9007673e8ba283f7f1383d9b5094df947481af60eec94ed7d7bd"),
    Pinned(WEIGHTS, 326_133_904, "39955cbf5f636762a2ef642b718c8c6e172d153c94a13de40b37efd00822cd80"),
)
MODEL = AnswerModel(
    Download("reader", "deepset/tinyroberta-squad2", _FILES), "span_finder", "Answers are less often right."
)

_MAX_QUESTION_TOKENS = 100
_MAX_WORD_TOKENS = 12
_MAX_TOKENS = 384


class Reader:
    """Safe to share between threads."""

    def __init__(self, graph: Path | bytes, vocabulary: Path) -> None:
        self._session = open_session(graph)
        self._tokenizer = open_tokenizer(vocabulary, _MAX_QUESTION_TOKENS)

    def score(self, question: str, words: Sequence[str]) -> NDArray[np.float32]:
        """For each word, its scores as the first and as the last of the answer.

        A first and a last add up to the log odds of those words against no answer at all. Words beyond the model's
        reach score minus infinity.
        """
        ids = self._tokenizer.encode(readable(question), encode_special_tokens=True).ids
        closing = ids[-1]
        ids.append(closing)  # Two of these divide a pair.
        bounds = [len(ids)]
        for word in words:
            encoded = self._tokenizer.encode(readable(f" {word}"), add_special_tokens=False, encode_special_tokens=True)
            if len(ids) + _MAX_WORD_TOKENS >= _MAX_TOKENS:
                break
            ids += encoded.ids[:_MAX_WORD_TOKENS]
            bounds.append(len(ids))
        ((by_token,),) = self._session.run(None, {"ids": np.array([[*ids, closing]], np.int64)})
        scores = np.full((len(words), 2), -np.inf, np.float32)
        for place, (start, end) in enumerate(pairwise(bounds)):
            scores[place] = by_token[start:end].max(axis=0) - by_token[0]
        return scores


def load(settings: Settings) -> Reader:
    """Loaded once for the process."""
    return _load(MODEL.locate(settings))


@functools.lru_cache(maxsize=1)
def _load(folder: Path) -> Reader:
    return Reader(MODEL.graph(folder), folder / VOCABULARY)
