"""A winmail.dat: the body, files and invitation that Outlook packs into one attachment (MS-OXTNEF)."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from uuid import UUID

import compressed_rtf

from steward_agent.extract.document import Document, Unreadable
from steward_agent.extract.plain import html_text
from steward_protocol.extract import ExtractProposal, File
from steward_protocol.file_limits import MAX_CHARACTERS, MAX_INNER_BYTES, MAX_INNER_FILES, WINMAIL_SIGNATURE
from steward_protocol.language.charsets import charset_of_code_page
from steward_protocol.language.rich_text import rtf_text
from steward_protocol.outlook import to_icalendar
from steward_protocol.outlook.items import (
    DISPLAY_NAME,
    INTERNET_CODE_PAGE,
    MESSAGE_CLASS,
    PLAIN_BODY,
    SUBJECT,
    UNICODE,
    Directory,
    Item,
    Unconvertible,
)

# Attributes.
_CODE_PAGE, _SUBJECT, _CLASS, _BODY, _MAIL_PROPERTIES = 0x9007, 0x8004, 0x8008, 0x800C, 0x9003
_NEXT_FILE, _FILE_TITLE, _FILE_DATA, _FILE_PROPERTIES = 0x9002, 0x8010, 0x800F, 0x9005
# Properties.
_RTF, _HTML, _DATA, _LONG_NAME, _FLAGS, _HIDDEN = 0x1009, 0x1013, 0x3701, 0x3707, 0x3714, 0x7FFE
_AS_PROPERTY = {_SUBJECT: SUBJECT, _CLASS: MESSAGE_CLASS, _BODY: PLAIN_BODY, _FILE_TITLE: _LONG_NAME, _FILE_DATA: _DATA}
_CLASSES = {
    b"IPM.Microsoft Schedule.MtgReq": b"IPM.Schedule.Meeting.Request",
    b"IPM.Microsoft Schedule.MtgCncl": b"IPM.Schedule.Meeting.Canceled",
}
# Types of property.
_OBJECT, _STRING, _BINARY, _MULTIPLE = 0x000D, 0x001E, 0x0102, 0x1000
_FIXED_SIZES = dict.fromkeys((1, 2, 3, 4, 10, 11), 4) | dict.fromkeys((5, 6, 7, 0x14, 0x40), 8) | {0x48: 16}

_SHOWN_IN_HTML = 0x4
_FIRST_NAMED = 0x8000
_GUID_BYTES = 16
_MAX_NESTING = 5
_MAX_NAME = 200


@dataclass
class _Packed:
    """The mail, or one of its files."""

    attributes: dict[int, bytes] = field(default_factory=dict)
    properties: dict[int, tuple[int, bytes]] = field(default_factory=dict)

    def item(self, directory: Directory, charset: str) -> Item:
        """A property that is missing is taken from the older attribute for the same thing."""
        older = {key: self.attributes[each] for each, key in _AS_PROPERTY.items() if each in self.attributes}
        if MESSAGE_CLASS in older:
            older[MESSAGE_CLASS] = _CLASSES.get(older[MESSAGE_CLASS].rstrip(b"\0"), older[MESSAGE_CLASS])
        given = {key: (_STRING, value) for key, value in older.items()}
        given |= {key: each for key, each in self.properties.items() if each[1]}
        values = {key: (kind, partial(bytes, value)) for key, (kind, value) in given.items()}
        return Item(values, directory, charset=charset)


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
    mail, files = _contents(content, 1)
    body, is_html = _body(mail)
    kept, too_large, room = [], [], MAX_INNER_BYTES
    for file in files[:MAX_INNER_FILES]:
        if len(file.content) > room:
            too_large.append(file.name)
        else:
            kept.append(file)
            room -= len(file.content)
    text = Document([body]).text()
    cut = text.cut or len(files) > MAX_INNER_FILES
    return ExtractProposal(
        pages=text.pages, cut=cut, is_html=is_html, files=kept, too_large=too_large, invitation=_invitation(mail)
    )


def _contents(content: bytes, depth: int) -> tuple[Item, list[File]]:
    """The mail and its files. An attached mail gives its text as a file, and its own files."""
    if depth > _MAX_NESTING:
        raise Unreadable("too_large")
    directory = Directory()
    packed = _items(content, directory)
    charset = charset_of_code_page(int.from_bytes(packed[0].attributes.get(_CODE_PAGE, b"")[:4], "little"))
    mail, *attached = (each.item(directory, charset) for each in packed)
    files = []
    for item in attached:
        name, data = (item.text(_LONG_NAME) or item.text(DISPLAY_NAME))[:_MAX_NAME], item.data(_DATA)
        if data.startswith(WINMAIL_SIGNATURE) and (inner := _attached_mail(name, data, depth + 1)):
            files += inner
        elif not (item.number(_HIDDEN) & 0xFFFF or item.number(_FLAGS) & _SHOWN_IN_HTML):
            files.append(File(name=name or "attachment", content=data))
    return mail, files


def _attached_mail(name: str, content: bytes, depth: int) -> list[File]:
    """Empty for a damaged one, which then stays a file, so that the mail around it is still read."""
    try:
        mail, files = _contents(content, depth)
        body, is_html = _body(mail)
    except Unreadable as error:
        if error.fault != "damaged":
            raise
        return []
    return [File(name=name or "mail", content=(html_text(body) if is_html else body).encode()), *files]


def _body(mail: Item) -> tuple[str, bool]:
    """And whether it is HTML."""
    if html := mail.text(_HTML, mail.charset(INTERNET_CODE_PAGE)):
        return html, True
    plain = mail.text(PLAIN_BODY)
    if not plain.strip() and (packed := mail.data(_RTF)):
        plain = rtf_text(compressed_rtf.decompress(packed))
    return plain, False


def _invitation(mail: Item) -> str:
    """A damaged one does not cost the body and files. An answer is left out, as it does not name its organiser."""
    with suppress(Unconvertible, struct.error, IndexError, OverflowError):
        if to_icalendar.method(mail) in ("REQUEST", "CANCEL"):
            return to_icalendar.icalendar(mail).decode()[:MAX_CHARACTERS]
    return ""


def _items(content: bytes, directory: Directory) -> list[_Packed]:
    items, cursor = [_Packed()], _Cursor(content)
    cursor.take(len(WINMAIL_SIGNATURE) + 2)
    while cursor.left >= 11:  # Some senders add a line end after the last attribute.
        level, attribute, _, size = struct.unpack("<BHHI", cursor.take(9))
        value = cursor.take(size)
        cursor.take(2)  # A checksum, which real senders get wrong.
        if attribute == _NEXT_FILE:
            items.append(_Packed())
        item = items[-1] if level == 2 else items[0]
        if attribute in (_MAIL_PROPERTIES, _FILE_PROPERTIES):
            item.properties.update(_properties(_Cursor(value), directory))
        else:
            item.attributes[attribute] = value
    return items


def _properties(cursor: _Cursor, directory: Directory) -> Iterator[tuple[int, tuple[int, bytes]]]:
    for _ in range(cursor.number()):
        kind, key = struct.unpack("<HH", cursor.take(4))
        if key >= _FIRST_NAMED:  # A named property: its set, then its number or its name.
            group = UUID(bytes_le=cursor.take(_GUID_BYTES))
            key = _FIRST_NAMED + len(directory.numbers)  # Some senders give them all one number.
            if cursor.number():
                cursor.take(cursor.number(), padded=True)
                key = 0
            else:
                key = directory.numbers.setdefault((group, cursor.number()), key)
        single = kind & ~_MULTIPLE
        has_length = single in (_OBJECT, _STRING, UNICODE, _BINARY)
        if not has_length and single not in _FIXED_SIZES:
            return  # Nothing after a value of unknown size can be found.
        for _ in range(cursor.number() if has_length or kind & _MULTIPLE else 1):
            value = cursor.take(cursor.number() if has_length else _FIXED_SIZES[single], padded=True)
            yield key, (single, value[_GUID_BYTES:] if single == _OBJECT else value)
