"""Choosing the few open items of other conversations that a new message may be about."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date

from steward.base.clock import DAY
from steward.evidence import messages
from steward.evidence.message import Message, StoredMessage
from steward.evidence.threads import is_reply, topic_of
from steward.store.home import Home
from steward_protocol.language.words import folded, stems
from steward_protocol.messages import Party
from steward_protocol.triage import Anchor, ItemElsewhere

REACH = 45 * DAY
"""How long after an item was last raised or chased a message in another conversation may still be about it."""
PASSING_ON = 7 * DAY
"""How long after an ask a mail of the owner's under its subject may be passing it on."""
MOST_PARTIES = 10
PER_MESSAGE = 3
_READ = 2000
_READ_OF_HISTORY = 6000
_LEAST_QUOTE = 25

# Ignored and lapsed items are offered too, so that a reminder joins them and does not start a new one.
_UNFINISHED = """
    SELECT o.id, message, kind, title, quote, due, counterparty, coalesce(p.name, '') AS name,
        iif(venue = 'mail', subject, '') AS subject
    FROM obligations o
    JOIN messages m ON m.id = o.message LEFT JOIN parties p ON p.id = counterparty
    WHERE {} AND active_at >= :since AND m.at <= :at AND conversation != :conversation
        AND status != 'done' AND merged_into IS NULL AND m.state = 'present' AND NOT dmarc_failed
    ORDER BY active_at DESC LIMIT 20"""
_WITH_PARTY = _UNFINISHED.format("counterparty = :party")
_WITH_TOPIC = _UNFINISHED.format("kind = 'ask' AND instr(lower(subject), :topic)")


def parties_of(message: Message) -> list[str]:
    """Whose items in other conversations a message may be about: its sender's, or those of whom the owner addressed.

    A forged From is nobody's, and talk in a Slack room counts only when it is addressed to the owner.
    """
    if message.own:
        return [each.id for each in message.addressees[:MOST_PARTIES]]
    is_overheard = message.venue == "channel" and message.addressing == "broadcast"
    return [message.sender] if message.sender and not message.dmarc_failed and not is_overheard else []


def mail_topic(message: Message) -> str:
    return topic_of(message.subject).strip() if message.venue == "mail" else ""


def likeness(item: sqlite3.Row, message: Message) -> int:
    """How many words a message shares with an item's quote and subject. Quoting the item outweighs any number."""
    subject = message.subject if message.venue == "mail" else ""
    said = stems(" ".join([subject, *message.attachments, message.text])[:_READ])
    shared = len(set(said).intersection(stems(f"{item['subject']} {item['title']} {item['quote']}")))
    return shared + _READ * _quotes(message, item)


def items_elsewhere(
    home: Home,
    stretch: Sequence[StoredMessage],
    may_show: Callable[[StoredMessage], bool],
    limit: int,
    *,
    passed_on: bool,
) -> list[tuple[ItemElsewhere, StoredMessage]]:
    """The items most like the new messages, each with the message that raised it, oldest first.

    `passed_on` adds those that the owner takes up with someone who is no party to them.
    """
    found = [each for message in stretch for each in _most_like(home, message)]
    passers: dict[int, list[str]] = defaultdict(list)
    for message in stretch if passed_on else ():
        for row in _passed_on(home, message):
            passers[row["id"]].append(message.ref)
            found.append((0, row))
    rows = {row["id"]: row for _, row in sorted(found, key=lambda each: -each[0])}
    raisers = {each.id: each for each in messages.by_id(home, [row["message"] for row in rows.values()])}
    shown = [(row, raisers[row["message"]]) for row in rows.values() if may_show(raisers[row["message"]])]
    oldest_first = sorted(shown[:limit], key=lambda each: (each[1].at, each[0]["id"]))
    return [(_item(row, raiser, stretch, passers[row["id"]]), raiser) for row, raiser in oldest_first]


def _passed_on(home: Home, message: StoredMessage) -> list[sqlite3.Row]:
    """The asks whose subject the owner gave a new mail. A reply does not count: someone else chose its subject."""
    topic, at = mail_topic(message), message.at.timestamp()
    if not (message.own and topic) or message.parent or is_reply(message.subject):
        return []
    values = {"since": at - PASSING_ON, "at": at, "conversation": message.conversation, "topic": topic}
    return [row for row in home.db.execute(_WITH_TOPIC, values) if topic_of(row["subject"]).strip() == topic][:1]


def _most_like(home: Home, message: StoredMessage) -> list[tuple[int, sqlite3.Row]]:
    at = message.at.timestamp()
    values = {"since": at - REACH, "at": at, "conversation": message.conversation}
    rows = [row for party in parties_of(message) for row in home.db.execute(_WITH_PARTY, values | {"party": party})]
    alike = [(shared, row) for row in rows if (shared := likeness(row, message))]
    return sorted(alike, key=lambda each: -each[0])[:PER_MESSAGE]


def _quotes(message: Message, item: sqlite3.Row) -> bool:
    quote = folded(item["quote"])
    return len(quote) >= _LEAST_QUOTE and quote in folded(message.rest[:_READ_OF_HISTORY])


def _item(
    row: sqlite3.Row, raiser: StoredMessage, stretch: Sequence[StoredMessage], passers: list[str]
) -> ItemElsewhere:
    return ItemElsewhere(
        anchor=Anchor(ref=raiser.ref, kind=row["kind"]),
        title=row["title"],
        quote=row["quote"],
        counterparty=Party(id=row["counterparty"], name=row["name"]),
        due=date.fromisoformat(row["due"]) if row["due"] else None,
        at=raiser.at,
        subject=row["subject"],
        quoted_by=[message.ref for message in stretch if _quotes(message, row)],
        passed_on_by=passers,
    )
