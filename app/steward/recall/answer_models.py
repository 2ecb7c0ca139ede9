"""Finding the files of a model that `ask` uses, and keeping the graph that is assembled from its weights."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from steward.base.settings import Settings
from steward.recall.downloads import Download, NoModel, sha256
from steward_protocol.files import write_atomically

VOCABULARY, WEIGHTS = "tokenizer.json", "model.safetensors"

_GRAPH = "graph-1-{}.onnx"
"""Named after its own SHA-256. Raise the number when a graph of `bert_graph` changes."""


@dataclass(frozen=True)
class AnswerModel:
    download: Download
    architecture: Literal["cross_encoder", "span_finder"]
    """The function of `bert_graph` that assembles it."""
    without_it: str
    """What the owner is told when it is missing."""

    def locate(self, settings: Settings) -> Path:
        """Its folder. Only the pinned weights will do, as answers are calibrated on their scores."""
        if settings.embeddings == "off":
            raise NoModel("The setting `embeddings` is off.")
        download = self.download
        chosen = [] if settings.embeddings == "auto" else [Path(settings.embeddings).expanduser() / download.purpose]
        for folder in (*chosen, download.folder):
            if self._has(folder, VOCABULARY) and (self._assembled() or self._has(folder, WEIGHTS)):
                return folder
        if chosen:
            raise NoModel(f"Copy {WEIGHTS} and {VOCABULARY} from {download.name} to {chosen[0]}.")
        raise download.why_absent()

    def is_assembled(self) -> bool:
        """Whether the cache holds all that is needed to run it. Every run asks, so the graph is hashed only for use."""
        folder = self.download.folder
        return self._has(folder, VOCABULARY) and any(folder.glob(_GRAPH.format("*")))

    def graph(self, folder: Path) -> Path | bytes:
        if kept := self._assembled():
            return kept
        from steward.recall import bert_graph  # onnx is slow to import, and needed once.

        graph: bytes = getattr(bert_graph, self.architecture)(folder / WEIGHTS)
        with suppress(OSError):  # With a cache that cannot be written, each process assembles its own.
            self.download.folder.mkdir(parents=True, exist_ok=True)
            write_atomically(self.download.folder / _GRAPH.format(hashlib.sha256(graph).hexdigest()), graph)
        return graph

    def _has(self, folder: Path, name: str) -> bool:
        return any(each.path == name and each.sha256 == sha256(folder / name) for each in self.download.files)

    def _assembled(self) -> Path | None:
        """A damaged graph is removed, so that the next run fetches whatever it takes to assemble another."""
        for path in self.download.folder.glob(_GRAPH.format("*")):
            if path.name == _GRAPH.format(sha256(path)):
                return path
            with suppress(OSError):
                path.unlink()
        return None
