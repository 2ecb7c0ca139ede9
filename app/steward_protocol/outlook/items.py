"""An Outlook item as each kind of file holds it: numbered properties, recipients and attachments (MS-OXPROPS)."""

import struct
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from steward_protocol.language.charsets import charset_of_code_page, decode

EPOCH = datetime(1601, 1, 1, tzinfo=UTC)
UNICODE = 0x1F
MESSAGE_CLASS, SUBJECT, DISPLAY_NAME, RECIPIENT_TYPE = 0x001A, 0x0037, 0x3001, 0x0C15
PLAIN_BODY, INTERNET_CODE_PAGE = 0x1000, 0x3FDE
_MESSAGE_CODE_PAGE = 0x3FFD

Name = tuple[UUID, int]
"""A property whose number differs from file to file: its set, and its number in that."""
Values = Mapping[int, tuple[int, Callable[[], bytes]]]
"""Each property's type, and a function that reads its bytes."""


class Unconvertible(Exception):
    """Its text tells the owner why."""


class Mailbox(NamedTuple):
    address: str
    """Empty when the file has no SMTP address for them."""
    name: str


@dataclass(frozen=True)
class Person:
    """The numbers of the properties that describe one."""

    name: int
    address: int
    """SMTP, or else an X.500 name inside Exchange."""
    smtp_address: int


AUTHOR = Person(0x0042, 0x0065, 0x5D02)
SENDER = Person(0x0C1A, 0x0C1F, 0x5D01)
RECIPIENT = Person(DISPLAY_NAME, 0x3003, 0x39FE)


class Directory:
    """What the items of one file share."""

    def __init__(self, guids: bytes = b"", entries: bytes = b"") -> None:
        """Takes the two streams of the file's map of named properties."""
        self.numbers: dict[Name, int] = {}
        self.smtp_addresses: dict[str, str] = {}
        """By X.500 name, as learned from items that give both."""
        for number, kind, index in struct.iter_unpack("<IHH", entries[: len(entries) // 8 * 8]):
            start = ((kind >> 1) - 3) * 16
            if not kind & 1 and 0 <= start <= len(guids) - 16:
                self.numbers[UUID(bytes_le=guids[start : start + 16]), number] = 0x8000 + index


class Item:
    """A mail or appointment, or one of its recipients or attachments. A missing property reads as empty."""

    def __init__(self, values: Values, directory: Directory, holder: "Item | None" = None, charset: str = "") -> None:
        self._values, self._directory = values, directory
        self.recipients: Sequence[Item] = ()
        self.attachments: Sequence[Item] = ()
        self.embedded: Item | None = None
        """The mail that an attachment holds."""
        own = charset or self.charset(_MESSAGE_CODE_PAGE) or self.charset(INTERNET_CODE_PAGE)
        self.text_charset: str = own or (holder.text_charset if holder else "")

    def data(self, key: int | Name) -> bytes:
        found = self._find(key)
        return found[1]() if found else b""

    def text(self, key: int | Name, charset: str = "") -> str:
        if not (found := self._find(key)):
            return ""
        kind, read = found
        text = (
            read().decode("utf-16-le", "replace") if kind == UNICODE else decode(read(), charset or self.text_charset)
        )
        return text.replace("\0", "")

    def number(self, key: int | Name) -> int:
        return int.from_bytes(self.data(key)[:4], "little")

    def time(self, key: int | Name) -> datetime | None:
        seconds = int.from_bytes(self.data(key)[:8], "little") // 10**7
        return EPOCH + timedelta(seconds=seconds) if 0 < seconds < 2**35 else None

    def charset(self, key: int) -> str:
        return charset_of_code_page(self.number(key))

    def person(self, keys: Person) -> Mailbox:
        given, smtp, known = self.text(keys.address), self.text(keys.smtp_address), self._directory.smtp_addresses
        if given.startswith("/"):
            given = known.setdefault(given.lower(), smtp) if smtp else known.get(given.lower(), "")
        return Mailbox(next((each for each in (smtp, given) if "@" in each), ""), self.text(keys.name))

    @property
    def author(self) -> Mailbox:
        author, sender = self.person(AUTHOR), self.person(SENDER)
        return sender if not author.address and author.name in ("", sender.name) else author

    @property
    def message_class(self) -> str:
        return self.text(MESSAGE_CLASS).lower()

    @property
    def subject(self) -> str:
        subject = self.text(SUBJECT)
        return subject[2:] if subject.startswith("\x01") else subject  # A .pst marks the length of "RE: " so.

    def _find(self, key: int | Name) -> tuple[int, Callable[[], bytes]] | None:
        return self._values.get(key if isinstance(key, int) else self._directory.numbers.get(key, -1))
