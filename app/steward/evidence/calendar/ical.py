"""Reading events from iCalendar text. A faulty event costs no other."""

from collections.abc import Iterator
from datetime import timedelta

from icalendar.prop import vDuration

from steward.evidence.bounds import MAX_BODY, MAX_NAME, Unreadable, one_line, storable
from steward.evidence.calendar.components import MAX_PROPERTIES, Component, Property, components
from steward.evidence.calendar.timing import MOST_COUNTED_DAYS, UNDATED, Timing, last_counted
from steward.evidence.calendar.version import Answer, Events, Method, Person, Version
from steward.evidence.calendar.zone_names import observances, standard_zone
from steward.evidence.calendar.zones import Moment, Observance, seconds_at

_MAX_DATES = 2000
_MAX_ZONES = 500
_MAX_ATTENDEES = 250_000
"""Of a whole file. Real attendee lines are long, so that a file with more is about at the limit on its size."""
_MAX_LENGTH = timedelta(days=10 * 366)
_MAX_REPEATED_LENGTH = timedelta(days=100)
_METHODS: dict[str, Method] = {"REQUEST": "request", "CANCEL": "request", "REPLY": "reply"}
_CHANGES_NOTHING = ("COUNTER", "DECLINECOUNTER", "REFRESH")
_ANSWERS: dict[str, Answer] = {
    "ACCEPTED": "accepted",
    "TENTATIVE": "tentative",
    "DECLINED": "declined",
    "DELEGATED": "declined",
}


def read_events(raw: bytes, charset: str, most_events: int) -> Events:
    """Raises Unreadable for text that is past a limit or cut short."""
    if raw.upper().count(b"ATTENDEE") > _MAX_ATTENDEES:
        raise Unreadable(f"It lists more than {_MAX_ATTENDEES:,} attendees in all. Export fewer years at a time.")
    reader, events = _Reader(raw, charset), Events()
    for number, event in enumerate(components(raw, charset, "VEVENT"), 1):
        if number > most_events:
            raise Unreadable(f"It has more than {most_events:,} events.")
        title = ""
        try:
            title = one_line(event.first("SUMMARY").value, MAX_NAME)
            events.versions += reader.read(event, title)
        except Unreadable as error:
            events.faults.append((f"event {number}" + (f" ({title[:60]})" if title else ""), str(error)))
    return events


