"""Storing and erasing messages. Files and connectors both come through here."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, get_args

from steward.evidence import bounds, erased_quotes, learning, messages, parties
from steward.evidence.attachments import storing
from steward.evidence.bounds import fingerprint, identifier, one_line, storable
from steward.evidence.calendar import events
from steward.evidence.exclusions import Exclusions, load_exclusions
from steward.evidence.mail.quoting import split_body
from steward.evidence.message import Addressee, Addressing, Folder, Message, State, StoredMessage
from steward.evidence.parts import UNNAMED
from steward.evidence.threads import Links
from steward.store.home import Home

Outcome = Literal["added", "duplicate", "excluded"]

_AS_GIVEN = (
    *("venue", "parent", "sender", "sender_name", "own", "addressing", "subject", "text", "rest"),
    *("bulk", "dmarc_failed", "origin", "collected", "folder", "edited_at", "recipients", "copied", "automatic"),
    "undated",
)
_GONE = ("deleted", "forgotten")
# Starts each digest of a body. Change it when the readers give other text for the same mail.
_READER = "2:"
_HASH_LENGTH = len(fingerprint())
_SAME_SENDING_SECONDS = 300
_LAYOUT = b" \t\r\n>"


def add(home: Home, message: Message, exclusions: Exclusions | None = None) -> Outcome:
    """Store one message in the caller's transaction. A caller with many loads `exclusions` once."""
    admitted = _admitted(home, message, exclusions or load_exclusions(home))
    if admitted is None:
        return "excluded"
    message, body_digest = admitted
    ref, held = _locate(home, message, body_digest)
    if held is None:
        if parties.was_forgotten_after(home, message.sender, message):
            return "excluded"
        _insert(home, message, ref, body_digest)
        return "added"
    if held["state"] not in _GONE:
        keeps_text = _is_rendered_otherwise(held, message) or _may_be_another(held, message, body_digest)
        _revise(home, message, held, held[_body_column(message)] if keeps_text else body_digest)
    return "duplicate"


def revive(home: Home, message: Message) -> bool:
    """Fill again a message that was deleted at its source and is back there. A forgotten one stays forgotten."""
    admitted = _admitted(home, message, load_exclusions(home))
    if admitted is None:
        return False
    message, body_digest = admitted
    with home.transaction():
        _, held = _locate(home, message, body_digest)
        if held is None or held["state"] != "deleted" or parties.was_forgotten_after(home, message.sender, message):
            return False
        home.db.execute("DELETE FROM erased_phrases WHERE message = ?", (held["id"],))
        messages.rewrite(home, [held["id"]], {"state": "present"})
        columns = _columns(_silenced(home, message, held["conversation"])) | {_body_column(message): body_digest}
        messages.rewrite(home, [held["id"]], columns | {"collected": held["collected"] and message.collected})
        parties.record_people(home, message)
        link_again(home, message, held["id"])
        _learn(home, message, held["id"])
    return True


def give_body(home: Home, message: StoredMessage, body: str) -> None:
    """For a mail whose body was packed in a winmail.dat. What it quotes is excluded and silenced as in any other."""
    text, rest = split_body(storable(body, bounds.MAX_BODY), message.sender_name)
    read = replace(message, text=text or message.text, rest=rest)
    kept = "" if load_exclusions(home).quoted_in(read) else erased_quotes.silenced(home, read).rest
    messages.rewrite(home, [message.id], {"text": read.text, "rest": kept})
    _learn(home, read, message.id)


def ref_of(home: Home, message: Message) -> str | None:
    """The ref under which this message is held. It differs from `message.ref` when another had taken that."""
    message = _bounded(message)
    ref, held = _locate(home, message, _body_digest(message))
    return ref if held else None


