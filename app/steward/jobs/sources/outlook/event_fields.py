"""From Graph's form of an event, or of a mail about one, to a version of an event."""

import re
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from pydantic import AwareDatetime, Field

from steward.evidence.bounds import Unreadable
from steward.evidence.calendar.recurrence import WEEKDAYS
from steward.evidence.calendar.timing import Timing, last_counted
from steward.evidence.calendar.version import Answer, Person, Version
from steward.evidence.calendar.zones import Moment
from steward.jobs.sources.outlook.fields import GraphModel, Recipient

SELECT = (
    "subject,start,end,isAllDay,isCancelled,location,organizer,attendees,responseStatus,responseRequested,isOrganizer"
)
_ANSWERS: dict[str, Answer] = {
    **dict.fromkeys(("accepted", "meetingAccepted"), "accepted"),
    # Graph itself misspells the last.
    **dict.fromkeys(("tentativelyAccepted", "meetingTentativelyAccepted", "meetingTenativelyAccepted"), "tentative"),
    **dict.fromkeys(("declined", "meetingDeclined"), "declined"),
    "notResponded": "unanswered",
}
_PLACES = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": -1}
_FREQUENCY = re.compile(r"daily|weekly|monthly|yearly", re.IGNORECASE)
_ANSWER_PREFIX = re.compile(r"\A[^:]{1,30}: ")


class _Time(GraphModel):
    date_time: datetime
    time_zone: str = "UTC"

    def moment(self, *, all_day: bool, zone: str = "UTC") -> Moment:
        """An all-day event starts at some zone's midnight, and is on the date that is nearest to it."""
        wall = self.date_time.replace(tzinfo=None)
        if all_day:
            return Moment.parse(f"{wall + timedelta(hours=12):%Y%m%d}")
        at = wall.replace(tzinfo=self.date_time.tzinfo or ZoneInfo(_zone(self.time_zone) or "UTC"))
        return Moment.parse(f"{at.astimezone(ZoneInfo(zone)):%Y%m%dT%H%M%S}", zone)


class _Location(GraphModel):
    display_name: str | None = None


class _Status(GraphModel):
    response: str | None = None


class _Attendee(Recipient):
    type: str | None = None
    status: _Status | None = None


class _Pattern(GraphModel):
    type: str
    interval: int = 1
    month: int = 0
    day_of_month: int = 0
    days_of_week: list[str] | None = None
    first_day_of_week: str = "sunday"
    index: str = "first"


class _Range(GraphModel):
    type: str
    end_date: date | None = None
    number_of_occurrences: int = 0
    recurrence_time_zone: str | None = None


class _Recurrence(GraphModel):
    pattern: _Pattern
    range: _Range


class GraphEvent(GraphModel):
    id: str
    start: _Time
    end: _Time
    subject: str | None = None
    is_all_day: bool | None = None
    is_cancelled: bool | None = None
    is_organizer: bool | None = None
    location: _Location | None = None
    organizer: Recipient | None = None
    attendees: list[_Attendee] | None = None
    response_status: _Status | None = None
    response_requested: bool | None = None


class GraphEventMessage(GraphModel):
    meeting_message_type: str
    conversation_id: str
    sent_date_time: AwareDatetime = datetime.fromtimestamp(0, UTC)
    start_date_time: _Time | None = None
    end_date_time: _Time | None = None
    previous_start_date_time: _Time | None = None
    subject: str | None = None
    type: str | None = None
    is_all_day: bool | None = None
    location: _Location | None = None
    recurrence: _Recurrence | None = None
    author: Recipient | None = Field(None, alias="from")
    to_recipients: list[Recipient] | None = None
    cc_recipients: list[Recipient] | None = None
    response_requested: bool | None = None
    meeting_request_type: str | None = None


def event_version(event: GraphEvent) -> Version:
    """One whole occurrence, as calendarView lists it."""
    all_day, answer = bool(event.is_all_day), _answer(event.response_status)
    is_asked = event.response_requested is not False and not event.is_organizer
    return Version(
        uid=event.id,
        cancelled=bool(event.is_cancelled),
        title=event.subject or "",
        place=_place(event.location),
        timing=Timing(event.start.moment(all_day=all_day), event.end.moment(all_day=all_day)),
        organiser=_person(event.organizer),
        attendees=tuple(
            _person(each, _answer(each.status)) for each in event.attendees or () if each.type != "resource"
        ),
        answer=answer if is_asked or answer != "unanswered" else "",
    )


