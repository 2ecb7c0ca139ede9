"""The people behind the messages."""

import json
from collections.abc import Collection

from steward.evidence import messages
from steward.evidence.bounds import fingerprint
from steward.evidence.exclusions import load_exclusions
from steward.evidence.message import Message
from steward.evidence.names import display_name, name_from_address
from steward.evidence.slack.workspace import Workspace
from steward.store.home import Home


def record_people(home: Home, message: Message) -> None:
    """The sender, and whom the owner wrote to. An automatic reply makes nobody known."""
    people = [(message.sender, message.sender_name, False)]
    if message.own:
        people += [(*each, not message.bulk and each.id != message.sender) for each in message.addressees]
    # A name that was made from the address gives way to the first real one.
    home.db.executemany(
        "INSERT INTO parties (id, name, written_to) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE "
        "SET name = iif(name IN ('', id, ?4) AND ?2 != '', ?2, name), written_to = written_to OR ?3 "
        "WHERE written_to < ?3 OR (name IN ('', id, ?4) AND name != ?2)",
        [(*person, name_from_address(person[0])) for person in people if person[0]],
    )


def best_name(home: Home, party: str, written: str) -> str:
    """The name that a message gave someone, or else the one that another message did."""
    if "@" not in party:
        return written
    if (name := display_name(written, party)) != name_from_address(party):
        return name
    known = home.db.execute("SELECT name FROM parties WHERE id = ?", (party,)).fetchone()
    return display_name(known["name"], party) if known else name


def record_slack_users(home: Home, workspace: Workspace) -> None:
    """Keep a workspace's directory, but for excluded and forgotten people."""
    exclusions = load_exclusions(home)
    rows = [
        (user.id, user.name, user.email or None, workspace.is_colleague(user))
        for user in workspace.users.values()
        if not (exclusions.covers_party(user.id) or exclusions.covers_party(user.email) or is_forgotten(home, user.id))
    ]
    with home.transaction() as db:
        db.executemany(
            "INSERT INTO parties (id, name, email, full_member) VALUES (?1, ?2, ?3, ?4) "
            "ON CONFLICT DO UPDATE SET name = ?2, email = coalesce(?3, email), full_member = ?4",
            rows,
        )


def recheck_written_to(home: Home, party_ids: Collection[str]) -> None:
    """For people whom a message has stopped addressing."""
    if party_ids:
        home.db.execute(
            "UPDATE parties SET written_to = 0 WHERE id IN (SELECT value FROM json_each(?)) "
            "AND NOT EXISTS (SELECT 1 FROM sent_to WHERE party = parties.id)",
            (json.dumps(list(party_ids)),),
        )


def drop_unmentioned(home: Home, party_ids: Collection[str]) -> None:
    """Drop those of these people of whom nothing is left: no message from or to them, and no shared workspace."""
    home.db.executemany(
        "DELETE FROM parties WHERE id = ?1 AND NOT (full_member OR written_to) "
        "AND NOT EXISTS (SELECT 1 FROM messages WHERE sender = ?1)",
        [(each,) for each in party_ids],
    )


def remove(home: Home, party_ids: Collection[str]) -> None:
    """Take people out of the directory, and out of whom the owner's messages addressed."""
    ids = json.dumps(list(party_ids))
    home.db.execute("DELETE FROM parties WHERE id IN (SELECT value FROM json_each(?))", (ids,))
    home.db.execute("UPDATE parties SET email = NULL WHERE email IN (SELECT value FROM json_each(?))", (ids,))
    addressing = home.db.execute(
        "SELECT DISTINCT messages.id, addressees FROM messages, json_each(addressees) AS addressee "
        "WHERE own AND json_extract(addressee.value, '$[0]') IN (SELECT value FROM json_each(?))",
        (ids,),
    ).fetchall()
    for message, addressees in addressing:
        others = [each for each in json.loads(addressees) if each[0] not in party_ids]
        messages.rewrite(home, [message], {"addressees": json.dumps(others)})


def mark_forgotten(home: Home, party_ids: Collection[str]) -> None:
    home.db.executemany(
        "INSERT INTO forgotten_people VALUES (?1, ?2) ON CONFLICT DO UPDATE SET at = max(at, ?2)",
        [(fingerprint(each), home.now().timestamp()) for each in party_ids],
    )


def any_forgotten(home: Home) -> bool:
    return home.db.execute("SELECT 1 FROM forgotten_people LIMIT 1").fetchone() is not None


def is_forgotten(home: Home, party: str) -> bool:
    """Whether someone was forgotten, and there has been no message from or to them since."""
    query = "SELECT 1 FROM forgotten_people WHERE digest = ? AND NOT EXISTS (SELECT 1 FROM parties WHERE id = ?)"
    return home.db.execute(query, (fingerprint(party), party)).fetchone() is not None


def was_forgotten_after(home: Home, party: str, message: Message) -> bool:
    query = "SELECT 1 FROM forgotten_people WHERE digest = ? AND at >= ?"
    return home.db.execute(query, (fingerprint(party), message.at.timestamp())).fetchone() is not None
