"""Reading a .msg file (MS-OXMSG)."""

import re
import struct
from collections.abc import Callable
from functools import partial
from typing import Any

import olefile

from steward.evidence.bounds import MAX_NESTING, MAX_PARTS, Unreadable
from steward_protocol.outlook.items import Directory, Item

_STREAM = re.compile(r"__substg1\.0_([0-9a-f]{4})([0-9a-f]{4})")
_PROPERTIES, _EMBEDDED = "__properties_version1.0", "__substg1.0_3701000d"
_FIXED_TYPES = {0x02: 2, 0x03: 4, 0x0B: 1, 0x40: 8}
_TOP_HEADER, _EMBEDDED_HEADER, _ROW_HEADER = 32, 24, 8


def read_msg(content: bytes) -> Item:
    return _Msg(olefile.OleFileIO(content)).top()


class _Msg:
    def __init__(self, file: Any) -> None:
        self._file = file
        if not file.exists(_PROPERTIES):
            raise Unreadable("It is an Office document or the like, and no Outlook item.")
        streams = (["__nameid_version1.0", f"__substg1.0_000{number}0102"] for number in (2, 3))
        self._directory = Directory(*(self._read(path) if file.exists(path) else b"" for path in streams))

    def top(self) -> Item:
        return self._item(self._file.root, [], _TOP_HEADER, None)

    def _item(self, storage: Any, path: list[str], header: int, holder: Item | None) -> Item:
        if len(path) > 2 * MAX_NESTING:
            raise Unreadable(f"Its parts are nested more than {MAX_NESTING} deep.")
        inside = dict(sorted(storage.kids_dict.items()))
        if sum(name.startswith("__attach") for name in inside) > MAX_PARTS:
            raise Unreadable(f"It has more than {MAX_PARTS} parts.")
        values: dict[int, tuple[int, Callable[[], bytes]]] = {}
        table = self._read([*path, _PROPERTIES])[header:] if _PROPERTIES in inside else b""
        for kind, number, value in struct.iter_unpack("<HH4x8s", table[: len(table) // 16 * 16]):
            if kind in _FIXED_TYPES:
                values[number] = kind, partial(bytes, value[: _FIXED_TYPES[kind]])
        for name, entry in inside.items():
            if entry.entry_type == olefile.STGTY_STREAM and (tag := _STREAM.fullmatch(name)):
                values[int(tag[1], 16)] = int(tag[2], 16), partial(self._read, [*path, name])
        item = Item(values, self._directory, holder)
        item.recipients, item.attachments = (
            [self._item(inside[name], [*path, name], _ROW_HEADER, item) for name in inside if name.startswith(prefix)]
            for prefix in ("__recip", "__attach")
        )
        if _EMBEDDED in inside and _PROPERTIES in inside[_EMBEDDED].kids_dict:
            item.embedded = self._item(inside[_EMBEDDED], [*path, _EMBEDDED], _EMBEDDED_HEADER, item)
        return item

    def _read(self, path: list[str]) -> bytes:
        stream = self._file.openstream(path)
        content: bytes = stream.read()
        if len(content) < self._file.get_size(path):
            raise Unreadable("It is cut short. Save it from Outlook again.")
        return content
