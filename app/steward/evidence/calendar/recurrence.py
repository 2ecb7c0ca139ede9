"""The days on which an RFC 5545 rule falls.

dateutil's rrule walks from a series' first day, and to the year 9999 for a rule that never matches. This looks only at
the days that are asked for. The tests hold it to dateutil's results.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta

from steward.evidence.bounds import Unreadable

WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_FREQUENCIES = ("DAILY", "WEEKLY", "MONTHLY", "YEARLY")
_LONGEST_RULE = 500
_TOO_OFTEN = "It repeats more often than once a day."
_WEEKDAY = re.compile(rf"([+-]?\d\d?)?({'|'.join(WEEKDAYS)})")


@dataclass(frozen=True)
class Rule:
    frequency: str
    interval: int
    count: int
    """0 for no limit."""
    until: str
    week_start: int
    months: frozenset[int]
    weeks: frozenset[int]
    year_days: frozenset[int]
    month_days: frozenset[int]
    weekdays: frozenset[tuple[int, int]]
    """Each is a place in the month or year, or 0 for any, and a weekday. Like the days, -1 is the last."""
    positions: frozenset[int]


def parse_rule(text: str) -> Rule:
    if len(text) > _LONGEST_RULE:
        raise Unreadable(f"Its repeat rule is over the limit of {_LONGEST_RULE} characters.")
    parts = {
        name: value for name, _, value in (each.partition("=") for each in "".join(text.upper().split()).split(";"))
    }

    def numbers(name: str) -> frozenset[int]:
        return frozenset(int(each) for each in parts.get(name, "").split(",") if each)

    times_of_day = (parts.get(name, "") for name in ("BYHOUR", "BYMINUTE", "BYSECOND"))
    if parts.get("FREQ") in ("SECONDLY", "MINUTELY", "HOURLY") or any("," in each for each in times_of_day):
        raise Unreadable(_TOO_OFTEN)
    try:
        rule = Rule(
            frequency=parts.get("FREQ", ""),
            interval=int(parts.get("INTERVAL") or 1),
            count=max(0, int(parts.get("COUNT") or 0)),
            until=parts.get("UNTIL", ""),
            week_start=WEEKDAYS.index(parts.get("WKST") or "MO"),
            months=numbers("BYMONTH"),
            weeks=numbers("BYWEEKNO"),
            year_days=numbers("BYYEARDAY"),
            month_days=numbers("BYMONTHDAY"),
            weekdays=frozenset(_weekday(each) for each in parts.get("BYDAY", "").split(",") if each),
            positions=numbers("BYSETPOS"),
        )
        if rule.frequency not in _FREQUENCIES or rule.interval < 1 or parts.get("RSCALE", "GREGORIAN") != "GREGORIAN":
            raise ValueError
    except ValueError:
        raise Unreadable("Its repeat rule is malformed, or is not for the Gregorian calendar.") from None
    return rule


def days_of(rule: Rule, first: date, since: date, through: date) -> Iterator[date]:
    """In order, for a series that begins on `first`. COUNT and UNTIL are the caller's to apply."""
    rule, since = _completed(rule, first), max(first, since)
    start = _period_of(rule, since)
    start += (_period_of(rule, first) - start) % rule.interval
    for period in range(start, _period_of(rule, through) + 1, rule.interval):
        days = [day for day in _days_in(rule, period) if _matches(rule, day)]
        for place, day in enumerate(days, 1):
            if since <= day <= through and _is_among(rule.positions, place, len(days)):
                yield day


def _weekday(text: str) -> tuple[int, int]:
    if not (match := _WEEKDAY.fullmatch(text)):
        raise ValueError
    return int(match[1] or 0), WEEKDAYS.index(match[2])


def _completed(rule: Rule, first: date) -> Rule:
    """A rule that names no day takes it from the first."""
    if rule.weekdays or rule.month_days or rule.year_days or rule.frequency == "DAILY":
        return rule
    if rule.frequency == "WEEKLY" or rule.weeks:
        return replace(rule, weekdays=frozenset([(0, first.weekday())]))
    months = rule.months or frozenset([first.month] if rule.frequency == "YEARLY" else [])
    return replace(rule, month_days=frozenset([first.day]), months=months)


def _period_of(rule: Rule, day: date) -> int:
    match rule.frequency:
        case "DAILY":
            return day.toordinal()
        case "WEEKLY":
            return (day.toordinal() - 1 - rule.week_start) // 7
        case "MONTHLY":
            return day.year * 12 + day.month - 1
    return day.year


def _days_in(rule: Rule, period: int) -> list[date]:
    match rule.frequency:
        case "DAILY":
            return [date.fromordinal(period)]
        case "WEEKLY":
            return [date.fromordinal(period * 7 + 1 + rule.week_start + each) for each in range(7)]
        case "MONTHLY":
            year, months = period // 12, [period % 12 + 1]
        case _:
            year, months = period, [each for each in range(1, 13) if not rule.months or each in rule.months]
    return [date(year, month, 1 + each) for month in months for each in range(_month_length(year, month))]


def _matches(rule: Rule, day: date) -> bool:
    if rule.months and day.month not in rule.months:
        return False
    if rule.weekdays and not _is_on_a_weekday(rule, day):
        return False
    if rule.month_days and not _is_among(rule.month_days, day.day, _month_length(day.year, day.month)):
        return False
    if rule.year_days and not _is_among(rule.year_days, *_place_in_year(day)):
        return False
    if rule.weeks:  # A week belongs to the year that holds its fourth day.
        place, length = _place_in_year(day + timedelta(days=3 - (day.weekday() - rule.week_start) % 7))
        return not rule.weeks.isdisjoint(_week_places(place, length))
    return True


def _is_on_a_weekday(rule: Rule, day: date) -> bool:
    if not (places := {place for place, weekday in rule.weekdays if weekday == day.weekday()}):
        return False
    if 0 in places or rule.frequency in ("DAILY", "WEEKLY"):
        return True
    in_month = rule.frequency == "MONTHLY" or rule.months
    place, length = (day.day, _month_length(day.year, day.month)) if in_month else _place_in_year(day)
    return not places.isdisjoint(_week_places(place, length))


def _week_places(place: int, length: int) -> tuple[int, int]:
    """Which of its weekday a day is, counted from the start and from the end."""
    return (place + 6) // 7, -((length - place) // 7 + 1)


def _is_among(wanted: frozenset[int], place: int, length: int) -> bool:
    return not wanted or place in wanted or place - length - 1 in wanted


def _month_length(year: int, month: int) -> int:
    return (date(year + month // 12, month % 12 + 1, 1) - date(year, month, 1)).days


def _place_in_year(day: date) -> tuple[int, int]:
    return day.timetuple().tm_yday, date(day.year, 12, 31).timetuple().tm_yday
