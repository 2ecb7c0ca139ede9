"""An Outlook appointment, or a mail about a meeting, as iCalendar text (MS-OXCICAL)."""

import re
from datetime import datetime, timedelta
from uuid import UUID

from steward_protocol.outlook.items import EPOCH, PLAIN_BODY, RECIPIENT, RECIPIENT_TYPE, Item, Mailbox, Unconvertible
from steward_protocol.outlook.recurrence import recurrence, zone

_APPOINTMENT, _MEETING = UUID("00062002-0000-0000-c000-000000000046"), UUID("6ed8da90-450b-101b-98da-00aa003f1305")
_SEQUENCE, _LOCATION, _START, _END = ((_APPOINTMENT, number) for number in (0x8201, 0x8208, 0x820D, 0x820E))
_ALL_DAY, _PATTERN, _STATE = ((_APPOINTMENT, number) for number in (0x8215, 0x8216, 0x8217))
_REPLACES, _ZONE = (_APPOINTMENT, 0x8228), (_APPOINTMENT, 0x8233)
_ANSWERED, _UPDATED, _SERIES_ID = (_MEETING, 0x01), (_MEETING, 0x1A), (_MEETING, 0x23)
_MODIFIED, _TRACK_STATUS = 0x3008, 0x5FFF
_CANCELLED, _OPTIONAL = 0x4, 2
_MEETING_MAIL = "ipm.schedule.meeting."
_METHODS = {"request": "REQUEST", "canceled": "CANCEL", "resp": "REPLY"}
_ANSWERS = {"pos": "ACCEPTED", "tent": "TENTATIVE", "neg": "DECLINED"}
_TRACKED = {2: "TENTATIVE", 3: "ACCEPTED", 4: "DECLINED"}
_FOREIGN_UID = b"vCal-Uid\x01\0\0\0"
_LONGEST_DESCRIPTION = 20_000
_FURTHEST_AHEAD = timedelta(hours=13)
_SPECIAL = re.compile(r"[\\;,]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")


def method(item: Item) -> str:
    """Empty unless it is a mail about a meeting."""
    kind = item.message_class
    is_dated = kind.startswith(_MEETING_MAIL) and item.time(_START)
    return _METHODS.get(kind.removeprefix(_MEETING_MAIL).partition(".")[0], "") if is_dated else ""


def icalendar(item: Item) -> bytes:
    heading = ["VERSION:2.0", "PRODID:Steward", *([f"METHOD:{sent_as}"] if (sent_as := method(item)) else [])]
    events = _series(item) if item.data(_PATTERN) and not item.time(_REPLACES) else _single(item)
    return "".join(f"{line}\r\n" for line in ("BEGIN:VCALENDAR", *heading, *events, "END:VCALENDAR")).encode()


def _single(item: Item) -> list[str]:
    if not (start := item.time(_START)):
        raise Unconvertible("It is an appointment with no start.")
    times = {"DTSTART": start, "DTEND": item.time(_END), "RECURRENCE-ID": item.time(_REPLACES)}
    # A whole day starts at local midnight, which is stored in UTC.
    shift, form = (_FURTHEST_AHEAD, ";VALUE=DATE:%Y%m%d") if item.number(_ALL_DAY) else (timedelta(), ":%Y%m%dT%H%M%SZ")
    return _event(item, [f"{name}{at + shift:{form}}" for name, at in times.items() if at])


def _series(item: Item) -> list[str]:
    series, all_day = recurrence(item.data(_PATTERN), item.text_charset), item.number(_ALL_DAY)
    local = zone(item.data(_ZONE)) if item.data(_ZONE) and not all_day else None

    def line(name: str, at: datetime) -> str:
        if all_day:
            return f"{name};VALUE=DATE:{at:%Y%m%d}"
        return f"{name}{f';TZID={local.name}' if local else ''}:{at:%Y%m%dT%H%M%S}"

    rule = f"RRULE:{series.rule}"
    if last := series.last_start:
        # By standard time, which is never earlier in UTC than summer time.
        rule += (
            f";UNTIL={last + local.behind_utc:%Y%m%dT%H%M%SZ}" if local else f";UNTIL={line('', last).split(':')[1]}"
        )
    deleted = [line("EXDATE", each) for each in series.deleted]
    lines = _event(item, [line("DTSTART", series.start), line("DTEND", series.end), rule, *deleted])
    for each in series.changed:
        times = [line("RECURRENCE-ID", each.original_start), line("DTSTART", each.start), line("DTEND", each.end)]
        lines += _event(item, times, each.subject, each.location)
    return [*(local.lines if local else ()), *lines]


def _event(item: Item, times: list[str], subject: str | None = None, location: str | None = None) -> list[str]:
    stamp = item.time(_ANSWERED if method(item) == "REPLY" else _UPDATED) or item.time(_MODIFIED) or EPOCH
    texts = {
        "UID": _uid(item),
        "SUMMARY": item.subject if subject is None else subject,
        "LOCATION": item.text(_LOCATION) if location is None else location,
        "DESCRIPTION": item.text(PLAIN_BODY)[:_LONGEST_DESCRIPTION].strip(),
    }
    return [
        "BEGIN:VEVENT",
        *(f"{name}:{_escaped(text)}" for name, text in texts.items() if text),
        f"DTSTAMP:{stamp:%Y%m%dT%H%M%SZ}",
        f"SEQUENCE:{item.number(_SEQUENCE)}",
        *times,
        *(["STATUS:CANCELLED"] if item.number(_STATE) & _CANCELLED else []),
        *filter(None, _people(item)),
        "END:VEVENT",
    ]


def _uid(item: Item) -> str:
    """The one that the same meeting has in an invitation that came as MIME."""
    series = item.data(_SERIES_ID)
    foreign = series.partition(_FOREIGN_UID)[2].rstrip(b"\0").decode(errors="replace")
    return foreign or series.hex().upper() or f"{item.subject} {item.time(_START)}"


def _people(item: Item) -> list[str]:
    if method(item) == "REPLY":
        answer = _ANSWERS.get(item.message_class.rpartition(".")[2], "NEEDS-ACTION")
        organiser = [_person("ORGANIZER", each.person(RECIPIENT)) for each in item.recipients[:1]]
        return [*organiser, _person(f"ATTENDEE;PARTSTAT={answer}", item.author)]
    lines = [_person("ORGANIZER", item.author)]
    for each in item.recipients:
        role = "OPT" if each.number(RECIPIENT_TYPE) == _OPTIONAL else "REQ"
        answer = _TRACKED.get(each.number(_TRACK_STATUS), "NEEDS-ACTION")
        lines.append(_person(f"ATTENDEE;ROLE={role}-PARTICIPANT;PARTSTAT={answer}", each.person(RECIPIENT)))
    return lines


def _person(opening: str, person: Mailbox) -> str:
    name, address = (
        _CONTROL.sub("", " ".join(text.replace('"', "").split())) for text in (person.name, person.address)
    )
    return address and f'{opening};CN="{name}":mailto:{address}'


def _escaped(text: str) -> str:
    return _CONTROL.sub("", _SPECIAL.sub(r"\\\g<0>", text)).replace("\n", "\\n")
