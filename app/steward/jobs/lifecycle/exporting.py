"""Exporting a snapshot: to a folder, to a zip, or as the bytes of a zip."""

import os
import secrets
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from steward.base.errors import BadInput, Refused, Untrusted
from steward.base.files import remove_abandoned
from steward.boundary.runtime.process import CleanUpOnExit
from steward.jobs.lifecycle import snapshot
from steward.jobs.lifecycle.snapshot import Snapshot
from steward.store.home import Home


@dataclass(frozen=True)
class Exported:
    path: Path
    messages: int
    items: int
    pages: int
    files: int
    key: str | None
    problems: list[str]
    faults: list[str] = field(default_factory=list)
    """What was found altered in the store. The export is then written unsigned."""


def export(home: Home, path: Path) -> Exported:
    """Write to a new or empty folder, or to a new .zip. It is staged first, so a partial export never appears."""
    path = path.absolute()
    as_zip = path.suffix.lower() == ".zip" and not path.is_dir()
    folder = path if path.is_dir() else path.parent
    remove_abandoned(folder)
    _check_destination(home, path)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with staging_in(folder) as staging:
        made = staging / "export"
        if as_zip:
            with _create(made) as file:
                taken = _zip(home, file, by="cli")
        else:
            taken = snapshot.take(home, lambda name: _create(made / name), by="cli")
        if folder == path:
            _move_parts(made, path)
        else:
            _check_destination(home, path)
            made.rename(path)
    rows, files = taken.manifest.rows, taken.manifest.files
    counts = (rows["messages"], rows["obligations"], rows["pages"], len(files))
    return Exported(path, *counts, taken.manifest.key, taken.problems, taken.faults)


def unsigned(faults: list[str]) -> Untrusted:
    return Untrusted(f"Steward will not sign an export of this home. {' '.join(faults)} Run `steward verify`.")


def zip_chunks(home: Home) -> Iterator[bytes]:
    """The snapshot as a zip. It is complete before this returns, so a slow reader holds no lock on the home."""
    file = tempfile.TemporaryFile(dir=home.path)  # noqa: SIM115 (the iterator closes it)
    try:
        if faults := _zip(home, file, by="api").faults:
            raise unsigned(faults)
        file.seek(0)
    except BaseException:
        file.close()
        raise
    return snapshot.chunks_of(file)


@contextmanager
def staging_in(folder: Path) -> Iterator[Path]:
    """A staging folder, removed even if this process is killed: it holds mail that `forget` cannot reach."""
    staging = folder / f".steward-export-{os.getpid()}-{secrets.token_hex(4)}.partial"
    clean_up = CleanUpOnExit([["rm", "-rf", "--", str(staging)]])
    try:
        staging.mkdir(mode=0o700)
        yield staging
    finally:
        clean_up.finish(clean_up=True)


def _move_parts(made: Path, folder: Path) -> None:
    """Move the export into an existing folder, manifest last. An interrupted move is undone."""
    names = sorted((part.name for part in made.iterdir()), key=lambda name: name == "manifest.json")
    if taken := [name for name in names if os.path.lexists(folder / name)]:
        raise _in_the_way(folder / taken[0])
    clean_up, moved = CleanUpOnExit([["rm", "-rf", "--", *(str(folder / name) for name in reversed(names))]]), False
    try:
        for name in names:
            (made / name).rename(folder / name)
        moved = True
    finally:
        clean_up.finish(clean_up=not moved)


def _in_the_way(path: Path) -> Refused:
    return Refused(f"{path} is already there, and an export overwrites nothing. Name a new or empty folder.")


def _check_destination(home: Home, path: Path) -> None:
    if path.resolve().is_relative_to(home.path.resolve()):
        raise BadInput(f"{path} is inside the home, where `forget` would not reach it. Choose a place outside.")
    for taken in path.iterdir() if path.is_dir() else [path]:
        if os.path.lexists(taken) and taken.name != ".git":
            raise _in_the_way(taken)


def _zip(home: Home, file: IO[bytes], *, by: str) -> Snapshot:
    def add(name: str) -> IO[bytes]:
        entry = zipfile.ZipInfo(name, max(home.now().timetuple()[:6], (1980, 1, 1, 0, 0, 0)))
        entry.compress_type = zipfile.ZIP_DEFLATED
        return archive.open(entry, "w", force_zip64=name.startswith("tables/"))

    with zipfile.ZipFile(file, "w") as archive:
        return snapshot.take(home, add, by=by)


def _create(path: Path) -> IO[bytes]:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600, exist_ok=False)
    return path.open("wb")
