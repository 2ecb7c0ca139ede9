"""The meetings that stand in a span of time."""

import functools
import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from steward.base.clock import instant
from steward.evidence.acquaintance import is_colleague
from steward.evidence.bounds import fingerprint
from steward.evidence.calendar.series import Held, Occurrence, Series
from steward.evidence.calendar.timing import Timing
from steward.evidence.calendar.version import Answer, Person
from steward.evidence.names import display_name
from steward.evidence.owner.known import known_parties
from steward.store.home import Home

REF = "event:"
FOLLOWED_DAYS = 60
"""How far ahead Outlook's calendar is read."""
_VERSIONS = """
    SELECT events.*, ref, own, state, at, iif(dmarc_failed, '', sender) AS sender
    FROM events LEFT JOIN messages ON messages.id = message
    WHERE key IN (SELECT key FROM events WHERE last_day >= :since AND first_day <= :until AND key = coalesce(:key, key))
"""
_AS_STORED = ("id", "key", "method", "sequence", "stamp", "title", "place", "invited", "answer", "ref")
_FLAGS = ("by_organiser", "cancelled", "collected", "own")


@dataclass(frozen=True)
class Meeting:
    ref: str
    title: str
    start: datetime
    end: datetime
    all_day: bool
    where: str
    organiser: str
    people: tuple[Person, ...]
    """The organiser first, and never the owner."""
    invited: int
    """Everyone, named or not."""
    answer: Answer
    unsolicited: bool
    """A stranger's invitation, or an event that was merely attached to a mail."""
    sources: tuple[str, ...]
    """The mails that it rests on."""

    @property
    def is_on(self) -> bool:
        return not self.unsolicited and self.answer != "declined"


class Calendar:
    """One reading of the stored events."""

    def __init__(self, home: Home, *, strangers: bool = False) -> None:
        """Without `strangers`, what only they have sent is not even worked out, so a flood of it costs little."""
        self._home, self._strangers = home, strangers

    def meetings(self, since: datetime, until: datetime, key: str | None = None) -> list[Meeting]:
        """In order of start, with those that are not on."""
        found = [
            (each.version, self.meeting(series, each))
            for series in self.series(since, until, key)
            for each in series.occurrences(since.timestamp(), until.timestamp())
        ]
        # Graph gives an invitation no UID, so only what it says shows that a calendar has it too.
        distinct: dict[tuple[object, ...], Meeting] = {}
        for version, meeting in sorted(found, key=lambda pair: _doubt(*pair)):
            likeness = (meeting.start, meeting.organiser, meeting.title.casefold())
            if likeness in distinct:
                first = distinct[likeness]
                sources = first.sources + (meeting.sources if version.by_organiser else ())
                distinct[likeness] = replace(first, sources=tuple(dict.fromkeys(sources)))
            elif not self._is_left_to_outlook(version, meeting):
                distinct[likeness] = meeting
        return sorted(distinct.values(), key=lambda each: (each.start, not each.all_day, each.end, each.title))

    def series(self, since: datetime, until: datetime, key: str | None = None) -> Iterator[Series]:
        values = {"since": since.date().isoformat(), "until": until.date().isoformat(), "key": key}
        rows = self._home.db.execute(_VERSIONS, values).fetchall()
        versions = defaultdict(list)
        for row in rows:
            versions[row["key"]].append(_held(row, from_stranger=not row["own"] and self._is_stranger(_speaker(row))))
        return (each for each in map(Series, versions.values()) if self._strangers or not each.is_only_from_strangers)

    def meeting(self, series: Series, occurrence: Occurrence) -> Meeting:
        version, start = occurrence.version, instant(occurrence.start)
        # An exception may give only what it changes.
        whole = series.whole if series.whole and series.whole.method != "erased" else version
        answers = series.answers_of_others(occurrence)
        people: dict[str, Person] = {}
        for each in (replace(version.organiser, answer=""), *(version.attendees or whole.attendees)):
            address = each.address if "@" in each.address else self._by_digest.get(each.address, "")
            if address and address not in self._identities and address not in people:
                name = display_name(each.name or self._names.get(address, ""), address)
                people[address] = Person(address, name, answers.get(address) or each.answer)
        return Meeting(
            ref=f"{REF}{version.key}" + (f"@{start:%Y-%m-%d}" if version.timing.repeats else ""),
            title=version.title or whole.title or "(no title)",
            start=start,
            end=instant(occurrence.end),
            all_day=version.timing.start.is_date,
            where=version.place,
            organiser=version.organiser.address,
            people=tuple(people.values()),
            invited=version.invited,
            answer=series.answer(occurrence),
            unsolicited=series.is_unsolicited(occurrence),
            sources=tuple(dict.fromkeys(filter(None, (whole.ref, version.ref)))),
        )

    def _is_stranger(self, party: str) -> bool:
        return not (party in self._known or party in self._identities or is_colleague(party, self._identities))

    @functools.cached_property
    def _known(self) -> frozenset[str]:
        return known_parties(self._home)

    @functools.cached_property
    def follows_outlook(self) -> bool:
        query = "SELECT 1 FROM events WHERE collected AND message IS NULL AND last_day >= ? LIMIT 1"
        return self._home.db.execute(query, (self._home.now().date().isoformat(),)).fetchone() is not None

    def _is_left_to_outlook(self, version: Held, meeting: Meeting) -> bool:
        """As far ahead as it is read, Outlook's calendar says what became of the invitations in its mailbox."""
        is_from_the_mailbox = version.collected and version.ref is not None
        return is_from_the_mailbox and self.follows_outlook and (meeting.start - self._home.now()).days < FOLLOWED_DAYS

    @functools.cached_property
    def _identities(self) -> frozenset[str]:
        return frozenset(identity for (identity,) in self._home.db.execute("SELECT identity FROM owner"))

    @functools.cached_property
    def _names(self) -> dict[str, str]:
        rows = self._home.db.execute("SELECT coalesce(lower(nullif(email, '')), id), name FROM parties")
        return {address: name for address, name in rows if "@" in address}

    @functools.cached_property
    def _by_digest(self) -> dict[str, str]:
        return {fingerprint(address): address for address in self._names}


def key_of(ref: str) -> str:
    return ref.removeprefix(REF).partition("@")[0]


def _doubt(version: Held, meeting: Meeting) -> tuple[bool, ...]:
    """Of two copies of a meeting, the one with less is shown."""
    return version.ref is not None, meeting.unsolicited, not version.by_organiser, meeting.answer == "unanswered"


def _speaker(row: sqlite3.Row) -> str:
    return str(row["organiser"] if row["ref"] is None else row["sender"])


def _held(row: sqlite3.Row, *, from_stranger: bool) -> Held:
    columns: dict[str, Any] = {name: row[name] for name in _AS_STORED} | {name: bool(row[name]) for name in _FLAGS}
    return Held(
        **columns,
        timing=Timing.load(row["timing"]),
        organiser=Person(row["organiser"], row["organiser_name"]),
        attendees=tuple(Person(*each) for each in json.loads(row["attendees"])),
        sender=row["sender"] or "",
        sent_at=row["at"] or 0,
        mail_deleted=row["state"] == "deleted",
        from_stranger=from_stranger,
    )
