"""What the other stored mails show not to be new in a mail: quotations of its thread, and boilerplate.

Each arrival is compared with what is stored, and what is stored with it, so mails may come in any order.
"""

import sqlite3
from dataclasses import replace

from steward.evidence import messages
from steward.evidence.mail import margins
from steward.evidence.mail.comparing import MOST_COMPARED, Earlier, Split, compared
from steward.evidence.mail.margins import Margin, Sighting
from steward.evidence.message import Message
from steward.evidence.threads import topic_of
from steward.store.home import Home

_NEIGHBOURS = 3
_MOST_SIGHTINGS = 12
_MOST_OF_A_TOPIC = 4
_EARLIER = f"""
    SELECT sender, sender_name, text, substr(rest, 1, {MOST_COMPARED}) FROM messages WHERE state = 'present' AND id IN (
        SELECT id FROM messages WHERE ref = ?3 AND conversation = ?1 UNION SELECT * FROM (
            SELECT id FROM messages WHERE conversation = ?1 AND at < ?2 ORDER BY at DESC LIMIT {_NEIGHBOURS}))
    ORDER BY at DESC"""
_LATER = """
    SELECT * FROM (SELECT * FROM messages WHERE conversation = ?1 AND at > ?2 ORDER BY at LIMIT 50)
    WHERE state = 'present' AND NOT automatic"""
_SIGHTINGS = """
    SELECT message, sender, subject, content FROM margins JOIN messages ON id = message WHERE key = ?"""


def new_text(home: Home, message: Message, conversation: str) -> Message:
    """A mail that is about to be stored in a thread, after comparing it with the mails before it."""
    if message.automatic:  # A tool repeats itself, and means it each time.
        return message
    rows = home.db.execute(_EARLIER, (conversation, message.at.timestamp(), message.parent))
    if not (earlier := [Earlier(*row) for row in rows]):
        return message
    split = compared(Split(message.text, message.rest), message.sender, earlier)
    return message if split == (message.text, message.rest) else replace(message, text=split.text, rest=split.rest)


def reread_later(home: Home, message: Message, conversation: str) -> None:
    """Compare the stored mails that may quote this one, now that it is stored too."""
    rows = home.db.execute(_LATER, (conversation, message.at.timestamp())).fetchall()
    for number, row in enumerate(rows):
        if number < _NEIGHBOURS or row["parent"] == message.ref:
            later = messages.from_row(row)
            if (read := new_text(home, later, conversation)) is not later:
                messages.rewrite(home, [later.id], {"text": read.text, "rest": read.rest})


def drop_boilerplate(home: Home, message: Message, message_id: int) -> None:
    """Note a stored mail's margins. Those that prove to be boilerplate leave its text, and that of the mails before."""
    if message.bulk or message.automatic or message.dmarc_failed:
        return
    found, content = margins.margins(message.text, message.sender, message.sender_name)
    this = Sighting(message.sender, topic_of(message.subject), content)
    seen: dict[int, list[Sighting]] = {}
    others: set[int] = set()
    for margin in found:
        rows = [row for row in home.db.execute(_SIGHTINGS, (margin.key,)) if row["message"] != message_id]
        seen[margin.key] = sightings = [*map(_sighting, rows), this]
        # One long thread must not use up the places.
        if len(rows) < _MOST_SIGHTINGS and sum(each.topic == this.topic for each in sightings) <= _MOST_OF_A_TOPIC:
            home.db.execute("INSERT OR IGNORE INTO margins VALUES (?, ?, ?)", (margin.key, message_id, content))
            if margins.is_boilerplate(margin, sightings):
                others.update(row["message"] for row in rows)
    _move_to_rest(home, message, message_id, found, seen)
    for other in messages.by_id(home, others) if others else ():
        _move_to_rest(home, other, other.id, margins.margins(other.text, other.sender, other.sender_name)[0], seen)


def _sighting(row: sqlite3.Row) -> Sighting:
    return Sighting(row["sender"], topic_of(row["subject"]), row["content"])


def _move_to_rest(
    home: Home, message: Message, message_id: int, found: list[Margin], seen: dict[int, list[Sighting]]
) -> None:
    if boilerplate := [margin for margin in found if margins.is_boilerplate(margin, seen.get(margin.key, ()))]:
        text, taken = margins.without(message.text, boilerplate)
        messages.rewrite(home, [message_id], {"text": text, "rest": f"{taken}\n\n{message.rest}".strip()})
