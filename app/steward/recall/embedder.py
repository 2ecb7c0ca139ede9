"""Turning text into 384 numbers, on this machine."""

import functools
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from steward.recall.downloads import NoModel
from steward.recall.model import NAME, WEIGHTS, Model

DIMENSIONS = 384
_MAX_TOKENS = 256
_MAX_CHARACTERS = 4000
_LETTERS_IN_A_KNOWN_TOKEN = 2


class Embedder:
    """Safe to share between threads."""

    def __init__(self, model: Model) -> None:
        self._session = open_session(model.weights)
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._tokenizer = open_tokenizer(model.vocabulary, _MAX_TOKENS)
        self.fingerprint = model.fingerprint

    def embed(self, text: str) -> NDArray[np.float32]:
        """A unit vector. One text at a time: in a batch, a quantised model lets each text shift the others."""
        ids = np.array([self._tokenizer.encode(readable(text)).ids], dtype=np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {name: known[name] for name in self._inputs})[0][0]
        mean = tokens.mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), dtype=np.float32)

    def understands(self, text: str) -> bool:
        """The pinned model spells out codes and other scripts letter by letter, and finds them all alike."""
        if self.fingerprint != WEIGHTS.sha256:
            return True
        ids = self._tokenizer.encode(readable(text), add_special_tokens=False).ids
        return sum(map(str.isalpha, self._tokenizer.decode(ids))) > _LETTERS_IN_A_KNOWN_TOKEN * len(ids)

    def knows(self, word: str) -> bool:
        """Whether the model has a token for the whole word, as it has for common English words and names."""
        return len(self._tokenizer.encode(readable(word), add_special_tokens=False).ids) == 1


def open_session(graph: Path | bytes) -> Any:
    """An ONNX Runtime session on one core, with telemetry off."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read once, as the library loads.
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def open_tokenizer(vocabulary: Path, most_tokens: int) -> Any:
    from tokenizers import Tokenizer, Truncation  # Not loaded when search goes by words alone.

    tokenizer = Tokenizer.from_file(vocabulary)
    tokenizer.padding = None
    tokenizer.truncation = Truncation(most_tokens)
    return tokenizer.compile()


def readable(text: str) -> str:
    """What a tokenizer can take: bounded, and without lone surrogates."""
    return text[:_MAX_CHARACTERS].encode(errors="replace").decode()


def load(model: Model) -> Embedder:
    """Loaded once for the process."""
    loaded = _try_loading(model)
    if isinstance(loaded, str):
        raise NoModel(f"The embedding model in {model.folder} cannot be used: {loaded}. Replace it with {NAME}.")
    return loaded


@functools.lru_cache(maxsize=1)
def _try_loading(model: Model) -> Embedder | str:
    try:
        embedder = Embedder(model)
        shape = embedder.embed("test").shape
    except Exception as error:  # ONNX Runtime's errors have no narrower base.
        return " ".join(str(error).split())[:200].rstrip(".")
    return embedder if shape == (DIMENSIONS,) else f"it does not give {DIMENSIONS} numbers for each token"
