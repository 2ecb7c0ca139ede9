"""A cross-encoder: it reads a question and a passage together, and scores how well the one answers the other."""

import functools
import hashlib
from contextlib import suppress
from pathlib import Path

import numpy as np

from steward.base.settings import Settings
from steward.recall.downloads import Download, NoModel, Pinned, sha256
from steward.recall.embedder import open_session, open_tokenizer, readable
from steward_protocol.files import write_atomically

WEIGHTS = Pinned("model.safetensors", 90_870_598, "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae")
VOCABULARY = Pinned("tokenizer.json", 711_396, "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66")
DOWNLOAD = Download("reranker", "cross-encoder/ms-marco-MiniLM-L6-v2", (VOCABULARY, WEIGHTS))
BY_WORDS = "Answers are chosen by words only."

_MAX_TOKENS = 160  # Of the question, and again of the passage.
_GRAPH = "graph-1-{}.onnx"
"""Named after its own SHA-256. Raise the number when `bert_graph` changes."""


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
    """Loaded once for the process. Only the pinned weights will do, as answers are calibrated on their scores."""
    if settings.embeddings == "off":
        raise NoModel("The setting `embeddings` is off.")
    chosen = [] if settings.embeddings == "auto" else [Path(settings.embeddings).expanduser() / "reranker"]
    for folder in (*chosen, DOWNLOAD.folder):
        if sha256(folder / VOCABULARY.path) == VOCABULARY.sha256 and (
            _assembled() or sha256(folder / WEIGHTS.path) == WEIGHTS.sha256
        ):
            return _load(folder)
    if chosen:
        raise NoModel(f"Copy {WEIGHTS.path} and {VOCABULARY.path} from {DOWNLOAD.name} to {chosen[0]}.")
    raise DOWNLOAD.why_absent()


def is_assembled() -> bool:
    """Whether the cache holds all that `load` needs. Cheaper than hashing the published weights."""
    return sha256(DOWNLOAD.folder / VOCABULARY.path) == VOCABULARY.sha256 and _assembled() is not None


def _assembled() -> Path | None:
    graphs = DOWNLOAD.folder.glob(_GRAPH.format("*"))
    return next((path for path in graphs if path.name == _GRAPH.format(sha256(path))), None)


@functools.lru_cache(maxsize=1)
def _load(folder: Path) -> Reranker:
    return Reranker(_assembled() or _assemble(folder / WEIGHTS.path), folder / VOCABULARY.path)


def _assemble(weights: Path) -> bytes:
    from steward.recall.bert_graph import assemble  # onnx is slow to import, and needed once.

    graph = assemble(weights)
    with suppress(OSError):  # With a cache that cannot be written, each process assembles its own.
        DOWNLOAD.folder.mkdir(parents=True, exist_ok=True)
        write_atomically(DOWNLOAD.folder / _GRAPH.format(hashlib.sha256(graph).hexdigest()), graph)
    return graph
