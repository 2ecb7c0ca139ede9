"""Models' files: pinned by SHA-256, and downloaded once for all homes."""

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
from steward_protocol.files import write_atomically

_FETCH_AGAIN = "Run `steward embeddings fetch` to try again, or set `embeddings` to a folder that holds the model."

Progress = Callable[[int, int], None]
"""Told how much is done, out of how much."""


class NoModel(StewardError):
    """Search, or ask, has to go by words alone."""


@dataclass(frozen=True)
class Pinned:
    path: str
    size: int
    sha256: str


@dataclass(frozen=True)
class Download:
    purpose: str
    """What messages call it, such as "embedding model"."""
    name: str
    """Its name on the model hub."""
    files: tuple[Pinned, ...]

    @property
    def folder(self) -> Path:
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        return cache / "steward/models" / self.name.split("/")[1]

    def missing_from(self, folder: Path) -> list[Pinned]:
        return [file for file in self.files if sha256(folder / file.path) != file.sha256]

    def why_absent(self) -> NoModel:
        if self._failure_note.is_file():
            return NoModel(self._failure_note.read_text(errors="replace"))
        return NoModel(f"The {self.purpose} is not here yet. `steward run` downloads it.")

    def is_due(self) -> bool:
        """A download that failed is left alone for a day."""
        failed_lately = self._failure_note.is_file() and time.time() - self._failure_note.stat().st_mtime <= DAY
        return not failed_lately and bool(self.missing_from(self.folder))

    def fetch(self, progress: Progress) -> None:
        """Fetch whichever files the cache lacks. One whose SHA-256 is wrong is never kept."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with (self.folder / "lock").open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                try:
                    self._fetch(self.missing_from(self.folder), progress)
                except StewardError as error:
                    write_atomically(self._failure_note, str(error))
                    raise
                self._failure_note.unlink(missing_ok=True)
        except OSError as error:
            problem = f"Cannot write the {self.purpose} to {self.folder}: {error.strerror}."
            raise NoModel(f"{problem} {_FETCH_AGAIN}") from error

    @property
    def _failure_note(self) -> Path:
        return self.folder / "failed.txt"

    def _fetch(self, files: list[Pinned], progress: Progress) -> None:
        import httpx  # Slow to import, and needed once.

        hub = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
        done, total = 0, sum(file.size for file in files)
        for file in files:
            content = bytearray()
            try:
                url, timeout = f"{hub}/{self.name}/resolve/main/{file.path}", httpx.Timeout(60, connect=10)
                with httpx.stream("GET", url, follow_redirects=True, timeout=timeout) as response:
                    if response.status_code != httpx.codes.OK:
                        raise httpx.HTTPError(f"the hub answered {response.status_code}")
                    for chunk in response.iter_bytes():
                        content += chunk
                        if len(content) > file.size:
                            break
                        progress(done + len(content), total)
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                raise NoModel(f"The {self.purpose} could not be downloaded ({error}). {_FETCH_AGAIN}") from error
            if hashlib.sha256(content).hexdigest() != file.sha256:
                problem = f"The downloaded {file.path} is not the pinned file, so it was discarded."
                raise Untrusted(f"{problem} {_FETCH_AGAIN}")
            write_atomically(self.folder / file.path, bytes(content))
            done += file.size


def sha256(path: Path) -> str | None:
    """None for a file that cannot be read. Each version of a file is hashed once in a process."""
    try:
        status = path.stat()
        return _sha256_of_version(path, status.st_ctime_ns, status.st_size)
    except OSError:
        return None


@functools.lru_cache(maxsize=16)
def _sha256_of_version(path: Path, changed: int, size: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
