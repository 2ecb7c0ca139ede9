"""How an Outlook appointment repeats, and in which time zone (MS-OXOCAL 2.2.1.39 to 2.2.1.44)."""

import io
import struct
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from steward_protocol.language.charsets import decode
from steward_protocol.outlook.items import EPOCH, Unconvertible

_DAYS = ("SU", "MO", "TU", "WE", "TH", "FR", "SA")
_DAILY, _WEEKLY, _MONTHLY, _NTH_WEEKDAY, _MONTH_END = range(5)
_GREGORIAN_MONTHS = {*range(6), 7, *range(9, 13)}
_ENDS = (0x2021, 0x2022)
_SUBJECT, _LOCATION, _LAST_OVERRIDE_BIT = 0x01, 0x10, 8
_HAS_CHANGE_HIGHLIGHT = 0x3009
_LAST = 5


@dataclass(frozen=True)
class Zone:
    name: str
    """Made from its rules, so that two different zones never share one."""
    behind_utc: timedelta
    lines: list[str]


@dataclass(frozen=True)
class Changed:
    """One occurrence that was moved or edited."""

    start: datetime
    end: datetime
    original_start: datetime
    subject: str | None
    location: str | None


@dataclass(frozen=True)
class Recurrence:
    """Its times are those of the wall clock in the appointment's zone."""

    start: datetime
    end: datetime
    rule: str
    last_start: datetime | None
    deleted: list[datetime]
    changed: list[Changed]


def zone(data: bytes) -> Zone:
    bias, standard_bias, daylight_bias, *dates = struct.unpack_from("<3i2x8H2x8H", data)
    standard, daylight = bias + standard_bias, bias + daylight_bias
    if dates[1]:
        lines = _period("STANDARD", daylight, standard, dates[:8]) + _period("DAYLIGHT", standard, daylight, dates[8:])
    else:
        lines = _period("STANDARD", standard, standard, [0] * 8)
    name = "Outlook " + "_".join(map(str, (standard, daylight, *dates[1:6], *dates[9:14])))
    return Zone(name, timedelta(minutes=standard), ["BEGIN:VTIMEZONE", f"TZID:{name}", *lines, "END:VTIMEZONE"])


def _period(kind: str, bias_before: int, bias: int, start: list[int]) -> list[str]:
    _, month, weekday, week, hour, minute, _, _ = start
    rule = [f"RRULE:FREQ=YEARLY;BYMONTH={month};BYDAY={_position(week)}{_DAYS[weekday]}"] if month else []
    offsets = [f"TZOFFSETFROM:{_offset(bias_before)}", f"TZOFFSETTO:{_offset(bias)}"]
    return [f"BEGIN:{kind}", f"DTSTART:1970{month or 1:02}01T{hour:02}{minute:02}00", *rule, *offsets, f"END:{kind}"]


def _offset(bias: int) -> str:
    return f"{'-' if bias > 0 else '+'}{abs(bias) // 60:02}{abs(bias) % 60:02}"


def _position(week: int) -> int:
    return -1 if week == _LAST else week


class _Fields:
    def __init__(self, data: bytes) -> None:
        self.read = io.BytesIO(data).read

    def number(self, size: int = 4) -> int:
        return int(struct.unpack("<I" if size == 4 else "<H", self.read(size))[0])

    def time(self) -> datetime:
        return EPOCH + timedelta(minutes=self.number())

    def times(self) -> list[datetime]:
        return [self.time() for _ in range(self.number())]

    def skip_block(self) -> None:
        self.read(self.number())

    def wide_text(self) -> str:
        return self.read(2 * self.number(2)).decode("utf-16-le", "replace")


def recurrence(data: bytes, charset: str) -> Recurrence:
    fields = _Fields(data)
    pattern, calendar, period = struct.unpack("<6xHH4xI4x", fields.read(22))
    if pattern > _MONTH_END or calendar not in _GREGORIAN_MONTHS:
        raise Unconvertible("It repeats by a calendar other than the Gregorian.")
    rule = _rule(pattern, period, fields)
    end_type, _, week_start = fields.number(), fields.number(), fields.number()
    deleted, _, first_day, last_day = fields.times(), fields.times(), fields.time(), fields.time()
    _, version = fields.number(), fields.number()
    starts, ends = timedelta(minutes=fields.number()), timedelta(minutes=fields.number())
    changed = [_changed(fields, charset) for _ in range(fields.number(2))]
    if reserved := fields.read(4):  # Older writers stop here.
        fields.read(int.from_bytes(reserved, "little"))
        changed = [_in_unicode(each, fields, version) for each in changed]
    moved = {each.original_start.date() for each in changed}
    return Recurrence(
        start=first_day + starts,
        end=first_day + ends,
        rule=f"{rule};WKST={_DAYS[week_start]}",
        last_start=last_day + starts if end_type in _ENDS else None,
        deleted=[day + starts for day in deleted if day.date() not in moved],
        changed=changed,
    )


def _rule(pattern: int, period: int, fields: _Fields) -> str:
    if pattern == _DAILY:
        return f"FREQ=DAILY;INTERVAL={max(period // (24 * 60), 1)}"
    # Outlook gives a yearly rule as one of twelve months.
    every, value = f"FREQ={'WEEKLY' if pattern == _WEEKLY else 'MONTHLY'};INTERVAL={max(period, 1)}", fields.number()
    weekdays = ",".join(day for bit, day in enumerate(_DAYS) if value >> bit & 1)
    if pattern == _WEEKLY:
        return f"{every};BYDAY={weekdays}"
    if pattern == _NTH_WEEKDAY:
        return f"{every};BYDAY={weekdays};BYSETPOS={_position(fields.number())}"
    if pattern == _MONTH_END or value >= 31:
        return f"{every};BYMONTHDAY=-1"
    if value > 28:  # In a month too short for it, Outlook takes the last day.
        return f"{every};BYMONTHDAY={','.join(map(str, range(28, value + 1)))};BYSETPOS=-1"
    return f"{every};BYMONTHDAY={value}"


def _changed(fields: _Fields, charset: str) -> Changed:
    start, end, original_start, overridden = fields.time(), fields.time(), fields.time(), fields.number(2)
    texts = {}
    for flag in (overridden & 1 << bit for bit in range(_LAST_OVERRIDE_BIT + 1)):
        if flag in (_SUBJECT, _LOCATION):
            fields.number(2)
            texts[flag] = decode(fields.read(fields.number(2)), charset)
        elif flag:
            fields.number()
    return Changed(start, end, original_start, texts.get(_SUBJECT), texts.get(_LOCATION))


def _in_unicode(changed: Changed, fields: _Fields, version: int) -> Changed:
    if version >= _HAS_CHANGE_HIGHLIGHT:
        fields.skip_block()
    fields.skip_block()
    if changed.subject is None and changed.location is None:
        return changed
    fields.read(12)
    subject, location = (None if text is None else fields.wide_text() for text in (changed.subject, changed.location))
    fields.skip_block()
    return replace(changed, subject=subject, location=location)