class _Reader:
    def __init__(self, raw: bytes, charset: str) -> None:
        self._days_left = 4 * MOST_COUNTED_DAYS + len(raw) // 8
        """Counting out a series takes time, so a text may ask for only so much of it."""
        self._definitions: dict[str, Component] = {}
        self._defined: dict[str, tuple[Observance, ...]] = {}
        self._names: dict[str, str] = {}
        for zone in components(raw, charset, "VTIMEZONE"):
            self._definitions[zone.first("TZID").value.strip('"')] = zone
            if len(self._definitions) > _MAX_ZONES:
                raise Unreadable(f"It defines more than {_MAX_ZONES} time zones.")

    def read(self, event: Component, title: str) -> Iterator[Version]:
        calendar = event.parent or Component("")
        method = calendar.first("METHOD").value.upper()
        if method in _CHANGES_NOTHING:
            return
        if event.size > MAX_PROPERTIES:
            raise Unreadable(f"It has more than {MAX_PROPERTIES:,} lines.")
        cancelled = method == "CANCEL" or event.first("STATUS").value.upper() == "CANCELLED"
        floating = standard_zone(calendar.first("X-WR-TIMEZONE").value) or ""
        timing = self._timing(event, floating, needs_start=not cancelled and method != "REPLY")
        sequence = event.first("SEQUENCE").value
        yield Version(
            uid=event.first("UID").value or f"{title} {timing.start.text}",
            method=_METHODS.get(method, "publish"),
            cancelled=cancelled,
            sequence=int(sequence) if sequence.isdecimal() and len(sequence) < 18 else 0,
            stamp=_stamp(event),
            title=title,
            place=event.first("LOCATION").value,
            description=storable(event.first("DESCRIPTION").value, MAX_BODY) if method == "REQUEST" else "",
            timing=timing,
            organiser=_person(event.first("ORGANIZER")),
            attendees=tuple(_person(each) for each in event.all("ATTENDEE") if _is_a_person(each)),
        )

    def _timing(self, event: Component, floating: str, *, needs_start: bool) -> Timing:
        begins, ends, instance = map(event.first, ("DTSTART", "DTEND", "RECURRENCE-ID"))
        if needs_start and not begins.value:
            raise Unreadable("It has no start.")
        start = next(self._moments(begins if begins.value else instance, floating), UNDATED)
        zone = floating if start.zone == "UTC" else start.zone
        end = next(self._moments(ends, zone), None) or _end_by_duration(start, event.first("DURATION").value)
        if start.is_date:
            end = Moment.of(max(end.wall, start.wall + timedelta(days=1)), is_date=True)
        if end.wall - start.wall > _MAX_LENGTH:
            raise Unreadable("It lasts more than ten years.")
        replaces = next(self._moments(instance, zone), None)
        # An occurrence may repeat its series' rule, which says nothing of it.
        rule = "" if replaces else event.first("RRULE").value
        if (rule or instance.parameters.get("RANGE")) and end.wall - start.wall > _MAX_REPEATED_LENGTH:
            raise Unreadable(f"It repeats, and lasts more than {_MAX_REPEATED_LENGTH.days} days each time.")
        added, skipped = (() if replaces else self._dates(event, name, zone) for name in ("RDATE", "EXDATE"))
        used = {each.zone for each in (start, end, replaces, *added, *skipped) if each}
        timing = Timing(
            start=start,
            end=end,
            rule=rule,
            counted_to=self._counted_to(rule, start) if rule else "",
            added=added,
            skipped=skipped,
            replaces=replaces,
            onward=instance.parameters.get("RANGE", "").upper() == "THISANDFUTURE",
            zones={name: self._defined[name] for name in sorted(used & self._defined.keys())},
        )
        timing.span()  # Refuses a malformed UNTIL now, and not when the day is shown.
        return timing

    def _counted_to(self, rule: str, start: Moment) -> str:
        if self._days_left < 0 and "COUNT" in rule.upper():
            raise Unreadable("The series before it took too long to count out.")
        last, looked_at = last_counted(rule, start.day)
        self._days_left -= looked_at
        return last

    def _dates(self, event: Component, name: str, zone: str) -> tuple[Moment, ...]:
        dates: list[Moment] = []
        for each in event.all(name):
            dates += self._moments(each, zone)
            if len(dates) > _MAX_DATES:
                raise Unreadable(f"It lists more than {_MAX_DATES:,} dates.")
        return tuple(dates)

    def _moments(self, given: Property, floating: str) -> Iterator[Moment]:
        name = given.parameters.get("TZID", "").strip('"')
        for text in filter(None, given.value.split(",")):
            moment = Moment.parse(text.partition("/")[0], floating)  # Of a period, only the start is used.
            is_local = name and not moment.is_date and "Z" not in text.upper()
            yield moment._replace(zone=self._zone(name)) if is_local else moment

    def _zone(self, name: str) -> str:
        """A standard name means the standard zone, whose rules are newer and fuller than a file's copy."""
        if name not in self._names:
            if not (zone := standard_zone(name)):
                if name not in self._definitions:
                    raise Unreadable(f"Its time zone {name[:60]!r} is neither known nor defined.")
                zone = f"own {len(self._defined)}"
                self._defined[zone] = observances(self._definitions[name])
            self._names[name] = zone
        return self._names[name]


def _end_by_duration(start: Moment, duration: str) -> Moment:
    try:
        length = vDuration.from_ical(duration.upper()) if duration else timedelta()
        return Moment.of(start.wall + max(length, timedelta()), start.zone, is_date=start.is_date)
    except (ValueError, OverflowError):
        raise Unreadable("Its duration is malformed.") from None


def _stamp(event: Component) -> float:
    try:
        return seconds_at(Moment.parse(event.first("DTSTAMP").value, "UTC"), {})
    except Unreadable:
        return 0


def _is_a_person(attendee: Property) -> bool:
    return attendee.parameters.get("CUTYPE", "").upper() not in ("ROOM", "RESOURCE")


def _person(given: Property) -> Person:
    address = given.value.lower().removeprefix("mailto:")
    status, wanted = (given.parameters.get(name, "").upper() for name in ("PARTSTAT", "RSVP"))
    return Person(
        address if "@" in address else given.parameters.get("EMAIL", "").lower(),
        given.parameters.get("CN", ""),
        _ANSWERS.get(status) or ("" if wanted == "FALSE" else "unanswered"),
    )
