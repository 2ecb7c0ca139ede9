"""Finding the dates that a text mentions, read from the day on which it was written."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from steward_protocol.language import calendar
from steward_protocol.language.calendar import Days, Direction, Standpoint


@dataclass(frozen=True)
class DateMention:
    """A day, or a stretch of days such as "next week" (Monday to Friday) or "in March"."""

    start: int
    end: int
    text: str
    first: date
    last: date
    explicit: bool
    """It names a calendar date or month, so it reads the same away from its message."""
    alternative: date | None = None
    """The day-first reading of a date such as 01/02, whose `first` and `last` are then the month-first one."""

    @property
    def ambiguous(self) -> bool:
        return self.alternative is not None


_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_WEEKDAYS = r"mon(?:day)?|tue(?:s|sday)?|wed(?:s|nesday)?|thu(?:r|rs|rsday)?|fri(?:day)?|sat(?:urday)?|sun(?:day)?"
_WEEKDAY = rf"(?P<weekday>{_WEEKDAYS})\b"
_DAY = r"(?P<day>[0-3]?\d)(?P<ordinal>st|nd|rd|th)?\b"
_YEAR = r"(?:,? (?P<year>(?:19|20)\d\d)\b)?"
_COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(calendar.COUNTS)})"
_UNIT = r"(?P<working>business |working )?(?P<unit>hour|day|week|fortnight|month|year)s?"
_PART = r"(?P<part>(?:end|start|beginning|middle) of |early |mid[- ]|late )"
_WHICH = r"(?P<which>this coming|this past|this|next|last|coming)"
_CLOSE = r"(?:eod|cob|eob|eop|(?:the )?(?:end|close) of (?:the )?(?:business day|day|business|play))"
_NAMED_DAY = rf"(?:{_CLOSE},? (?:on )?)?(?:(?:{_WEEKDAYS})\.?,? )?"
_NOT_A_MEASURE = r"(?![/\d%\"]|[.,-]\d| ?(?:in\b|inch|mm\b|cup|tsp|mile|of\b|done\b|complete))"
_COUNTS_COMMONLY = frozenset({(1, 2), (1, 3), (2, 3), (1, 4), (3, 4), (24, 7), (1, 1)})
_INTRODUCES_A_DATE = re.compile(r"\b(?:by|on|due|before|until|till|from|since|for|dated|is|to|than|next|this|last) $")

_Reader = Callable[[re.Match[str], Standpoint], Days | None]


def _number(found: re.Match[str], group: str) -> int | None:
    return int(digits) if (digits := found.groupdict().get(group)) else None


def _is_introduced(found: re.Match[str]) -> bool:
    return bool(_INTRODUCES_A_DATE.search(found.string[max(0, found.start() - 10) : found.start()].lower()))


def _iso_date(found: re.Match[str], _: Standpoint) -> Days:
    return Days.one(date(int(found["year"]), int(found["month"]), int(found["day"])))


def _written_date(found: re.Match[str], now: Standpoint) -> Days | None:
    if found["month"] == "may" and not (found["ordinal"] or found["year"] or _is_introduced(found)):
        return None
    return Days.one(now.day_of_year(calendar.month_number(found["month"]), int(found["day"]), _number(found, "year")))


def _numeric_date(found: re.Match[str], now: Standpoint) -> Days | None:
    left, right, year = int(found["left"]), int(found["right"]), _number(found, "year")
    if year is None and (left, right) in _COUNTS_COMMONLY and len(found[0]) <= 4 and not _is_introduced(found):
        return None
    if year is not None and year < 100:
        year += 2000
    orders = [(right, left)] if "." in found[0] else [(left, right), (right, left)]
    readings = [now.day_of_year(month, day, year) for month, day in dict.fromkeys(orders) if 1 <= month <= 12]
    if weekday := found.groupdict().get("weekday"):
        readings = [day for day in readings if day.weekday() == calendar.weekday_number(weekday)] or readings
    return Days(readings[0], readings[0], *readings[1:]) if readings else None


def _month(found: re.Match[str], now: Standpoint) -> Days | None:
    if not (found["part"] or found["year"] or found["lead"]) or (found["month"] == "may" and not found["part"]):
        return None
    return now.month(calendar.month_number(found["month"]), _number(found, "year"), found["lead"]).part(found["part"])


def _day_of_month(found: re.Match[str], now: Standpoint) -> Days:
    return Days.one(now.day_of_month(int(found["day"])))


def _weekday(found: re.Match[str], now: Standpoint) -> Days | None:
    name, which, week = found["weekday"], found["which"], found["week"] or found["week_first"]
    if name.lower() in {"sat", "sun", "wed", "mon"} and not (which or _is_introduced(found)):
        return None
    number = calendar.weekday_number(name)
    if week:
        return Days.one(now.period("week", week).first + timedelta(number))
    return Days.one(now.weekday(number, which))


def _near_day(found: re.Match[str], now: Standpoint) -> Days:
    return Days.one(now.today + timedelta(calendar.NEAR_DAYS.get((found["near"] or "").lower(), 0)))


def _period(found: re.Match[str], now: Standpoint) -> Days | None:
    if not (found["part"] or found["which"]) or (found["the"] and found["which"] and not found["part"]):
        return None
    return now.period(found["unit"], found["which"] or "this").part(found["part"])


def _period_end(found: re.Match[str], now: Standpoint) -> Days:
    unit = found["unit"] or {"w": "week", "m": "month", "q": "quarter", "y": "year"}[found["letter"].lower()]
    return now.period(unit, "this").part("end")


def _offset(found: re.Match[str], now: Standpoint) -> Days:
    count = calendar.COUNTS.get(found["count"].lower()) or int(found["count"])
    sign = -1 if found[0].lower().endswith("ago") else 1
    return Days.one(now.after(sign * count, "working day" if found["working"] else found["unit"].lower()))


def _form(pattern: str, reader: _Reader, *, explicit: bool = False) -> tuple[re.Pattern[str], _Reader, bool]:
    spaced = pattern.replace("[- ]", r"[-\s]").replace(" ?", r"\s?").replace(" ", r"\s{1,3}")
    return (
        re.compile(rf"(?<![\w/$£€#])(?<!\d[.-])(?!(?<=\w-)\d)(?:{spaced})", re.IGNORECASE | re.ASCII),
        reader,
        explicit,
    )


# Where two forms overlap, the earlier one wins.
_FORMS = (
    _form(r"(?P<year>\d{4})[-/](?P<month>\d\d)[-/](?P<day>\d\d)(?!\d)", _iso_date, explicit=True),
    _form(
        rf"{_NAMED_DAY}(?:the )?(?<!:){_DAY}(?: of |[- ]){_MONTH}(?! \d\d?\b(?!:)){_YEAR}",
        _written_date,
        explicit=True,
    ),
    _form(rf"{_NAMED_DAY}{_MONTH}\.? (?:the )?{_DAY}(?!:\d){_YEAR}", _written_date, explicit=True),
    _form(r"(?P<left>\d\d?)[.-](?P<right>\d\d?)[.-](?P<year>20\d\d)\b", _numeric_date, explicit=True),
    _form(
        rf"(?:{_CLOSE},? )?(?:{_WEEKDAY},? )?"
        rf"(?P<left>\d\d?)/(?P<right>\d\d?)(?:/(?P<year>\d{{4}}|\d\d))?\b{_NOT_A_MEASURE}",
        _numeric_date,
        explicit=True,
    ),
    _form(
        rf"(?:{_PART}|(?P<lead>in|by|since|until|during|next|last) )?{_MONTH}(?: (?P<year>(?:19|20)\d\d)\b)?",
        _month,
        explicit=True,
    ),
    _form(
        rf"(?:(?:{_WEEKDAYS}),? (?:the )?|the )(?P<day>[0-3]?\d)(?:st|nd|rd|th)\b"
        r"(?! (?!at|and|or|if|so|to|for|please|is|as|but|then|in|with|works?|now|instead|because)[a-z]|-)",
        _day_of_month,
    ),
    _form(
        rf"(?:{_CLOSE} (?:on )?)?(?:(?P<week_first>next|this|last) week,? (?:on )?|{_WHICH} )?{_WEEKDAY}"
        rf"(?: (?:of )?(?P<week>next|this|last) week\b| {_CLOSE}\b)?",
        _weekday,
    ),
    _form(rf"(?:{_CLOSE} )?(?P<near>{'|'.join(calendar.NEAR_DAYS)})\b(?: {_CLOSE}\b)?", _near_day),
    _form(rf"(?<!at\sthe\s)(?<!at\s){_CLOSE}\b(?P<near>)", _near_day),
    _form(rf"{_PART}?(?P<the>the )?(?:{_WHICH} )?(?P<unit>weekend|week|month|quarter|year)\b", _period),
    _form(r"eo(?P<letter>[wmqy])\b|(?P<unit>month|quarter|year)[- ]end\b", _period_end),
    _form(rf"(?:in|within) (?:the next )?{_COUNT} {_UNIT}\b", _offset),
    _form(rf"{_COUNT} {_UNIT} (?:ago|from now|from today)\b", _offset),
)


def find_dates(text: str, at: datetime, direction: Direction = "future") -> list[DateMention]:
    """The dates in `text`, in order. `direction` says which "Friday" or "3 March" is meant when the text does not."""
    now = Standpoint(at, direction)
    taken = bytearray(len(text))
    mentions = []
    for pattern, read, explicit in _FORMS:
        for found in pattern.finditer(text):
            start, end = found.span()
            try:
                days = None if any(taken[start:end]) else read(found, now)
            except (ValueError, OverflowError):  # No such day, as with 31 June.
                taken[start:end] = b"\1" * (end - start)
                continue
            if days:
                taken[start:end] = b"\1" * (end - start)
                mentions.append(DateMention(start, end, found[0], days.first, days.last, explicit, days.alternative))
    return sorted(mentions, key=lambda mention: mention.start)
