"""Senders and channels that are never sent to a model."""

import re
from dataclasses import dataclass
from typing import Literal

from steward.base.errors import BadInput, NotFound
from steward.evidence.message import Message
from steward.store import audit
from steward.store.home import Home

Kind = Literal["sender", "domain", "channel"]

_SHAPES: tuple[tuple[Kind, str], ...] = (
    ("channel", r"#\S+|[CDG][A-Z0-9]{2,}"),
    ("domain", r"@[^@\s]+\.[^@\s]+"),
    ("sender", r"[^@\s]+@[^@\s]+|[UWB][A-Z0-9]{2,}"),
)
_PLACES_AND_PARTIES = """
    SELECT DISTINCT venue, conversation, iif(venue = 'mail', '', subject), sender,
        coalesce(json_extract(value, '$[0]'), '')
    FROM messages LEFT JOIN json_each(addressees)"""


@dataclass(frozen=True)
class Mark:
    kind: Kind
    value: str


@dataclass(frozen=True)
class Withheld:
    names: frozenset[str] = frozenset()
    """Addresses, Slack ids, @domains and #channels."""
    conversations: frozenset[str] = frozenset()

    def covers(self, message: Message) -> bool:
        if not self.names:
            return False
        return (
            message.conversation in self.conversations
            or self.covers_party(message.sender)
            or self.covers_place(message.venue, message.conversation, message.subject)
            or any(self.covers_party(each.id) for each in message.addressees)
        )

    def covers_party(self, party: str) -> bool:
        """A domain covers its subdomains."""
        labels = party.rpartition("@")[2].split(".")[-10:]
        return party in self.names or any(f"@{'.'.join(labels[start:])}" in self.names for start in range(len(labels)))

    def covers_place(self, venue: str, conversation: str, name: str) -> bool:
        spellings = {conversation.removeprefix("slack:"), f"#{name.removeprefix('#').lower()}"}
        return venue != "mail" and not self.names.isdisjoint(spellings)


def parse_mark(text: str) -> Mark:
    text = text.strip()
    for kind, shape in _SHAPES:
        if len(text) <= 320 and re.fullmatch(shape, text):
            return Mark(kind, text.lower() if "@" in text or "#" in text else text)
    raise BadInput(f"{text[:80]!r} is not a sender or channel. Give an address, @domain, '#channel' or a Slack id.")


def withhold(home: Home, mark: Mark) -> None:
    with home.transaction() as db:
        if db.execute("INSERT OR IGNORE INTO withheld VALUES (?, ?)", (mark.kind, mark.value)).rowcount:
            audit.record(home, "withheld_from_model", kind=mark.kind)


def release(home: Home, mark: Mark) -> None:
    with home.transaction() as db:
        if not db.execute("DELETE FROM withheld WHERE value = ?", (mark.value,)).rowcount:
            raise NotFound(f"{mark.value} is not withheld. `steward policy withhold` lists what is.")
        audit.record(home, "released_to_model", kind=mark.kind)


def marks(home: Home) -> list[Mark]:
    return [Mark(*row) for row in home.db.execute("SELECT kind, value FROM withheld ORDER BY kind, value")]


def is_known(home: Home, mark: Mark) -> bool:
    """Whether a mark matches anything stored. A misspelt one protects nothing."""
    marked = Withheld(frozenset([mark.value]))
    return any(
        marked.covers_place(venue, conversation, name) or any(map(marked.covers_party, parties))
        for venue, conversation, name, *parties in home.db.execute(_PLACES_AND_PARTIES).fetchall()
    )


def load_withheld(home: Home) -> Withheld:
    """A mail thread or DM is withheld whole, as its subject and replies give away what was said in it."""
    marked = Withheld(frozenset(mark.value for mark in marks(home)))
    if not marked.names:
        return marked
    profiles = home.db.execute("SELECT id, email FROM parties WHERE email IS NOT NULL")
    marked = Withheld(marked.names | {member for member, email in profiles if marked.covers_party(email.lower())})
    conversations = {
        conversation
        for venue, conversation, name, *parties in home.db.execute(_PLACES_AND_PARTIES)
        if marked.covers_place(venue, conversation, name)
        or (venue in ("mail", "dm") and any(map(marked.covers_party, parties)))
    }
    return Withheld(marked.names, frozenset(conversations))