def erase(home: Home, message_ids: Iterable[int], state: Literal["cleared", "deleted", "forgotten"]) -> int:
    """Blank messages, and say how many changed. Each row keeps its ref and `digest`, so that it is not added again.

    The retention job finishes the work: other messages' quotations, pages, the index and the database's own files.
    """
    milder = get_args(State)[: get_args(State).index(state)]
    with home.transaction() as db:
        rows = db.execute(
            f"SELECT {'id' if state == 'cleared' else '*'} FROM messages "
            "WHERE id IN (SELECT value FROM json_each(?)) AND state IN (SELECT value FROM json_each(?))",
            (json.dumps(list(message_ids)), json.dumps(milder)),
        ).fetchall()
        ids = json.dumps([row["id"] for row in rows])
        blanks = {"state": state, "text": "", "rest": "", "attachments": "[]"}
        if state != "cleared":
            blanks |= {"subject": "", "sender": "", "sender_name": "", "addressees": "[]", "origin": ""}
        twins = set() if state == "cleared" else {row["id"] for row in rows if _has_twin(db, row)}
        digests = {} if state == "cleared" else {"file_digest": None, "collected_digest": None}
        messages.rewrite(home, [row["id"] for row in rows if row["id"] not in twins], blanks | digests)
        messages.rewrite(home, twins, blanks)
        storing.erase(home, [row["id"] for row in rows], state)
        if rows:
            db.execute("DELETE FROM margins WHERE message IN (SELECT value FROM json_each(?))", (ids,))
        if rows and state != "cleared":
            events.erase_with(home, [row["id"] for row in rows], state)
            db.execute("DELETE FROM thread_keys WHERE message IN (SELECT value FROM json_each(?))", (ids,))
            for row in rows:
                erased_quotes.remember(db, row)
            addressed = {party for row in rows for party, _ in json.loads(row["addressees"])}
            parties.recheck_written_to(home, addressed)
            parties.drop_unmentioned(home, addressed | {row["sender"] for row in rows})
    return len(rows)


def _has_twin(db: sqlite3.Connection, row: sqlite3.Row) -> bool:
    """Another mail with its id, sender and subject. Only then is a digest of an erased body needed, to tell which."""
    suffix = f"#{row['digest'][:8]}"
    later = db.execute("SELECT 1 FROM messages WHERE ref BETWEEN ?1 AND ?1 || 'g'", (row["ref"] + suffix,))
    return suffix in row["ref"] or later.fetchone() is not None


def _admitted(home: Home, message: Message, exclusions: Exclusions) -> tuple[Message, str] | None:
    """What may be stored of a message, and the digest of its whole body."""
    if exclusions.covers(message):
        return None
    message = _bounded(message)
    if forgotten := [each for each in message.addressees if parties.was_forgotten_after(home, each.id, message)]:
        message = replace(message, addressees=tuple(each for each in message.addressees if each not in forgotten))
    return replace(message, rest="") if exclusions.quoted_in(message) else message, _body_digest(message)


def _silenced(home: Home, message: Message, conversation: str) -> Message:
    joined = message if conversation == message.conversation else replace(message, conversation=conversation)
    return erased_quotes.silenced(home, joined)


def _bounded(message: Message) -> Message:
    addressees = message.addressees[: bounds.MAX_ADDRESSEES] if message.own else ()
    return replace(
        message,
        ref=identifier(message.ref),
        conversation=identifier(message.conversation),
        parent=message.parent and identifier(message.parent),
        ancestors=tuple(map(identifier, message.ancestors)),
        sender=identifier(message.sender, bounds.MAX_ID),
        sender_name=one_line(message.sender_name, bounds.MAX_NAME),
        addressees=tuple(
            Addressee(identifier(party, bounds.MAX_ID), one_line(name, bounds.MAX_NAME))
            for party, name in addressees
            if party
        ),
        attachments=tuple(one_line(name, bounds.MAX_NAME) for name in message.attachments[: bounds.MAX_ATTACHMENTS]),
        subject=one_line(message.subject),
        text=storable(message.text, bounds.MAX_BODY),
        rest=storable(message.rest, bounds.MAX_BODY),
        origin=storable(message.origin, bounds.MAX_LINE),
    )


def _digest(message: Message) -> str:
    return fingerprint(message.ref, message.sender, message.subject.replace(" ", ""))


def _body_digest(message: Message) -> str:
    words = f"{message.text}{message.rest}".encode().translate(None, _LAYOUT).decode()
    return _READER + message.rendering + fingerprint(words)


