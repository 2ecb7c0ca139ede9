"""Storing and erasing the versions of events. Each function runs in its caller's transaction.

A calendar of the owner's, and their own mail, keep the names and addresses of attendees. An incoming invitation keeps
only a digest of each address, which shows those whom Steward knows already. A large meeting keeps just a count.
"""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from steward.base.clock import DAY, instant
from steward.base.errors import NotFound
from steward.evidence import parties
from steward.evidence.bounds import MAX_ID, MAX_NAME, fingerprint, identifier, one_line
from steward.evidence.calendar.timing import Timing
from steward.evidence.calendar.version import Answer, Person, Version
from steward.evidence.calendar.zones import seconds_at
from steward.evidence.exclusions import Exclusions
from steward.evidence.message import StoredMessage
from steward.evidence.owner.identity import own_identity
from steward.store import bindings
from steward.store.home import Home

MAX_NAMED_ATTENDEES = 30
_LISTED = "(SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class Stored:
    added: list[int]
    unchanged: list[int]
    excluded: int


class Intake:
    def __init__(self, home: Home, identities: Collection[str], exclusions: Exclusions) -> None:
        self._home, self._identities, self._exclusions = home, identities, exclusions
        self._any_forgotten = parties.any_forgotten(home)

    def put(
        self,
        source: str,
        versions: Sequence[Version],
        *,
        message: StoredMessage | None = None,
        collected: bool = False,
    ) -> Stored:
        """Store what a source says now. It replaces what an earlier copy of the source said.

        A file that shares no event with the one that had its name is another calendar, and replaces nothing.
        """
        db, source = self._home.db, fingerprint(source)
        admitted = [row for each in versions if (row := self._row(each, message))]
        # Exports stamp every event with the time of the export, which is no change.
        rows = {fingerprint(json.dumps(row if message else row | {"stamp": 0})): row for row in admitted}
        held = {row["digest"]: row for row in db.execute("SELECT * FROM events WHERE source = ?", (source,))}
        is_same = collected or not {row["key"] for row in held.values()}.isdisjoint(_keys(admitted))
        if is_same:
            remove(self._home, [row["id"] for digest, row in held.items() if digest not in rows], "replaced")
        place = {"source": source, "message": message and message.id, "collected": collected}
        added = [self._insert(row | place | {"digest": digest}) for digest, row in rows.items() if digest not in held]
        return Stored(added, [held[each]["id"] for each in rows if each in held], len(versions) - len(admitted))

    def _insert(self, row: dict[str, Any]) -> int:
        query = f"INSERT INTO events ({','.join(row)}) VALUES ({','.join('?' * len(row))})"
        return self._home.db.execute(query, [*row.values()]).lastrowid or 0

    def _row(self, version: Version, message: StoredMessage | None) -> dict[str, Any] | None:
        sender = self._bounded(Person(message.sender, message.sender_name)) if message else Person("")
        organiser = self._bounded(version.organiser)
        if not organiser.address or (organiser.address == sender.address and sender.name):
            organiser = sender
        is_owners = organiser.address in self._identities
        key = fingerprint(version.uid, "" if is_owners else organiser.address)[:16]
        forgotten = self._home.db.execute("SELECT 1 FROM events WHERE key = ? AND method = 'forgotten'", (key,))
        if forgotten.fetchone() or self._is_kept_out(organiser.address):
            return None
        attendees = {each.address: each for each in map(self._bounded, version.attendees) if each.address}
        invited = len({*attendees, organiser.address} - {""})
        is_reply = version.method == "reply"
        answer = self._answer(version, attendees, {sender.address} if is_reply else self._identities)
        if answer == "unanswered" and version.answer is None and not message and version.method == "publish":
            answer = ""  # An export lists an attendee so whatever they answered.
        others = [] if is_reply or invited > MAX_NAMED_ATTENDEES else self._others(attendees.values())
        if message and not message.own:
            others = [Person(fingerprint(each.address), "", each.answer) for each in others]
        is_from_organiser = message is None or (is_owners if message.own else sender.address == organiser.address)
        is_addressed = not attendees.keys().isdisjoint(self._identities)
        first_day, last_day = version.timing.span()
        return {
            "key": key,
            "method": "request" if message and version.method == "publish" and is_addressed else version.method,
            "by_organiser": is_from_organiser and not (is_reply or (message and message.dmarc_failed)),
            "cancelled": version.cancelled,
            "sequence": version.sequence,
            "stamp": version.stamp or (message.at.timestamp() if message else 0),
            "title": one_line(version.title, MAX_NAME),
            "place": one_line(version.place, MAX_NAME),
            "timing": version.timing.dump(),
            "first_day": first_day.isoformat(),
            "last_day": last_day.isoformat(),
            "organiser": organiser.address,
            "organiser_name": organiser.name,
            "attendees": json.dumps([[each.address, each.name, each.answer] for each in others]),
            "invited": invited,
            "answer": "" if is_owners and not is_reply else answer,
        }

    def _bounded(self, person: Person) -> Person:
        address = identifier(person.address, MAX_ID)
        address = own_identity(address, self._identities) or address
        return replace(person, address=address, name=one_line(person.name, MAX_NAME))

    def _others(self, attendees: Iterable[Person]) -> list[Person]:
        return [each for each in attendees if not (each.address in self._identities or self._is_kept_out(each.address))]

    def _answer(self, version: Version, attendees: dict[str, Person], whose: Collection[str]) -> Answer:
        if version.answer is not None:
            return version.answer
        if answers := [attendees[each].answer for each in sorted(whose) if each in attendees]:
            return answers[0]
        if version.method == "reply":  # It may come from another of the attendee's addresses.
            return next(iter(attendees.values())).answer if len(attendees) == 1 else ""
        return "unanswered" if version.method == "request" and attendees else ""  # The owner is on an invited list.

    def _is_kept_out(self, address: str) -> bool:
        if not address or address in self._identities:
            return False
        is_forgotten = self._any_forgotten and parties.is_forgotten(self._home, address)
        return is_forgotten or self._exclusions.covers_party(address)


