"""Finding the embedding model: in the cache, or in a folder that the settings name."""

from dataclasses import dataclass
from pathlib import Path

from steward.base.settings import Settings
from steward.recall.downloads import Download, NoModel, Pinned, sha256

NAME = "Xenova/all-MiniLM-L6-v2"
WEIGHTS = Pinned(
    "onnx/model_quantized.onnx", 22_972_370, "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"
)
VOCABULARY = Pinned("tokenizer.json", 711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0")
_WEIGHTS_IN_A_FOLDER = (WEIGHTS.path, "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
DOWNLOAD = Download("embedding model", NAME, (VOCABULARY, WEIGHTS))


@dataclass(frozen=True)
class Model:
    folder: Path
    weights: Path
    vocabulary: Path
    fingerprint: str
    """Vectors can be compared only when the same weights made them."""


def locate(settings: Settings) -> Model:
    """The model that the settings choose, if it is on this machine. Never touches the network."""
    if settings.embeddings == "off":
        raise NoModel("The setting `embeddings` is off.")
    if settings.embeddings != "auto":
        return _in_folder(Path(settings.embeddings).expanduser())
    folder = DOWNLOAD.folder
    if DOWNLOAD.missing_from(folder):
        raise DOWNLOAD.why_absent()
    return Model(folder, folder / WEIGHTS.path, folder / VOCABULARY.path, WEIGHTS.sha256)


def _in_folder(folder: Path) -> Model:
    vocabulary = folder / VOCABULARY.path
    for weights in (folder / name for name in _WEIGHTS_IN_A_FOLDER):
        if (fingerprint := sha256(weights)) and vocabulary.is_file():
            return Model(folder, weights, vocabulary, fingerprint)
    raise NoModel(
        f"The setting `embeddings` names {folder}, which does not hold {VOCABULARY.path} and {WEIGHTS.path}. "
        f"Copy them there from {NAME}, or set it to auto or off."
    )
