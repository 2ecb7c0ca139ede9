"""The files under a path, whether it is a file, a folder or a zip, and their content within the limits."""

import codecs
import gzip
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import IO
from unicodedata import normalize

from steward.evidence.bounds import MAX_ARCHIVE_ENTRIES, MAX_EXPANSION, MIB, SMALL_ARCHIVE_BYTES, Unreadable

_BLOCK = MIB // 4
_UTF8_FLAG = 0x800
_DAMAGE = (EOFError, zipfile.BadZipFile, zlib.error, gzip.BadGzipFile, NotImplementedError, ValueError)
_BOMB = f"It unpacks to more than {MAX_EXPANSION} times its size, as a zip bomb does. If you trust it, unpack it first."


@dataclass(frozen=True)
class File:
    where: str
    """How to name it to the owner."""
    parts: tuple[str, ...]
    """Its path, from the name of what the owner gave."""
    size: int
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
        with _explained(), ExitStack() as stack:
            packed = stack.enter_context(self.open())
            gzipped = packed.read(2) == b"\x1f\x8b"
            packed.seek(0)
            if gzipped and not self.path and self.size > SMALL_ARCHIVE_BYTES:
                raise Unreadable("It is a large archive inside an archive. Unpack the outer one first.")
            stream = stack.enter_context(gzip.GzipFile(fileobj=packed)) if gzipped else packed
            total = 0
            while block := stream.read(_BLOCK):
                total += len(block)
                if _is_bomb(packed.tell(), total):
                    raise Unreadable(_BOMB)
                yield block


def join(blocks: Iterator[bytes], limit: int) -> bytes:
    content = bytearray()
    for block in blocks:
        content += block
        if len(content) > limit:
            raise Unreadable(f"It is over the limit of {limit // MIB} MiB.")
    return bytes(content)


def disk_file(path: Path, parts: tuple[str, ...]) -> File:
    with _explained():
        status = path.stat()
        if not path.is_file():
            raise Unreadable("It is not a regular file. Save its content to one first.")
        modified = datetime.fromtimestamp(status.st_mtime, UTC)
    return File(str(path), parts, status.st_size, modified, partial(path.open, "rb"), path)


def listing(folder: Path) -> tuple[list[str], list[str]]:
    """The names of a folder's files and of its folders. Links to folders are left out, as they can loop."""
    files: list[str] = []
    folders: list[str] = []
    with _explained(), os.scandir(folder) as found:
        for entry in found:
            if entry.is_dir(follow_symlinks=False):
                folders.append(entry.name)
            elif not entry.is_dir():
                files.append(entry.name)
    return sorted(files), sorted(folders)


@contextmanager
def zip_members(file: File) -> Iterator[list[File]]:
    """Nothing is ever unpacked to disk. A bomb is refused by what it declares, and none can give more than that."""
    with ExitStack() as stack:
        with _explained():
            archive = stack.enter_context(zipfile.ZipFile(stack.enter_context(file.open())))
        members = [member for member in archive.infolist() if not member.filename.endswith("/")]
        if len(members) > MAX_ARCHIVE_ENTRIES:
            raise Unreadable(f"It holds more than {MAX_ARCHIVE_ENTRIES:,} files. Unpack it, and import the folder.")
        if _is_bomb(file.size, sum(member.file_size for member in members)):
            raise Unreadable(_BOMB)
        yield [_member(file, archive, member) for member in members]


def _member(file: File, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> File:
    name = member.filename
    if not member.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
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

    return File(f"{file.where}/{name}", (*file.parts, *parts), member.file_size, file.modified, open_member)


def _is_bomb(packed: int, unpacked: int) -> bool:
    return unpacked > max(SMALL_ARCHIVE_BYTES, packed * MAX_EXPANSION)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise Unreadable(f"It is damaged or cut short ({error}). Download or export it again.") from error
    except OSError as error:
        raise Unreadable(f"{error.strerror or error}. Check the path and its permissions.") from error
