"""Reading a .pst or .ost file an item at a time, with libpff."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any

import pypff

from steward.evidence.bounds import MAX_NESTING, MAX_PARTS, Unreadable
from steward_protocol.outlook.items import Directory, Item, Values

# The store says which folders these are, whatever their language.
_SPECIAL_FOLDERS = {0x35E2: "Outbox", 0x35E3: "Deleted Items", 0x35E4: "Sent Items"}
_SEARCH_FOLDER = 3
_ITEM_COUNT = 0x3602
_REPAIR = "Repair it with Outlook's SCANPST, or export it again."

Found = tuple[str, tuple[str, ...], Callable[[], Item]]
"""Where an item is, its folders under their usual names, and a function that reads it or raises."""


class Pst:
    def __init__(self, stream: IO[bytes]) -> None:
        self._file = pypff.file()
        self._file.open_file_object(stream)
        names = Item(_values(self._file.name_to_id_map), Directory())
        self._directory = Directory(names.data(2), names.data(3))
        store = Item(_values(self._file.message_store), self._directory)
        self._special = {int.from_bytes(store.data(key)[-4:], "little"): name for key, name in _SPECIAL_FOLDERS.items()}

    def items(self) -> Iterator[Found]:
        """libpff passes over what a damaged index no longer leads to, so what is absent is looked for here."""
        is_empty = True
        for found in self._folder(self._file.root_folder, "", ()):
            is_empty = False
            yield found
        if is_empty:
            raise Unreadable(f"It holds no items. If it should, it is damaged. {_REPAIR}")

    def _folder(self, folder: Any, where: str, names: tuple[str, ...]) -> Iterator[Found]:
        if len(names) > MAX_NESTING:
            raise Unreadable(f"It is more than {MAX_NESTING} folders deep.")
        for index in range(folder.number_of_sub_messages):
            yield f"{where}, item {index + 1}", names, partial(self._item, folder, index)
        for index in range(folder.number_of_sub_folders):
            inner_where = f"{where}, folder {index + 1}"
            try:
                inner = folder.get_sub_folder(index)
                if inner.identifier & 0x1F != _SEARCH_FOLDER:
                    inner_where, name = f"{where}/{inner.name}", self._special.get(inner.identifier, inner.name or "")
                    yield from self._folder(inner, inner_where, (*names, name))
            except (OSError, Unreadable) as error:
                yield inner_where, names, partial(_fail, error)
        if (lost := Item(_values(folder), self._directory).number(_ITEM_COUNT) - folder.number_of_sub_messages) > 0:
            reason = f"The folder counts {lost:,} more than could be found in it. {_REPAIR}"
            yield where, names, partial(_fail, Unreadable(reason))

    def _item(self, folder: Any, index: int) -> Item:
        message = folder.get_sub_message(index)
        item = Item(_values(message), self._directory)
        if isinstance(message, pypff.message):
            if message.number_of_attachments > MAX_PARTS:
                raise Unreadable(f"It has more than {MAX_PARTS} parts.")
            rows = table.record_sets if (table := message.recipients) else ()
            item.recipients = [Item(_row(row), self._directory, item) for row in rows]
            item.attachments = [Item(_values(each), self._directory, item) for each in message.attachments]
        return item


def _values(holder: Any) -> Values:
    return _row(holder.get_record_set(0)) if holder and holder.number_of_record_sets else {}


def _row(row: Any) -> Values:
    return {entry.entry_type: (entry.value_type, partial(_data, entry)) for entry in row.entries}


def _data(entry: Any) -> bytes:
    return entry.data or b""


def _fail(error: Exception) -> Item:
    raise error
