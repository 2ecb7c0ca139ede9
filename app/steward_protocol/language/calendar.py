"""Calendar arithmetic as people mean it: which Friday, which March, when a week ends."""

from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal, Self

Direction = Literal["future", "past", "nearest"]

RECENT = timedelta(45)
"""Even when looking ahead, a date this recently gone is the one just missed, not next year's."""

NEAR_DAYS = {
    "day after tomorrow": 2,
    "day before yesterday": -2,
    **dict.fromkeys(["tomorrow", "tmrw", "tmr", "tomorow", "tommorow"], 1),
    **dict.fromkeys(["today", "tonight", "this morning", "this afternoon", "this evening"], 0),
    **dict.fromkeys(["yesterday", "last night"], -1),
}
COUNTS = {
    "a couple of": 2,
    "a couple": 2,
    "an": 1,
    "a": 1,
    "one": 1,
    "two": 2,
    "three": 3,
    "four": 4,
    "five": 5,
    "six": 6,
    "seven": 7,
    "eight": 8,
    "nine": 9,
    "ten": 10,
    "eleven": 11,
    "twelve": 12,
    "fourteen": 14,
    "fifteen": 15,
    "twenty": 20,
    "thirty": 30,
}
_FIRST_TO_NINTH = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
ORDINALS = (
    *_FIRST_TO_NINTH,
    *("tenth", "eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth"),
    *("sixteenth", "seventeenth", "eighteenth", "nineteenth", "twentieth"),
    *(f"twenty {ordinal}" for ordinal in _FIRST_TO_NINTH),
    *("thirtieth", "thirty first"),
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_SATURDAY = 5
WORKING_DAYS = range(_SATURDAY)


def month_number(name: str) -> int:
    return _MONTHS.index(name[:3].lower()) + 1


def weekday_number(name: str) -> int:
    return _WEEKDAYS.index(name[:3].lower())


def ordinal_number(written: str) -> int:
    """The number in "21", "21st" or "twenty-first"."""
    if written[0].isdigit():
        return int(written.lower().rstrip("stndrh"))
    return ORDINALS.index(" ".join(written.lower().replace("-", " ").split())) + 1


@dataclass(frozen=True)
class Days:
    first: date
    last: date
    alternative: date | None = None

    @classmethod
    def one(cls, day: date) -> Self:
        return cls(day, day)

    def nth(self, place: int, *, weekdays: Container[int] = range(7)) -> date:
        """The first (1), second (2) or last (-1) of the days that fall on `weekdays`. ValueError if there is none."""
        every = (self.first + timedelta(step) for step in range((self.last - self.first).days + 1))
        days = [day for day in every if day.weekday() in weekdays]
        if place > len(days) or not place:
            raise ValueError("no such day")
        return days[place - 1 if place > 0 else place]

    def part(self, words: str | None) -> "Days":
        """The "end of", "start of", "early", "mid" or "late" part of these days."""
        third = timedelta((self.last - self.first).days // 3)
        match (words or "")[:3].lower():
            case "end":
                return Days.one(self.last)
            case "sta" | "beg":
                return Days.one(self.first)
            case "ear":
                return Days(self.first, self.first + third)
            case "mid":
                return Days.one(self.first + (self.last - self.first) // 2)
            case "lat":
                return Days(self.last - third, self.last)
        return self


@dataclass(frozen=True)
class Standpoint:
    """The moment of writing, and which way the writer is looking."""

    at: datetime
    direction: Direction

    @property
    def today(self) -> date:
        return self.at.date()

    def day_of_year(self, month: int, day: int, year: int | None) -> date:
        if year is not None:
            return date(year, month, day)
        # Four years each way always hold a 29 February.
        return self._choose([(self.today.year + step, month, day) for step in range(-4, 5)], RECENT)

    def day_of_month(self, day: int) -> date:
        months = [_month_start(self.today, step) for step in range(-2, 3)]
        return self._choose([(month.year, month.month, day) for month in months], timedelta(0))

    def month(self, month: int, year: int | None, lead: str | None) -> Days:
        word = (lead or "").lower()
        if year is None and word in {"last", "since"}:
            year = self.today.year - (month >= self.today.month if word == "last" else month > self.today.month)
        elif year is None and word == "next":
            year = self.today.year + (month <= self.today.month)
        elif year is None and word == "this":
            year = self.today.year
        first = self.day_of_year(month, 1, year)
        return Days(first, _month_start(first, 1) - timedelta(1))

    def quarter(self, number: int, year: int | None) -> Days:
        """A calendar quarter. The one that is under way is meant, whichever way the writer is looking."""
        if year is None and (self.today.month + 2) // 3 == number:
            year = self.today.year
        first = self.day_of_year(3 * number - 2, 1, year)
        return Days(first, _month_start(first, 3) - timedelta(1))

    def weekday(self, number: int, which: str | None) -> date:
        """A bare weekday is never today when looking ahead or back, and "next Friday" is the one in next week."""
        ahead = (number - self.today.weekday()) % 7
        match " ".join((which or self.direction).lower().split()):
            case "next":
                ahead = 7 - self.today.weekday() + number
            case "last" | "this past" | "past":
                ahead -= 7
            case "nearest":
                ahead -= 7 * (ahead > 3)
            case "this":
                ahead -= 7 * (self.direction == "past" and number < self.today.weekday())
            case _:
                ahead = ahead or 7
        return self.today + timedelta(ahead)

    def period(self, unit: str, which: str) -> Days:
        """This, next or last week (its working days), weekend, month, quarter or year."""
        unit, which = unit.lower(), " ".join(which.lower().split())
        step = {"next": 1, "coming": 1, "this coming": 1, "last": -1, "this past": -1}.get(which, 0)
        if unit == "weekend":
            saturday = self.today + timedelta(_SATURDAY - self.today.weekday(), weeks=0 if "coming" in which else step)
            return Days(saturday, saturday + timedelta(1))
        if unit == "week":
            week_is_over = which == "this" and self.direction == "future" and self.today.weekday() >= _SATURDAY
            monday = self.today + timedelta(-self.today.weekday(), weeks=step + week_is_over)
            return Days(monday, monday + timedelta(4))
        months = {"month": 1, "quarter": 3, "year": 12}[unit]
        first = _month_start(self.today, step * months - (self.today.month - 1) % months)
        return Days(first, _month_start(first, months) - timedelta(1))

    def after(self, count: int, unit: str) -> date:
        """The day that is `count` hours, days, working days, weeks, fortnights, months or years away."""
        if unit == "working day":
            day, step = self.today, timedelta(1 if count > 0 else -1)
            for _ in range(abs(count)):
                day += step
                while day.weekday() >= _SATURDAY:
                    day += step
            return day
        if unit in {"month", "year"}:
            first = _month_start(self.today, count * (12 if unit == "year" else 1))
            return min(first + timedelta(self.today.day - 1), _month_start(first, 1) - timedelta(1))
        hours = {"hour": 1, "day": 24, "week": 24 * 7, "fortnight": 24 * 14}[unit]
        return (self.at + timedelta(hours=count * hours)).date()

    def _choose(self, candidates: list[tuple[int, int, int]], grace: timedelta) -> date:
        """Raises ValueError when none of the candidates is a real day."""
        days = []
        for candidate in candidates:
            with suppress(ValueError):
                days.append(date(*candidate))
        if self.direction == "future":
            days = [day for day in days if day >= self.today - grace] or days
        elif self.direction == "past":
            days = [day for day in days if day <= self.today] or days
        return min(days, key=lambda day: abs(day - self.today))


def _month_start(day: date, months_later: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months_later, 12)
    return date(year, month + 1, 1)
