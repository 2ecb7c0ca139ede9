"""Finding the embedding model: pinned and downloaded once for all homes, or taken from a folder."""

import fcntl
import functools
import hashlib
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from steward.base.clock import DAY
from steward.base.errors import StewardError, Untrusted
from steward.base.settings import Settings
from steward_protocol.files import write_atomically


@dataclass(frozen=True)
class Pinned:
    path: str
    size: int
    sha256: str


NAME = "Xenova/all-MiniLM-L6-v2"
WEIGHTS = Pinned(
    "onnx/model_quantized.onnx", 22_972_370, "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"
)
VOCABULARY = Pinned("tokenizer.json", 711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0")
_WEIGHTS_IN_A_FOLDER = (WEIGHTS.path, "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_FETCH_AGAIN = "Run `steward embeddings fetch` to try again, or set `embeddings` to a folder that holds the model."

Progress = Callable[[int, int], None]
"""Told how much is done, out of how much."""


@dataclass(frozen=True)
class Model:
    folder: Path
    weights: Path
    vocabulary: Path
    fingerprint: str
    """Vectors can be compared only when the same weights made them."""


class NoModel(StewardError):
    """Search has to go by words alone."""


def cache_folder() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "steward/models" / NAME.split("/")[1]


def locate(settings: Settings) -> Model:
    """The model that the settings choose, if it is on this machine. Never touches the network."""
    if settings.embeddings == "off":
        raise NoModel("The setting `embeddings` is off.")
    if settings.embeddings != "auto":
        return _in_folder(Path(settings.embeddings).expanduser())
    folder = cache_folder()
    if _is_cached(WEIGHTS) and _is_cached(VOCABULARY):
        return Model(folder, folder / WEIGHTS.path, folder / VOCABULARY.path, WEIGHTS.sha256)
    if _failure_note().is_file():
        raise NoModel(_failure_note().read_text(errors="replace"))
    raise NoModel("The embedding model is not here yet. `steward run` downloads it.")


def download_is_due(settings: Settings) -> bool:
    """A download that failed is left alone for a day."""
    if settings.embeddings != "auto" or (_is_cached(WEIGHTS) and _is_cached(VOCABULARY)):
        return False
    return not _failure_note().is_file() or time.time() - _failure_note().stat().st_mtime > DAY


def download(progress: Progress) -> None:
    """Fetch whichever pinned files the cache lacks. One whose SHA-256 is wrong is never kept."""
    folder = cache_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            missing = [file for file in (VOCABULARY, WEIGHTS) if not _is_cached(file)]
            try:
                _download(missing, progress)
            except StewardError as error:
                write_atomically(_failure_note(), str(error))
                raise
            _failure_note().unlink(missing_ok=True)
    except OSError as error:
        raise NoModel(f"Cannot write the embedding model to {folder}: {error.strerror}. {_FETCH_AGAIN}") from error


def _download(files: list[Pinned], progress: Progress) -> None:
    import httpx

    hub = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    done, total = 0, sum(file.size for file in files)
    for file in files:
        content = bytearray()
        try:
            url = f"{hub}/{NAME}/resolve/main/{file.path}"
            with httpx.stream("GET", url, follow_redirects=True, timeout=httpx.Timeout(60, connect=10)) as response:
                if response.status_code != httpx.codes.OK:
                    raise httpx.HTTPError(f"the hub answered {response.status_code}")
                for chunk in response.iter_bytes():
                    content += chunk
                    if len(content) > file.size:
                        break
                    progress(done + len(content), total)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise NoModel(f"The embedding model could not be downloaded ({error}). {_FETCH_AGAIN}") from error
        if hashlib.sha256(content).hexdigest() != file.sha256:
            raise Untrusted(f"The downloaded {file.path} is not the pinned file, so it was discarded. {_FETCH_AGAIN}")
        write_atomically(cache_folder() / file.path, bytes(content))
        done += file.size


def _in_folder(folder: Path) -> Model:
    vocabulary = folder / VOCABULARY.path
    for weights in (folder / name for name in _WEIGHTS_IN_A_FOLDER):
        if (fingerprint := _sha256(weights)) and vocabulary.is_file():
            return Model(folder, weights, vocabulary, fingerprint)
    raise NoModel(
        f"The setting `embeddings` names {folder}, which does not hold {VOCABULARY.path} and {WEIGHTS.path}. "
        f"Copy them there from {NAME}, or set it to auto or off."
    )


def _failure_note() -> Path:
    return cache_folder() / "failed.txt"


def _is_cached(file: Pinned) -> bool:
    return _sha256(cache_folder() / file.path) == file.sha256


def _sha256(path: Path) -> str | None:
    try:
        status = path.stat()
        return _sha256_of_version(path, status.st_ctime_ns, status.st_size)
    except OSError:
        return None


@functools.lru_cache(maxsize=8)
def _sha256_of_version(path: Path, changed: int, size: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
