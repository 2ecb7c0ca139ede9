"""What other messages repeat of an erased one: their quoted history, and a subject that they inherited.

The same rule is applied to what is stored and to what arrives later, so the order makes no difference.
"""

import json
import re
import sqlite3
from collections import Counter
from dataclasses import replace

from steward.base.clock import DAY
from steward.evidence import messages, parties, sentence_keys
from steward.evidence.attachments import storing
from steward.evidence.message import Message
from steward.evidence.phrases import key_of, phrases, without
from steward.evidence.threads import REPLY_WINDOW, topic_of
from steward.store.home import Home

_GONE = "state IN ('deleted', 'forgotten')"
_ADDRESS = re.compile(r"(?<![\w.+'-])[\w.+'-]{1,64}+@[\w.-]{1,255}")
# A history with this share of a message, and at least this many letters of it, is a copy and not a coincidence.
_COPY_SHARE, _COPY_LETTERS = 0.6, 60


def remember(db: sqlite3.Connection, erased: sqlite3.Row) -> None:
    """Keep the fingerprints of a message, given its row as it was, once it is marked as gone."""
    lengths = phrases(erased["text"])
    total = sum(lengths.values())
    shares = {key: length / total for key, length in lengths.items()}
    if erased["venue"] == "mail" and (topic := topic_of(erased["subject"])):
        earlier = db.execute(
            "SELECT subject FROM messages WHERE conversation = ? AND at < ?", (erased["conversation"], erased["at"])
        )
        if topic not in [topic_of(subject) for (subject,) in earlier]:
            shares[key_of("subject", topic)] = 0
    db.executemany(
        "INSERT OR IGNORE INTO erased_phrases VALUES (?, ?, ?)",
        [(key, erased["id"], share) for key, share in shares.items()],
    )


def silenced(home: Home, message: Message) -> Message:
    """The message without what it repeats of erased messages. Its `conversation` must be the stored one."""
    db, rest = home.db, message.rest
    if rest and parties.any_forgotten(home):
        addresses = {each.rstrip(".").lower() for each in _ADDRESS.findall(rest)}
        rest = "" if any(parties.is_forgotten(home, each) for each in addresses) else rest
    if not db.execute(f"SELECT 1 FROM messages WHERE {_GONE}").fetchone():
        return message if rest == message.rest else replace(message, rest=rest)
    lengths = phrases(message.rest)
    found = _not_said_in_its_thread(db, _erased_with(db, list(lengths), message), message)
    inherits = message.venue == "mail" and _inherits_subject(db, message, {row["id"] for row in found})
    if inherits or _is_a_copy(found, lengths) or (rest and _follows_erased_mail(db, message)):
        rest = ""
    elif found:
        rest = without(rest, {row["key"] for row in found})
    return replace(message, rest=rest, subject="" if inherits else message.subject)


def drop_quoted_history(home: Home, message_ids: list[int]) -> None:
    """Blank the earlier mail that these messages quote, with its files, and keep their own text."""
    messages.rewrite(home, message_ids, {"rest": ""})
    storing.erase(home, message_ids, "forgotten", only_forwarded=True)


def sweep(home: Home, erased: list[int]) -> None:
    """Silence the stored messages that could repeat these: what is in their threads, and what shares a key."""
    if not erased:
        return
    keys = sentence_keys.erased_keys(home, erased) | {
        key_of("parent", each.ref) for each in messages.by_id(home, erased)
    }
    rows = home.db.execute(
        f"SELECT * FROM messages WHERE NOT {_GONE} AND (rest != '' OR venue = 'mail') AND id IN ("
        "SELECT value FROM json_each(?) UNION SELECT id FROM messages WHERE conversation IN "
        "(SELECT conversation FROM messages WHERE id IN (SELECT value FROM json_each(?))))",
        (json.dumps(list(sentence_keys.holding(home, "repeated", keys))), json.dumps(erased)),
    )
    changes = [
        (message.id, message.state, {"subject": quiet.subject, "rest": quiet.rest})
        for message in map(messages.from_row, rows)
        if (quiet := silenced(home, message)) != message
    ]
    with home.transaction():
        for message_id, state, columns in changes:
            messages.rewrite(home, [message_id], columns, if_state=state)
        emptied = [message_id for message_id, _, columns in changes if not columns["rest"]]
        storing.erase(home, emptied, "forgotten", only_forwarded=True)


def _erased_with(db: sqlite3.Connection, keys: list[int], message: Message) -> list[sqlite3.Row]:
    """The erased messages that had any of these keys, and that are old enough for `message` to repeat."""
    return db.execute(
        "SELECT key, share, id, at, conversation FROM erased_phrases JOIN messages ON id = message "
        "WHERE key IN (SELECT value FROM json_each(?)) AND (at <= ? OR conversation = ?)",
        (json.dumps(keys), message.at.timestamp() + DAY, message.conversation),
    ).fetchall()


def _not_said_in_its_thread(db: sqlite3.Connection, found: list[sqlite3.Row], message: Message) -> list[sqlite3.Row]:
    """A sentence that a mail of its own thread also says is a quotation of that mail, which is still there to read."""
    if message.venue != "mail" or all(row["conversation"] == message.conversation for row in found):
        return found
    texts = db.execute("SELECT text FROM messages WHERE conversation = ?", (message.conversation,))
    said = {key for (text,) in texts for key in phrases(text)}
    return [row for row in found if row["conversation"] == message.conversation or row["key"] not in said]


def _inherits_subject(db: sqlite3.Connection, message: Message, quoted: set[int]) -> bool:
    topic = topic_of(message.subject)
    is_bare_reply = message.parent is None and topic != message.subject.casefold()
    return any(
        row["conversation"] == message.conversation
        or row["id"] in quoted
        or (is_bare_reply and message.at.timestamp() - row["at"] < REPLY_WINDOW)
        for row in _erased_with(db, [key_of("subject", topic)], message)
    )


def _is_a_copy(found: list[sqlite3.Row], lengths: dict[int, int]) -> bool:
    shares: dict[int, float] = {}
    letters = Counter[int]()
    for row in found:
        shares[row["id"]] = shares.get(row["id"], 0) + row["share"]
        letters[row["id"]] += lengths[row["key"]]
    return any(share >= _COPY_SHARE and letters[erased] >= _COPY_LETTERS for erased, share in shares.items())


def _follows_erased_mail(db: sqlite3.Connection, message: Message) -> bool:
    found = db.execute(
        f"SELECT 1 FROM messages WHERE {_GONE} AND conversation = ? AND at <= ? UNION ALL "
        f"SELECT 1 FROM messages WHERE ref IN (SELECT value FROM json_each(?)) AND +{_GONE} LIMIT 1",
        (message.conversation, message.at.timestamp(), json.dumps([message.parent, *message.ancestors])),
    )
    return bool(found.fetchall()) and message.venue == "mail"