def _may_be_another(held: sqlite3.Row, message: Message, body_digest: str) -> bool:
    """Only its headers match what an older reader stored, and anyone can copy those. Its own file is believed."""
    digest = held[_body_column(message)]
    if not (digest and held["text"] and message.venue == "mail") or digest.startswith(_READER):
        return False
    return bool(_READER + digest != body_digest and (message.collected or held["origin"] != message.origin))


def _is_rendered_otherwise(held: sqlite3.Row, message: Message) -> bool:
    """Another kind of file renders the same body differently, which is no edit."""
    digest = None if message.collected else held["file_digest"]
    return bool(digest and digest[:-_HASH_LENGTH].rpartition(":")[2] != message.rendering)


def _body_column(message: Message) -> str:
    return "collected_digest" if message.collected else "file_digest"


def _locate(home: Home, message: Message, body_digest: str) -> tuple[str, sqlite3.Row | None]:
    """The row that holds this message, or else a free ref for it."""

    def row(ref: str) -> sqlite3.Row | None:
        found: sqlite3.Row | None = home.db.execute("SELECT * FROM messages WHERE ref = ?", (ref,)).fetchone()
        return found

    first = row(message.ref)
    if first is None or message.venue != "mail":
        return message.ref, first
    digest, column = _digest(message), _body_column(message)
    stem = f"{message.ref}#{digest[:8]}"
    ref = stem + body_digest[-_HASH_LENGTH:][:8]
    others = home.db.execute("SELECT * FROM messages WHERE ref BETWEEN ?1 AND ?1 || 'g' LIMIT 20", (stem,)).fetchall()
    alike = [each for each in (first, row(ref), *others) if each and each["digest"] == digest]
    # A service renders a body differently from a file, so bodies tell mails apart only when both came the same way.
    same = (
        [each for each in alike if each[column] == body_digest]
        or _read_by_an_older_reader(alike, message, body_digest)
        or [each for each in alike if message.regrown and each["at"] == message.at.timestamp()][-1:]
        or [each for each in alike if _is_rendered_otherwise(each, message) and _sent_together(each, message)]
        or [each for each in alike if each[column] is None or each["state"] in _GONE]
        or [each for each in [first] if _differs_only_in_address(each, message)]
    )
    if same:
        return same[0]["ref"], same[0]
    while row(ref):  # Senders choose ids, and may choose one that looks like ours.
        ref = stem + fingerprint(ref)[:8]
    return ref, None


def _differs_only_in_address(held: sqlite3.Row, message: Message) -> bool:
    """Outlook's files may name a sender inside Exchange without the address that their other copies have."""
    if message.dmarc_failed or not _sent_together(held, message):
        return False
    if message.sender:
        is_from_outlook = held["state"] in _GONE or _is_rendered_otherwise(held, replace(message, collected=False))
        is_alike = is_from_outlook and held["digest"] == _digest(replace(message, sender=""))
    else:
        is_alike = bool(message.rendering) and (held["state"] in _GONE or held["subject"] == message.subject)
    return is_alike and (held["state"] in _GONE or held["sender_name"] == message.sender_name)


def _sent_together(held: sqlite3.Row, message: Message) -> bool:
    """Outlook's time of submission can differ a little from the Date that it then writes."""
    return bool(abs(held["at"] - message.at.timestamp()) <= _SAME_SENDING_SECONDS)


def _read_by_an_older_reader(rows: list[sqlite3.Row], message: Message, body_digest: str) -> list[sqlite3.Row]:
    """It may have found other text in the same mail, so the time of sending tells mails apart too."""
    column = _body_column(message)
    older = [each for each in rows if each[column] and not each[column].startswith(_READER)]
    return [each for each in older if _READER + each[column] == body_digest] or [
        each for each in older if each["at"] == message.at.timestamp()
    ]


def _columns(message: Message) -> dict[str, object]:
    lists = {"addressees": json.dumps(message.addressees), "attachments": json.dumps(message.attachments)}
    return {name: getattr(message, name) for name in _AS_GIVEN} | lists


