"""Dates in a query: "on 3 May", "in March 2027", "last week", "since Monday"."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_SHORT_MONTHS = [name[:3] for name in _MONTHS]
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTH = f"(?P<month>{'|'.join((*_MONTHS, 'sept', *_SHORT_MONTHS))})"
_DAY = r"(?P<day>[0-3]?[0-9])(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19[7-9]|20[0-9])[0-9])"
_AFTER_PREPOSITION = "(?:(?<=in )|(?<=of )|(?<=during )|(?<=since )|(?<=before )|(?<=after )|(?<=last ))"
# Matched against a query's words joined by spaces, the most exact first.
_CALENDAR = [
    re.compile(rf"\b{pattern}\b")
    for pattern in (
        rf"{_YEAR} (?P<month>[01][0-9]) (?P<day>[0-3][0-9])",
        rf"{_MONTH} {_DAY}(?: {_YEAR})?",
        rf"{_DAY} (?:of )?{_MONTH}(?: {_YEAR})?",
        rf"{_MONTH} (?:of )?{_YEAR}",
        rf"{_AFTER_PREPOSITION}{_MONTH}",
        rf"{_AFTER_PREPOSITION}{_YEAR}",
    )
]
_RELATIVE = re.compile(
    r"\b(?:(?P<day>today|yesterday)|(?P<which>this|last|past) (?P<unit>week|month|year)"
    rf"|(?P<count>[0-9]{{1,3}}) (?P<ago>day|week)s? ago|(?:last )?(?P<weekday>{'|'.join(_WEEKDAYS)}))\b"
)
_YEARS_BACK = 10
_TOLD_WITHIN = timedelta(days=3)  # People write of a thing for some days after it.

Days = tuple[date, date]
"""The first day, and the day after the last."""


@dataclass(frozen=True)
class Period:
    written: str
    spellings: tuple[str, ...]
    """The ways that a message might name it."""
    spans: tuple[tuple[float, float], ...]
    """When a message about it would have been sent. A date without a year has a span in each year."""


def find_period(text: str, today: date) -> Period | None:
    """The first date in `text`, which is a query's words joined by spaces."""
    for pattern in _CALENDAR:
        if (match := pattern.search(text)) and (days := _calendar_days(match, today)):
            spellings = _spellings(match, days[0][0])
            return Period(match[0], spellings, _spans(days, today, text[: match.start()], _TOLD_WITHIN))
    if match := _RELATIVE.search(text):
        spellings = (match["weekday"],) if match["weekday"] else ()
        return Period(match[0], spellings, _spans([_relative_days(match, today)], today, text[: match.start()]))
    return None


def _calendar_days(match: re.Match[str], today: date) -> list[Days]:
    year, month, day = (match.groupdict().get(name) for name in ("year", "month", "day"))
    found = []
    for number in [int(year)] if year else range(today.year - _YEARS_BACK, today.year + 1):
        with suppress(ValueError):  # No such day in that year.
            if not month:
                found.append((date(number, 1, 1), date(number + 1, 1, 1)))
                continue
            first = date(number, int(month) if month.isdigit() else _SHORT_MONTHS.index(month[:3]) + 1, int(day or 1))
            found.append((first, first + timedelta(days=1) if day else _next_month(first)))
    return found


def _relative_days(match: re.Match[str], today: date) -> Days:
    tomorrow = today + timedelta(days=1)
    if match["unit"]:
        if match["which"] == "past":
            return today - timedelta(days={"week": 7, "month": 31, "year": 366}[match["unit"]]), tomorrow
        start = _start_of(match["unit"], today)
        if match["which"] == "this":
            return start, tomorrow
        return _start_of(match["unit"], start - timedelta(days=1)), start
    if match["ago"] == "week":
        middle = today - timedelta(weeks=int(match["count"]))
        return middle - timedelta(days=3), middle + timedelta(days=4)
    if match["weekday"]:
        back = (today.weekday() - _WEEKDAYS.index(match["weekday"]) - 1) % 7 + 1
    else:
        back = int(match["count"] or match["day"] == "yesterday")
    return today - timedelta(days=back), tomorrow - timedelta(days=back)


def _start_of(unit: str, day: date) -> date:
    if unit == "week":
        return day - timedelta(days=day.weekday())
    return day.replace(day=1) if unit == "month" else day.replace(month=1, day=1)


def _next_month(day: date) -> date:
    return (day.replace(day=1) + timedelta(days=31)).replace(day=1)


def _spellings(match: re.Match[str], first: date) -> tuple[str, ...]:
    if not match.groupdict().get("month"):
        return (match[0],)
    month = _MONTHS[first.month - 1]
    if not match.groupdict().get("day"):
        return ("in may", f"may {first.year}") if month == "may" else (month,)
    suffix = {1: "st", 2: "nd", 3: "rd"}.get(0 if 10 < first.day < 14 else first.day % 10, "th")
    named = [
        spelling
        for name in (month, month[:3])
        for day in (first.day, f"{first.day}{suffix}")
        for spelling in (f"{name} {day}", f"{day} {name}", f"{day} of {name}")
    ]
    return (match[0], f"{first:%m %d}", *named)


def _spans(
    days: list[Days], today: date, before: str, slack: timedelta = timedelta()
) -> tuple[tuple[float, float], ...]:
    first, after = next((each for each in reversed(days) if each[0] <= today), days[0])
    if before.endswith(("since ", "after ")):
        return ((_midnight(first), float("inf")),)
    if before.endswith(("before ", "until ", "as of ")):
        return ((float("-inf"), _midnight(after + slack)),)
    return tuple((_midnight(first), _midnight(after + slack)) for first, after in days)


def _midnight(day: date) -> float:
    return datetime.combine(day, time()).timestamp()
