"""Importing files that were dropped on the web page, in the background. Their copies go when they have been read."""

import logging
import shutil
import threading
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from steward.base.errors import BadInput, Refused, StewardError
from steward.base.log import describe
from steward.base.text import count
from steward.evidence.importing import Imported, import_paths
from steward.evidence.owner.identity import load_owner
from steward.jobs.lifecycle.contents import UPLOAD_MARK, is_plain_path
from steward.store.home import Home

_log = logging.getLogger(__name__)


class Uploads:
    """One import at a time. A mark in the home outlasts one that a stop or a fault cuts short."""

    def __init__(self, home: Home) -> None:
        self._home, self._mark = home, home.path / UPLOAD_MARK
        self._running = threading.Lock()
        self._read = 0
        self._failure = ""
        self.result: Imported | None = None
        """Of the latest import."""

    def start(self, files: Sequence[tuple[str, BinaryIO]]) -> None:
        load_owner(self._home)
        if not files or not all(is_plain_path(name) and "/" not in name for name, _ in files):
            raise BadInput("Choose one or more files. A name must not start with a dot.")
        if not self._running.acquire(blocking=False):
            raise Refused("Another file is still being read. Try again when that has finished.")
        try:
            self._read, self._failure, self.result = 0, "", None
            folder = TemporaryDirectory(prefix="steward-upload-")
            paths = [_copy(content, Path(folder.name, str(place), name)) for place, (name, content) in enumerate(files)]
            self._mark.touch()
        except BaseException:
            self._running.release()
            raise
        threading.Thread(target=self._import, args=(folder, paths), name="upload", daemon=True).start()

    def progress(self) -> list[str]:
        return [f"Importing: {count(self._read, 'message')} read so far."] if self._running.locked() else []

    def problems(self) -> list[str]:
        if self._running.locked() or not self._mark.exists():
            return []
        return [f"The last import was cut short. {self._failure}Drop the file in again: what was read is kept."]

    def _import(self, folder: TemporaryDirectory[str], paths: list[Path]) -> None:
        try:
            with folder:
                self.result = import_paths(self._home, paths, self._note)
            self._mark.unlink(missing_ok=True)
        except StewardError as error:
            self._failure = f"{error} "
        except Exception as error:
            _log.error("An import failed: %s", describe(error))
        finally:
            self._home.close()
            self._running.release()

    def _note(self, read: int) -> None:
        self._read = read


def _copy(content: BinaryIO, path: Path) -> Path:
    """The name is kept, since it tells a sent folder from an inbox."""
    path.parent.mkdir()
    with path.open("wb") as copy:
        shutil.copyfileobj(content, copy)
    return path
