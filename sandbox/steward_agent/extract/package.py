"""An Office file as the zip of XML that it is, read as a stream and within a limit."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from typing import IO, Literal, NamedTuple, NoReturn
from xml.parsers import expat

from steward_agent.extract.document import Unreadable
from steward_protocol.file_limits import MAX_UNPACKED_BYTES

_CHUNK = 2**16
_MAX_DEPTH = 200
_MAX_EXPANSION = 200
_SMALL_BYTES = 2**20


class Event(NamedTuple):
    kind: Literal["start", "end"]
    tag: str
    """Without its prefix."""
    attributes: dict[str, str]
    """Of a start."""
    text: str
    """Of an end: the characters since the last tag."""


class Package:
    def __init__(self, content: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(content))
        self._room = MAX_UNPACKED_BYTES
        self._members = {each.filename.lower(): each for each in self._zip.infolist()}
        if any(each.flag_bits & 1 for each in self._members.values()):
            raise Unreadable("encrypted")

    def related(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and the path of each part that this one refers to, by the id that it uses."""
        folder, name = posixpath.split(part)
        return {
            link["Id"]: (link["Type"].rpartition("/")[2], posixpath.normpath(posixpath.join("/", folder, target))[1:])
            for link in self.elements(posixpath.join(folder, "_rels", f"{name}.rels"), "Relationship")
            if (target := link.get("Target"))
        }

    def parts(self, of: str, *kinds: str) -> list[str]:
        return [path for kind, path in self.related(of).values() if kind in kinds]

    def elements(self, part: str, tag: str) -> Iterator[dict[str, str]]:
        return (each.attributes for each in self.events(part) if each.kind == "start" and each.tag == tag)

    def holds(self, part: str, mark: bytes) -> bool:
        """Within its first chunks, which is enough for anything that every page has."""
        with self._open(part) as stream:
            return mark in stream.read(_CHUNK * 32)

    def events(self, part: str) -> Iterator[Event]:
        """A part that is missing has none."""
        if part.lower() not in self._members:
            return
        parser = _Parser()
        with self._open(part) as stream:
            while chunk := stream.read(_CHUNK):
                self._room -= len(chunk)
                if self._room < 0:
                    raise Unreadable("too_large")
                yield from parser.feed(chunk)
        yield from parser.feed(b"")

    def _open(self, part: str) -> IO[bytes]:
        member = self._members[part.lower()]
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable("damaged")  # Office uses no other, and zipfile unpacks the others without a limit.
        if member.file_size > _MAX_EXPANSION * member.compress_size + _SMALL_BYTES:
            raise Unreadable("too_large")
        return self._zip.open(member)


class _Parser:
    def __init__(self) -> None:
        self._events: list[Event] = []
        self._text: list[str] = []
        self._depth = 0
        self._expat = expat.ParserCreate()
        self._expat.buffer_text = True
        self._expat.StartElementHandler = self._start
        self._expat.EndElementHandler = self._end
        self._expat.CharacterDataHandler = self._text.append
        self._expat.StartDoctypeDeclHandler = _refuse_doctype

    def feed(self, chunk: bytes) -> list[Event]:
        """An empty chunk is the last."""
        self._events = []
        self._expat.Parse(chunk, not chunk)
        return self._events

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise Unreadable("too_large")
        self._text.clear()
        self._events.append(Event("start", name.rpartition(":")[2], attributes, ""))

    def _end(self, name: str) -> None:
        self._depth -= 1
        self._events.append(Event("end", name.rpartition(":")[2], {}, "".join(self._text)))
        self._text.clear()


def _refuse_doctype(*_: object) -> NoReturn:
    """Office writes none, and its entities can expand without end or name other files."""
    raise Unreadable("damaged")


def link_of(attributes: dict[str, str]) -> str:
    """An element's `r:id`, whatever prefix the file gives it."""
    return next((value for name, value in attributes.items() if name.endswith(":id")), "")
