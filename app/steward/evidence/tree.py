"""The files under a path, whether it is a file, a folder or a zip, and their content within the limits."""

import codecs
import gzip
import os
import stat
import struct
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Protocol
from unicodedata import normalize

from steward.evidence.bounds import (
    MAX_ARCHIVE_ENTRIES,
    MAX_ARCHIVE_LISTING_BYTES,
    MAX_EXPANSION,
    MIB,
    SMALL_ARCHIVE_BYTES,
    Unavailable,
    Unreadable,
)

_BLOCK = MIB // 4
_UTF8_FLAG = 0x800
_DAMAGE = (EOFError, zipfile.BadZipFile, zlib.error, gzip.BadGzipFile, NotImplementedError, ValueError)
_ZIP_END, _ZIP64_END, _ZIP_ENTRY = b"PK\x05\x06", b"PK\x06\x06", b"PK\x01\x02"
_ZIP_TAIL_BYTES, _ZIP64_END_BYTES = 2**16 + 100, 76
_TOO_MANY = f"It holds more than {MAX_ARCHIVE_ENTRIES:,} files. Unpack it, and import the folder."
_BOMB = f"It unpacks to more than {MAX_EXPANSION} times its size, as a zip bomb does. If you trust it, unpack it first."


@dataclass(frozen=True)
class File:
    where: str
    """How to name it to the owner."""
    parts: tuple[str, ...]
    """Its path, from the name of what the owner gave."""
    size: int
    """What it takes up on disk: inside a zip, its packed size."""
    modified: datetime
    open: Callable[[], IO[bytes]]
    path: Path | None = None
    """None inside a zip."""

    def blocks(self) -> Iterator[bytes]:
        """Its content, unpacked if it is gzipped, as UTF-8 if it was saved as UTF-16, and with no byte order mark."""
        unpacked = self._unpacked()
        first = next(unpacked, b"")
        if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            decoder = codecs.getincrementaldecoder("utf-16")(errors="replace")
            yield decoder.decode(first).encode()
            yield from (decoder.decode(block).encode() for block in unpacked)
        else:
            yield first.removeprefix(codecs.BOM_UTF8)
            yield from unpacked

    def _unpacked(self) -> Iterator[bytes]:
        with explained(), ExitStack() as stack:
            packed = stack.enter_context(self.open())
            gzipped = packed.read(2) == b"\x1f\x8b"
            packed.seek(0)
            stream = stack.enter_context(gzip.GzipFile(fileobj=packed)) if gzipped else packed
            total = 0
            while block := stream.read(_BLOCK):
                total += len(block)
                if gzipped and _is_bomb(min(packed.tell(), self.size), total):
                    raise Unreadable(_BOMB)
                yield block


def join(blocks: Iterator[bytes], limit: int) -> bytes:
    content = bytearray()
    for block in blocks:
        content += block
        if len(content) > limit:
            raise Unreadable(f"It is over the limit of {limit // MIB} MiB.")
    return bytes(content)


class Folder(Protocol):
    """A folder on disk or in a zip. It holds only names until one is asked for."""

    where: str
    files: list[str]
    folders: list[str]

    def file(self, name: str) -> File: ...

    def folder(self, name: str) -> "Folder": ...


class DiskFolder:
    def __init__(self, path: Path, parts: tuple[str, ...]) -> None:
        self.path, self._parts, self.where = path, parts, str(path)
        self.files: list[str] = []
        self.folders: list[str] = []
        with explained(), os.scandir(path) as found:
            for entry in found:
                (self.folders if entry.is_dir() else self.files).append(entry.name)
        self.files.sort()
        self.folders.sort()

    def file(self, name: str) -> File:
        return disk_file(self.path / name, (*self._parts, name))

    def folder(self, name: str) -> Folder:
        if (self.path / name).is_symlink():
            raise Unreadable("It is a link to a folder. Links are not followed, as they can loop: import it by name.")
        return DiskFolder(self.path / name, (*self._parts, name))