def _insert(home: Home, message: Message, ref: str, body_digest: str) -> None:
    links = Links(message) if message.venue == "mail" else None
    offset = message.at.utcoffset()
    conversation = links.join(home.db) if links else message.conversation
    read = _silenced(home, message, conversation)
    if links and links.has_company:
        read = learning.new_text(home, read, conversation)
    row = _columns(read) | {
        "ref": ref,
        "conversation": conversation,
        "at": message.at.timestamp(),
        "utc_offset": int(offset.total_seconds()) if offset else 0,
        "digest": _digest(message),
        _body_column(message): body_digest,
        "stored_at": home.now().timestamp(),
    }
    cursor = home.db.execute(
        f"INSERT INTO messages ({','.join(row)}) VALUES ({('?,' * len(row))[:-1]})", [*row.values()]
    )
    if links and cursor.lastrowid:
        links.record(home.db, cursor.lastrowid)
        learning.drop_boilerplate(home, read, cursor.lastrowid)
        if links.has_company:
            learning.reread_later(home, read, conversation)
    parties.record_people(home, message)


def _revise(home: Home, message: Message, held: sqlite3.Row, body_digest: str) -> None:
    """Take what a second copy of a message adds to the first."""
    column = _body_column(message)
    changes: dict[str, object] = {column: body_digest, "collected": held["collected"] and message.collected}
    restored = held["state"] == "cleared" and not message.collected
    edited = message.edited_at > held["edited_at"] or held[column] not in (None, body_digest)
    current = message.edited_at >= held["edited_at"]
    if restored or (edited and current and held["state"] == "present"):
        rest = _silenced(home, message, held["conversation"]).rest
        changes |= {"state": "present", "text": message.text, "rest": rest, "edited_at": message.edited_at}
    says_more = message.attachments and (message.attachments != (UNNAMED,) or held["attachments"] == "[]")
    if changes.get("state", held["state"]) == "present" and current and says_more:
        changes["attachments"] = json.dumps(message.attachments)
    if message.undated and not held["collected"]:
        changes["undated"] = True
    if message.sender and not held["sender"]:
        changes |= {"sender": message.sender, "digest": _digest(message)}
    if message.recipients and not held["recipients"]:
        changes |= {"recipients": message.recipients, "copied": message.copied, "automatic": message.automatic}
    if message.subject and not held["subject"]:  # It was inherited from a deleted mail, which may be back.
        changes["subject"] = _silenced(home, message, held["conversation"]).subject
    if _no_weaker(Folder, message.folder, held["folder"]):
        changes |= {"folder": message.folder, "own": message.own}
        if message.own != held["own"]:
            changes["dmarc_failed"] = message.dmarc_failed
        if current and (message.addressees or not message.own) and (edited or message.own != held["own"]):
            changes["addressees"] = json.dumps(message.addressees)
    if current and _no_weaker(Addressing, message.addressing, held["addressing"]):
        changes["addressing"] = message.addressing
    if not (changes := {name: value for name, value in changes.items() if value != held[name]}):
        return
    messages.rewrite(home, [held["id"]], changes)
    if "text" in changes:
        _learn(home, message, held["id"])
    if "addressees" in changes or "sender" in changes:
        parties.record_people(home, message)
        parties.recheck_written_to(home, [party for party, _ in json.loads(held["addressees"])])
    if "own" in changes:
        link_again(home, message, held["id"])


def _learn(home: Home, message: Message, row_id: int) -> None:
    """For a mail whose text has just been stored again."""
    if message.venue == "mail":
        (stored,) = messages.by_id(home, [row_id])
        if (read := learning.new_text(home, stored, stored.conversation)) is not stored:
            messages.rewrite(home, [row_id], {"text": read.text, "rest": read.rest})
        learning.drop_boilerplate(home, read, row_id)


def link_again(home: Home, message: Message, row_id: int) -> None:
    if message.venue == "mail":
        links = Links(message)
        links.join(home.db)  # Afterwards, the one holder that is looked up for a key may be this mail itself.
        links.record(home.db, row_id)
        links.join(home.db)


def _no_weaker(strongest_first: object, new: str, old: str) -> bool:
    order = get_args(strongest_first)
    return order.index(new) <= order.index(old)