def message_version(mail: GraphEventMessage) -> Version:
    """Graph gives no UID or SEQUENCE here. The conversation stands for the first, and the time sent orders them."""
    answer = _ANSWERS.get(mail.meeting_message_type, "")
    is_cancelled = mail.meeting_message_type == "meetingCancelled"
    is_news_only = mail.response_requested is False or mail.meeting_request_type in (
        "informationalUpdate",
        "silentUpdate",
    )
    recipients = [*(mail.to_recipients or ()), *(mail.cc_recipients or ())]
    return Version(
        uid=mail.conversation_id,
        method="reply" if answer else "request",
        cancelled=is_cancelled,
        sequence=-1 if answer else 0,  # So that an answer counts only for what was sent before it.
        stamp=mail.sent_date_time.timestamp(),
        title=_ANSWER_PREFIX.sub("", mail.subject or "") if answer else mail.subject or "",
        place=_place(mail.location),
        timing=_timing(mail, needs_start=not is_cancelled),
        organiser=_person(next(iter(recipients), None) if answer else mail.author),
        attendees=() if answer else tuple(map(_person, recipients)),
        answer=answer or ("" if is_news_only else "unanswered"),
    )


def _timing(mail: GraphEventMessage, *, needs_start: bool) -> Timing:
    if mail.start_date_time is None:
        if needs_start:
            raise Unreadable("it has no start")
        return Timing()
    all_day = bool(mail.is_all_day)
    is_one_of_a_series = mail.type in ("occurrence", "exception")
    series = None if is_one_of_a_series else mail.recurrence
    zone = (series and _zone(series.range.recurrence_time_zone or "")) or "UTC"
    start, end, before = (
        (each or mail.start_date_time).moment(all_day=all_day, zone=zone)
        for each in (mail.start_date_time, mail.end_date_time, mail.previous_start_date_time)
    )
    rule = _rule(series) if series else ""
    counted_to = last_counted(rule, start.day)[0] if rule else ""
    return Timing(start, end, rule, counted_to, replaces=before if is_one_of_a_series else None)


def _rule(recurrence: _Recurrence) -> str:
    pattern, extent = recurrence.pattern, recurrence.range
    frequency = "".join(_FREQUENCY.findall(pattern.type)).upper()
    is_relative = pattern.type.startswith("relative")
    weekdays = [each[:2].upper() for each in pattern.days_of_week or () if each[:2].upper() in WEEKDAYS]
    # Outlook puts the 31st on the last day of a shorter month.
    month_days = range(min(pattern.day_of_month, 28), pattern.day_of_month + 1)
    is_absolute = pattern.type.startswith("absolute")
    parts = {
        "FREQ": frequency,
        "INTERVAL": pattern.interval,
        "WKST": pattern.first_day_of_week[:2].upper(),
        "BYMONTH": frequency == "YEARLY" and pattern.month,
        "BYDAY": (is_relative or frequency == "WEEKLY") and ",".join(weekdays),
        "BYMONTHDAY": is_absolute and 0 < pattern.day_of_month <= 31 and ",".join(map(str, month_days)),
        "BYSETPOS": -1 if is_absolute else is_relative and _PLACES.get(pattern.index),
        "COUNT": extent.type == "numbered" and extent.number_of_occurrences,
        "UNTIL": extent.type == "endDate" and extent.end_date and f"{extent.end_date:%Y%m%d}",
    }
    return ";".join(f"{name}={value}" for name, value in parts.items() if value)


def _zone(name: str) -> str | None:
    if name == "UTC":
        return name
    from steward.evidence.calendar.zone_names import standard_zone  # Slow to load, and only a series needs it.

    return standard_zone(name)


def _answer(status: _Status | None) -> Answer:
    return _ANSWERS.get((status and status.response) or "", "")


def _place(location: _Location | None) -> str:
    return (location and location.display_name) or ""


def _person(recipient: Recipient | None, answer: Answer = "") -> Person:
    given = recipient and recipient.email_address
    address = ((given and given.address) or "").lower()
    return Person(address if "@" in address else "", (given and given.name) or "", answer)