def _keys(rows: Iterable[dict[str, Any]]) -> set[str]:
    return {row["key"] for row in rows}


def remove(home: Home, ids: Collection[int], change: str) -> None:
    if ids:
        with bindings.changing(home.db, "events", ids, change):
            home.db.execute(f"DELETE FROM events WHERE id IN {_LISTED}", (json.dumps(list(ids)),))


def erase_with(home: Home, message_ids: Collection[int], state: str) -> None:
    """For deleted and forgotten mail. The organiser's version leaves a mark, or an older time would stand again."""
    query = f"SELECT * FROM events WHERE message IN {_LISTED}"
    rows = home.db.execute(query, (json.dumps(list(message_ids)),)).fetchall()
    remove(home, [row["id"] for row in rows if not row["by_organiser"]], state)
    for row in filter(lambda row: row["by_organiser"], rows):
        timing = Timing.load(row["timing"])
        bare = Timing(replaces=timing.replaces, onward=timing.onward, zones=timing.zones if timing.replaces else {})
        with bindings.changing(home.db, "events", [row["id"]], state):
            home.db.execute(
                "UPDATE events SET method = 'erased', digest = id, title = '', place = '', timing = ?, organiser = '', "
                "organiser_name = '', attendees = '[]', invited = 0, answer = '' WHERE id = ?",
                (bare.dump(), row["id"]),
            )


def forget(home: Home, keys: Collection[str]) -> None:
    """Every version goes, and no later copy of the event is stored."""
    remove(home, _ids(home, f"key IN {_LISTED}", json.dumps(list(keys))), "forgotten")
    home.db.executemany(
        "INSERT INTO events (key, source, digest, method) VALUES (?1, '', ?1, 'forgotten')", [(key,) for key in keys]
    )


def held(home: Home, key: str) -> set[str]:
    """The key, unless its event is forgotten already."""
    methods = {method for (method,) in home.db.execute("SELECT method FROM events WHERE key = ?", (key,))}
    if not methods:
        raise NotFound(f"There is no event {key[:40]!r}.", step="`steward agenda` prints refs.")
    return set() if "forgotten" in methods else {key}


def has_any(home: Home, message: int) -> bool:
    return bool(_ids(home, "message = ?", message))


def from_outlook(home: Home, since: float = 0) -> list[int]:
    """The occurrences of Outlook's calendar that end after a time."""
    rows = home.db.execute("SELECT id, timing FROM events WHERE collected AND message IS NULL")
    return [row_id for row_id, timing in rows if seconds_at(Timing.load(timing).end, {}) > since]


def people_named(home: Home) -> set[str]:
    rows = home.db.execute(
        "SELECT organiser FROM events UNION SELECT json_extract(value, '$[0]') FROM events, json_each(attendees)"
    )
    return {address for (address,) in rows if "@" in address}


def remove_people(home: Home, people: Collection[str]) -> None:
    """Remove what they organised, and take them off the rest."""
    remove(home, _ids(home, f"organiser IN {_LISTED}", json.dumps(list(people))), "forgotten")
    marks = {*people, *map(fingerprint, people)}
    for row_id, stored in home.db.execute("SELECT id, attendees FROM events WHERE attendees != '[]'").fetchall():
        attendees = json.loads(stored)
        if (others := [each for each in attendees if each[0] not in marks]) != attendees:
            with bindings.changing(home.db, "events", [row_id], "rewritten"):
                home.db.execute("UPDATE events SET attendees = ? WHERE id = ?", (json.dumps(others), row_id))


def expired(home: Home) -> list[int]:
    """What is wholly over, and came in a mail that retention has cleared or from a calendar that long ago."""
    now, days = home.now().timestamp(), home.settings.retention_days
    return _ids(
        home,
        "coalesce((SELECT state = 'cleared' FROM messages WHERE id = message), collected AND last_day < ?2) "
        "AND NOT EXISTS (SELECT 1 FROM events AS same WHERE same.key = events.key AND same.last_day >= ?1)",
        instant(now).date().isoformat(),
        instant(now - days * DAY).date().isoformat() if days else "",
    )


def _ids(home: Home, condition: str, *values: str | int) -> list[int]:
    return [row_id for (row_id,) in home.db.execute(f"SELECT id FROM events WHERE {condition}", values)]
