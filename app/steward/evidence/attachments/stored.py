"""Reading what is stored of attached files."""

from collections import Counter
from dataclasses import dataclass

from steward.store.home import Home

PAGE_END = "\f"
STATES = {
    "waiting": "not read yet; `steward run` reads it",
    "read": "read",
    "cut": "read only in part, being over a limit",
    "unpacked": "unpacked",
    "other_kind": "not a kind of file that Steward reads",
    "left_out": "left out, as was the mail that it was forwarded with",
    "encrypted": "encrypted",
    "scanned": "scanned, with no text",
    "too_large": "too large",
    "too_slow": "too slow to read",
    "damaged": "damaged",
    "old_format": "in the format of Office 2003",
    "crashed": "the extractor failed on it",
    "missing": "its content was not kept or not there; import its mail again",
}
"""Each in the owner's words."""
UNREADABLE = ("cut", "encrypted", "scanned", "too_large", "too_slow", "damaged", "old_format", "crashed", "missing")
"""The owner would expect to find these files' words, and is told. Of a picture or an archive they would not."""


@dataclass(frozen=True)
class Attachment:
    id: int
    name: str
    size: int
    forwarded: bool
    state: str
    unit: str
    text: str

    def place(self, offset: int) -> str:
        """The file, and the page that has this character of its text."""
        return place_in(self.name, self.unit, self.text.count(PAGE_END, 0, offset) + 1)


@dataclass(frozen=True)
class Unread:
    ref: str
    name: str
    state: str

    def __str__(self) -> str:
        return f"{self.name} in {self.ref} ({STATES[self.state]})"


def place_in(name: str, unit: str, page: int) -> str:
    return f"{name}, {unit} {page}" if unit else name


def of_message(home: Home, message_id: int) -> list[Attachment]:
    rows = home.db.execute(
        "SELECT id, name, size, forwarded, state, unit, text FROM attachments "
        "WHERE message = ? AND state != 'unpacked' ORDER BY id",
        (message_id,),
    )
    return [Attachment(**dict(row)) for row in rows]


def counts(home: Home) -> Counter[str]:
    """By state."""
    return Counter(dict(map(tuple, home.db.execute("SELECT state, count(*) FROM attachments GROUP BY state"))))


def unread(home: Home) -> list[Unread]:
    """Oldest first."""
    rows = home.db.execute(
        "SELECT ref, name, attachments.state FROM attachments JOIN messages ON messages.id = message "
        f"WHERE attachments.state IN {UNREADABLE} ORDER BY attachments.id"
    )
    return [Unread(*row) for row in rows]
