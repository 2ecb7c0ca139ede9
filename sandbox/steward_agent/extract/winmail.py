"""A winmail.dat: the body and files that Outlook packs into one attachment (MS-OXTNEF)."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field

import compressed_rtf

from steward_agent.extract.document import Document, Unreadable
from steward_agent.extract.plain import html_text
from steward_protocol.extract import ExtractProposal, File
from steward_protocol.file_limits import MAX_INNER_BYTES, MAX_INNER_FILES, WINMAIL_SIGNATURE
from steward_protocol.language.charsets import charset_of_code_page, decode
from steward_protocol.language.rich_text import rtf_text

# Attributes.
_CODE_PAGE, _BODY, _MAIL_PROPERTIES = 0x9007, 0x800C, 0x9003
_NEXT_FILE, _FILE_TITLE, _FILE_DATA, _FILE_PROPERTIES = 0x9002, 0x8010, 0x800F, 0x9005
# Properties.
_PLAIN, _RTF, _HTML, _HTML_CODE_PAGE = 0x1000, 0x1009, 0x1013, 0x3FDE
_DISPLAY_NAME, _DATA, _LONG_NAME, _FLAGS, _HIDDEN = 0x3001, 0x3701, 0x3707, 0x3714, 0x7FFE
# Types of property.
_OBJECT, _STRING, _UNICODE, _BINARY, _MULTIPLE = 0x000D, 0x001E, 0x001F, 0x0102, 0x1000
_FIXED_SIZES = dict.fromkeys((1, 2, 3, 4, 10, 11), 4) | dict.fromkeys((5, 6, 7, 0x14, 0x40), 8) | {0x48: 16}

_SHOWN_IN_HTML = 0x4
_GUID_BYTES = 16
_MAX_NESTING = 5
_MAX_NAME = 200


@dataclass
class _Item:
    """The mail, or one of its files."""

    attributes: dict[int, bytes] = field(default_factory=dict)
    properties: dict[int, tuple[int, bytes]] = field(default_factory=dict)

    def data(self, key: int) -> bytes:
        return self.properties.get(key, (0, b""))[1]

    def number(self, key: int) -> int:
        return int.from_bytes(self.data(key)[:4], "little")

    def text(self, key: int, charset: str) -> str:
        kind, value = self.properties.get(key, (0, b""))
        return value.decode("utf-16-le", "replace").rstrip("\0") if kind == _UNICODE else _string(value, charset)


class _Cursor:
    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0

    @property
    def left(self) -> int:
        return len(self._data) - self._at

    def take(self, size: int, *, padded: bool = False) -> bytes:
        if size > self.left:
            raise Unreadable("damaged")
        taken = self._data[self._at : self._at + size]
        self._at += size + (-size % 4 if padded else 0)
        return taken

    def number(self) -> int:
        return int.from_bytes(self.take(4), "little")


def unpack(content: bytes) -> ExtractProposal:
    body, is_html, files = _contents(content, 1)
    kept, too_large, room = [], [], MAX_INNER_BYTES
    for file in files[:MAX_INNER_FILES]:
        if len(file.content) > room:
            too_large.append(file.name)
        else:
            kept.append(file)
            room -= len(file.content)
    text = Document([body]).text()
    cut = text.cut or len(files) > MAX_INNER_FILES
    return ExtractProposal(pages=text.pages, cut=cut, is_html=is_html, files=kept, too_large=too_large)


def _contents(content: bytes, depth: int) -> tuple[str, bool, list[File]]:
    """The body, whether that is HTML, and the files. An attached mail gives its text as a file, and its own files."""
    if depth > _MAX_NESTING:
        raise Unreadable("too_large")
    mail, *attached = _items(content)
    charset = charset_of_code_page(int.from_bytes(mail.attributes.get(_CODE_PAGE, b"")[:4], "little"))
    files = []
    for item in attached:
        title = _string(item.attributes.get(_FILE_TITLE, b""), charset)
        name = (item.text(_LONG_NAME, charset) or title or item.text(_DISPLAY_NAME, charset))[:_MAX_NAME]
        data = item.data(_DATA) or item.attributes.get(_FILE_DATA, b"")
        if data.startswith(WINMAIL_SIGNATURE):
            body, is_html, inner = _contents(data, depth + 1)
            files += [File(name=name or "mail", content=(html_text(body) if is_html else body).encode()), *inner]
        elif not (item.number(_HIDDEN) & 0xFFFF or item.number(_FLAGS) & _SHOWN_IN_HTML):
            files.append(File(name=name or "attachment", content=data))
    return *_body(mail, charset), files


def _body(mail: _Item, charset: str) -> tuple[str, bool]:
    if html := mail.text(_HTML, charset_of_code_page(mail.number(_HTML_CODE_PAGE)) or charset):
        return html, True
    plain = mail.text(_PLAIN, charset) or _string(mail.attributes.get(_BODY, b""), charset)
    if not plain.strip() and (packed := mail.data(_RTF)):
        plain = rtf_text(compressed_rtf.decompress(packed))
    return plain, False


def _items(content: bytes) -> list[_Item]:
    items, cursor = [_Item()], _Cursor(content)
    cursor.take(len(WINMAIL_SIGNATURE) + 2)
    while cursor.left >= 11:  # Some senders add a line end after the last attribute.
        level, attribute, _, size = struct.unpack("<BHHI", cursor.take(9))
        value = cursor.take(size)
        cursor.take(2)  # A checksum, which real senders get wrong.
        if attribute == _NEXT_FILE:
            items.append(_Item())
        item = items[-1] if level == 2 else items[0]
        if attribute in (_MAIL_PROPERTIES, _FILE_PROPERTIES):
            item.properties.update(_properties(_Cursor(value)))
        else:
            item.attributes[attribute] = value
    return items


def _properties(cursor: _Cursor) -> Iterator[tuple[int, tuple[int, bytes]]]:
    for _ in range(cursor.number()):
        kind, key = struct.unpack("<HH", cursor.take(4))
        if key >= 0x8000:  # A named property: its set, then its number or its name.
            cursor.take(_GUID_BYTES)
            cursor.take(cursor.number() if cursor.number() else 4, padded=True)
        single = kind & ~_MULTIPLE
        has_length = single in (_OBJECT, _STRING, _UNICODE, _BINARY)
        if not has_length and single not in _FIXED_SIZES:
            return  # Nothing after a value of unknown size can be found.
        for _ in range(cursor.number() if has_length or kind & _MULTIPLE else 1):
            value = cursor.take(cursor.number() if has_length else _FIXED_SIZES[single], padded=True)
            yield key, (single, value[_GUID_BYTES:] if single == _OBJECT else value)


def _string(value: bytes, charset: str) -> str:
    return decode(value.rstrip(b"\0"), charset)