class _ZipFolder:
    def __init__(self, where: str, members: list[File], level: int) -> None:
        self.where, self._level = where, level
        self._files = {member.parts[-1]: member for member in members if len(member.parts) == level + 1}
        self._deeper: dict[str, list[File]] = defaultdict(list)
        for member in members:
            if len(member.parts) > level + 1:
                self._deeper[member.parts[level]].append(member)
        self.files, self.folders = sorted(self._files), sorted(self._deeper)

    def file(self, name: str) -> File:
        return self._files[name]

    def folder(self, name: str) -> Folder:
        return _ZipFolder(f"{self.where}/{name}", self._deeper[name], self._level + 1)


def disk_file(path: Path, parts: tuple[str, ...]) -> File:
    with explained():
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("It is not a regular file. Save its content to one first.")
        modified = datetime.fromtimestamp(status.st_mtime, UTC)
    return File(str(path), parts, status.st_size, modified, lambda: path.open("rb"), path)


@contextmanager
def open_zip(file: File) -> Iterator[Folder]:
    """Nothing is ever unpacked to disk. A bomb is refused by what it declares, and none can give more than that."""
    with ExitStack() as stack:
        with explained():
            stream = stack.enter_context(file.open())
            if _lists_too_many(stream):
                raise Unreadable(_TOO_MANY)
            archive = stack.enter_context(zipfile.ZipFile(stream))
        members = [member for member in archive.infolist() if not member.filename.endswith("/")]
        if len(members) > MAX_ARCHIVE_ENTRIES:
            raise Unreadable(_TOO_MANY)
        # One that is a bomb by itself is refused by itself.
        sizes = (member.file_size for member in members if not _is_bomb(member.compress_size, member.file_size))
        if _is_bomb(file.size, sum(sizes)):
            raise Unreadable(_BOMB)
        yield _ZipFolder(file.where, [_member(file, archive, member) for member in members], len(file.parts))


def _lists_too_many(stream: IO[bytes]) -> bool:
    """Counts a zip's entries without building them, which takes seconds. The count that it declares may be false."""
    start = stream.seek(max(stream.seek(0, os.SEEK_END) - _ZIP_TAIL_BYTES, 0))
    tail = stream.read()
    end = tail.rfind(_ZIP_END, 0, len(tail) - 18)
    if end < 0:
        return False
    (size,) = struct.unpack_from("<I", tail, end + 12)
    if end >= _ZIP64_END_BYTES and tail.startswith(_ZIP64_END, end - _ZIP64_END_BYTES):
        end -= _ZIP64_END_BYTES
        (size,) = struct.unpack_from("<Q", tail, end + 40)
    if size > start + end:
        return False  # It is damaged, and zipfile will say so.
    stream.seek(start + end - size)
    blocks = iter(lambda: stream.read(_BLOCK), b"")
    return size > MAX_ARCHIVE_LISTING_BYTES or sum(block.count(_ZIP_ENTRY) for block in blocks) > MAX_ARCHIVE_ENTRIES


def repaired_name(name: str) -> str:
    """A UTF-8 name that was read as code page 437, as happens when a zip does not flag it. Others are unchanged."""
    try:
        return name.encode("cp437").decode()
    except UnicodeError:
        return name


def _member(file: File, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> File:
    name = member.filename if member.flag_bits & _UTF8_FLAG else repaired_name(member.filename)
    parts = [part for part in normalize("NFC", name).replace("\\", "/").split("/") if part != "."]

    def open_member() -> IO[bytes]:
        if ".." in parts or parts[:1] == [""]:
            raise Unreadable("Its path leads out of the archive, which no export does.")
        if member.flag_bits & 1:
            raise Unreadable("It is encrypted. Unpack the archive with its password, and import the folder.")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable("It is packed with an unusual method. Unpack the archive, and import the folder.")
        if _is_bomb(member.compress_size, member.file_size):
            raise Unreadable(_BOMB)
        return archive.open(member)

    return File(f"{file.where}/{name}", (*file.parts, *parts), member.compress_size, file.modified, open_member)


def _is_bomb(packed: int, unpacked: int) -> bool:
    return unpacked > max(SMALL_ARCHIVE_BYTES, packed * MAX_EXPANSION)


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise Unreadable(f"It is damaged or cut short ({error}). Download or export it again.") from error
    except OSError as error:
        raise Unavailable(f"{error.strerror or error}. Check the path and its permissions.") from error
