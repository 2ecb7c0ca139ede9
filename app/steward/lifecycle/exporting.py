"""Exporting a snapshot: to a folder, to a zip, or as the bytes of a zip."""

import os
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from steward.errors import BadInput, Refused
from steward.home import Home
from steward.lifecycle import snapshot
from steward.lifecycle.snapshot import Snapshot


@dataclass(frozen=True)
class Exported:
    path: Path
    messages: int
    items: int
    pages: int
    files: int
    key: str | None
    problems: list[str]


def export(home: Home, path: Path) -> Exported:
    """Write to a new or empty folder, or to a new .zip. The manifest arrives last, so no part passes for the whole."""
    path = path.absolute()
    as_zip = path.suffix.lower() == ".zip" and not path.is_dir()
    _check_destination(home, path)
    folder = path.parent if as_zip else path
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".steward-export-", suffix=".partial") as name:
        staging = Path(name)
        if as_zip:
            with _create(staging / path.name) as file:
                taken = _zip(home, file, by="cli")
        else:
            taken = snapshot.take(home, lambda name: _create(staging / name), by="cli")
        for made in sorted(staging.iterdir(), key=lambda each: each.name == "manifest.json"):
            made.rename(folder / made.name)
    rows, files = taken.manifest.rows, taken.manifest.files
    return Exported(
        path, rows["messages"], rows["obligations"], rows["pages"], len(files), taken.manifest.key, taken.problems
    )


def zip_chunks(home: Home) -> Iterator[bytes]:
    """The snapshot as a zip. It is complete before this returns, so a slow reader holds no lock on the home."""
    file = tempfile.TemporaryFile(dir=home.path)  # noqa: SIM115 (the iterator closes it)
    try:
        _zip(home, file, by="api")
        file.seek(0)
    except BaseException:
        file.close()
        raise
    return snapshot.chunks_of(file)


def _check_destination(home: Home, path: Path) -> None:
    if path.resolve().is_relative_to(home.path.resolve()):
        raise BadInput(f"{path} is inside the home, where `forget` would not reach it. Choose a place outside.")
    for taken in path.iterdir() if path.is_dir() else [path]:
        if os.path.lexists(taken) and taken.name != ".git":
            raise Refused(f"{taken} is already there, and an export overwrites nothing. Name a new or empty folder.")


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
