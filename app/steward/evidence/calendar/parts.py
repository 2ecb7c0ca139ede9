"""The events in a calendar file or among a mail's parts. Mail that has none never loads the iCalendar library."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from steward.evidence.bounds import MIB, Unreadable
from steward.evidence.calendar.version import Events
from steward.evidence.parts import CALENDAR, Part

MAX_FILE_BYTES = 32 * MIB
MAX_FILE_EVENTS = 50_000
MAX_INVITATION_BYTES = MIB
MAX_INVITATION_EVENTS = 200
MAX_INVITATIONS, MAX_MEETINGS = 5, 20
"""In one mail. A series with its exceptions is one meeting."""
_START = re.compile(rb"\s*+BEGIN ?: ?VCALENDAR", re.IGNORECASE)


def is_calendar(start: bytes) -> bool:
    return bool(_START.match(start))


def file_events(part: Part) -> Events:
    return _read(part, MAX_FILE_BYTES, MAX_FILE_EVENTS)


def mail_events(parts: Sequence[Part]) -> Events:
    """An invitation often comes twice, as a part and as an attachment. One in an attached mail invited someone else."""
    events, found = Events(), list(_calendars(parts))
    if found[MAX_INVITATIONS:]:
        events.faults.append(("its calendars", f"Only the first {MAX_INVITATIONS} in a mail are read."))
    for part in found[:MAX_INVITATIONS]:
        try:
            read = _read(part, MAX_INVITATION_BYTES, MAX_INVITATION_EVENTS)
        except Unreadable as error:
            read = Events(faults=[(part.name or "its invitation", str(error))])
        events.versions += read.versions
        events.faults += [each for each in read.faults if each not in events.faults]
    if len({each.uid for each in events.versions}) > MAX_MEETINGS:
        return Events(faults=[("its calendar", f"It has more than {MAX_MEETINGS} meetings. Save it, and import that.")])
    return events


def invitation_text(parts: Sequence[Part]) -> str:
    """What stands for the body of a mail that has nothing but an invitation."""
    for part in list(_calendars(parts))[:1]:
        with suppress(Unreadable):  # Named when its events are taken.
            for version in _read(part, MAX_INVITATION_BYTES, MAX_INVITATION_EVENTS).versions[:1]:
                if version.method == "request" and not version.cancelled:
                    return "\n\n".join(filter(None, [version.description, version.place and f"Where: {version.place}"]))
    return ""


def _calendars(parts: Iterable[Part]) -> Iterator[Part]:
    for part in parts:
        is_one = part.declared_type in (CALENDAR, "application/ics") or part.name.lower().endswith(".ics")
        if is_one and not part.forwarded:
            yield part


def _read(part: Part, most_bytes: int, most_events: int) -> Events:
    from steward.evidence.calendar.ical import read_events  # Slow to load.

    if len(raw := part.read()) > most_bytes:
        raise Unreadable(f"It is over the limit of {most_bytes // MIB} MiB.")
    return read_events(raw, part.charset, most_events)
