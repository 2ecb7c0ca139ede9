"""The people behind the messages."""

import json
from collections.abc import Collection

from steward.evidence.exclusions import load_exclusions
from steward.evidence.message import Message
from steward.evidence.slack.workspace import Workspace
from steward.home import Home


def record_people(home: Home, message: Message) -> None:
    """The sender, and whom the owner wrote to. An automatic reply makes nobody known."""
    people = [(message.sender, message.sender_name, False)]
    if message.own:
        people += [(*each, not message.bulk and each.id != message.sender) for each in message.addressees]
    home.db.executemany(
        "INSERT INTO parties (id, name, written_to) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE "
        "SET name = iif(name IN ('', id) AND ?2 != '', ?2, name), written_to = written_to OR ?3 "
        "WHERE written_to < ?3 OR name IN ('', id)",
        [person for person in people if person[0]],
    )


def record_slack_users(home: Home, workspace: Workspace) -> None:
    """Keep a workspace's directory, but for excluded people."""
    exclusions = load_exclusions(home)
    rows = [
        (user.id, user.name, user.email or None, workspace.is_colleague(user))
        for user in workspace.users.values()
        if not (exclusions.covers_party(user.id) or exclusions.covers_party(user.email))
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
            "UPDATE parties SET written_to = 0 WHERE id IN (SELECT value FROM json_each(?)) AND id NOT IN "
            "(SELECT json_extract(value, '$[0]') FROM messages, json_each(addressees) WHERE own AND NOT bulk)",
            (json.dumps(list(party_ids)),),
        )


def drop_unmentioned(home: Home, party_ids: Collection[str]) -> None:
    """Drop those of these people of whom nothing is left: no message from or to them, and no shared workspace."""
    home.db.executemany(
        "DELETE FROM parties WHERE id = ?1 AND NOT (full_member OR written_to) "
        "AND NOT EXISTS (SELECT 1 FROM messages WHERE sender = ?1)",
        [(each,) for each in party_ids],
    )
