"""Reading a snapshot that anyone may have written. Only what its manifest names is read, and only if it matches."""

import codecs
import hashlib
import json
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from steward.base.errors import BadInput, Refused, StewardError, Untrusted
from steward.evidence.bounds import MAX_EXPANSION, MIB, SMALL_ARCHIVE_BYTES
from steward.jobs.lifecycle import manifest
from steward.jobs.lifecycle.contents import is_plain_path
from steward.jobs.lifecycle.manifest import Entry, Manifest
from steward.store import migrations
from steward_protocol.receipts import Signed
from steward_protocol.signatures import is_signed_by

MAX_MANIFEST_BYTES = 64 * MIB
_DAMAGED_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, UnicodeDecodeError)


def _to_lf(line: bytes) -> bytes:
    return line[:-2] + b"\n" if line.endswith(b"\r\n") else line


def _to_crlf(line: bytes) -> bytes:
    return _to_lf(line)[:-1] + b"\r\n" if line.endswith(b"\n") else line


@dataclass(frozen=True)
class Package:
    """A snapshot in a folder or a zip."""

    place: Path
    open: Callable[[str], IO[bytes] | None]
    names: Callable[[], list[str]]
    most_bytes: float = float("inf")

    def altered(self, fault: str) -> Untrusted:
        return Untrusted(f"The export {self.place} was altered or damaged: {fault}. Use another copy.")


@contextmanager
def opened(path: Path) -> Iterator[Package]:
    """The export at a path, or in the one folder that wraps it."""
    if path.name == manifest.NAME:
        path = path.parent
    if path.is_dir():
        wrapped = [each.relative_to(path).as_posix() for each in path.glob(f"*/{manifest.NAME}")]
        root = path / _wrapper(path, [manifest.NAME] if (path / manifest.NAME).exists() else wrapped)
        yield Package(path, lambda name: _open_inside(root, name), lambda: _files_under(root))
    elif not path.is_file():
        raise BadInput(f"There is no export at {path}. Give the folder or zip that `steward export` wrote.")
    else:
        try:
            archive = zipfile.ZipFile(path)
        except _DAMAGED_ZIP:
            raise BadInput(f"{path} is not a whole zip. Give the folder or zip that `steward export` wrote.") from None
        with archive:
            entries = {each.filename.replace("\\", "/").removeprefix("./"): each for each in archive.infolist()}
            prefix = _wrapper(path, [name for name in entries if name.rpartition("/")[2] == manifest.NAME])
            most = max(SMALL_ARCHIVE_BYTES, MAX_EXPANSION * path.stat().st_size)
            yield Package(
                path,
                lambda name: archive.open(entries[prefix + name]) if prefix + name in entries else None,
                lambda: [
                    name.removeprefix(prefix) for name in entries if name.startswith(prefix) and not name.endswith("/")
                ],
                most,
            )


def parse_key(text: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{64}", key := text.strip().lower()):
        raise BadInput("A key is 64 hexadecimal digits, as `steward export` printed it.")
    return key


def read_manifest(package: Package, expected_key: str | None) -> Manifest:
    raw = _read_small(package, manifest.NAME)
    try:
        _refuse_if_newer(package, json.loads(raw))
        described = Manifest.model_validate_json(raw)
        signed = Signed.model_validate_json(_read_small(package, manifest.SIGNATURE)) if described.key else None
    except (ValueError, RecursionError):
        raise package.altered("its manifest or signature cannot be read") from None
    if expected_key and described.key != expected_key:
        fault = f"is signed by {described.key}, not by the key that you gave" if described.key else "is not signed"
        raise Untrusted(f"The export {package.place} {fault}. Check the key, or use another copy.")
    if signed and not (
        is_signed_by(described.key or "", "digest", signed) and signed.payload == hashlib.sha256(raw).hexdigest()
    ):
        raise package.altered("its manifest does not match its signature")
    if not all(map(is_plain_path, described.files)):
        raise package.altered("its manifest names a path outside it")
    return described


def unpack(package: Package, described: Manifest, into: Path) -> None:
    """Copy every file out as it was written, so that what is checked is what is then used."""
    size = sum(entry.bytes for entry in described.files.values())
    if size > package.most_bytes:
        raise BadInput(f"{package.place} unpacks to over {MAX_EXPANSION} times its size. If you trust it, unzip it.")
    if 2 * size > shutil.disk_usage(into.parent).free:
        raise StewardError(
            f"Unpacking needs about {2 * size // MIB + 1:,} MiB in {into.parent.parent}. Free some space."
        )
    for name, entry in described.files.items():
        try:
            (into / name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            (into / name).touch(mode=0o600, exist_ok=False)
            # Git and editors change line ends, which changes no meaning.
            if not any(_copy(package, name, entry, into / name, ends) for ends in (None, _to_lf, _to_crlf)):
                raise package.altered(f"{name} does not match its hash")
        except (FileExistsError, NotADirectoryError, *_DAMAGED_ZIP):
            raise package.altered(f"{name} cannot be unpacked") from None


def _wrapper(path: Path, manifests: list[str]) -> str:
    depth = min((name.count("/") for name in manifests), default=0)
    outermost = sorted(name for name in manifests if name.count("/") == depth)
    if not outermost:
        raise BadInput(f"{path} has no {manifest.NAME}, so it is not a finished export. Give one that is.")
    if len(outermost) > 1:
        raise BadInput(f"{path} holds {len(outermost)} exports. Give the folder of one.")
    return outermost[0].removesuffix(manifest.NAME)


def _files_under(root: Path) -> list[str]:
    return [path.relative_to(root).as_posix() for path in root.rglob("*") if not path.is_dir()]


def _open_inside(root: Path, name: str) -> IO[bytes] | None:
    path = root / name
    return path.open("rb") if path.is_file() and path.resolve().is_relative_to(root.resolve()) else None


def _open(package: Package, name: str) -> IO[bytes]:
    if file := package.open(name):
        return file
    raise package.altered(f"{name} is missing")


def _read_small(package: Package, name: str) -> bytes:
    try:
        with _open(package, name) as file:
            raw = file.read(MAX_MANIFEST_BYTES + 1)
    except _DAMAGED_ZIP:
        raise package.altered(f"{name} cannot be unpacked") from None
    if len(raw) > MAX_MANIFEST_BYTES:
        raise package.altered(f"{name} is over the limit of {MAX_MANIFEST_BYTES // MIB} MiB")
    return raw.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")


def _refuse_if_newer(package: Package, untrusted: object) -> None:
    """Looked at before all else, as a newer manifest may have fields that this version does not know."""
    if not isinstance(untrusted, dict) or untrusted.get("kind") != manifest.KIND:
        raise BadInput(f"{package.place} is not a Steward export. Give the folder or zip that `steward export` wrote.")
    for field, newest in (("format", manifest.FORMAT), ("store_format", migrations.latest())):
        if isinstance(version := untrusted.get(field), int) and version > newest:
            raise Refused(
                f"{package.place} was written by a newer Steward ({field} {version}; this one reads up to {newest}). "
                "Upgrade Steward to restore it."
            )


def _copy(package: Package, name: str, entry: Entry, target: Path, ends: Callable[[bytes], bytes] | None) -> bool:
    digest, size = hashlib.sha256(), 0
    with _open(package, name) as source, target.open("wb") as file:
        while size <= entry.bytes and (piece := source.readline(32 * MIB) if ends else source.read(MIB)):
            if ends:
                piece = ends(piece if size else piece.removeprefix(codecs.BOM_UTF8))
            file.write(piece)
            digest.update(piece)
            size += len(piece)
    return digest.hexdigest() == entry.sha256
