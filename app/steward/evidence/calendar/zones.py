"""Times as a calendar writes them, and the instants that they stand for."""

import functools
import re
from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from steward.evidence.bounds import Unreadable
from steward.evidence.calendar.recurrence import days_of, parse_rule

YEARS = range(1600, 9000)
"""Outlook starts its zones in 1601, and ends an endless series in 4501."""
_WRITTEN = re.compile(r"(\d{8})(?:T(\d{4})(\d\d)?(Z)?)?", re.ASCII)


class Moment(NamedTuple):
    text: str
    """20270131 for a date, or 20270131T090000."""
    zone: str = ""
    """An IANA name, or a zone that the event defines. Empty for the owner's own time, wherever they are."""

    @classmethod
    def parse(cls, text: str, zone: str = "") -> "Moment":
        if match := _WRITTEN.fullmatch(re.sub(r"[-:\s]", "", text).upper()):
            day, clock, seconds, utc = match.groups()
            day = max(min(day, f"{YEARS[-1]}1231"), f"{YEARS[0]}0101")
            moment = cls(f"{day}T{clock}{min(seconds or '00', '59')}", "UTC" if utc else zone) if clock else cls(day)
            try:
                datetime.fromisoformat(moment.text)
                return moment
            except ValueError:
                pass
        raise Unreadable(f"{text[:40]!r} is not a date or time.")

    @classmethod
    def of(cls, wall: datetime, zone: str = "", *, is_date: bool = False) -> "Moment":
        return cls(f"{wall:%Y%m%d}") if is_date else cls(f"{wall:%Y%m%dT%H%M%S}", zone)

    @property
    def is_date(self) -> bool:
        return "T" not in self.text

    @property
    def wall(self) -> datetime:
        """What the clock shows in its zone."""
        return datetime.fromisoformat(self.text)

    @property
    def day(self) -> date:
        return self.wall.date()


class Observance(NamedTuple):
    """A standard or summer time of a VTIMEZONE. Offsets are in seconds."""

    onsets: tuple[str, ...]
    """The first is where its rule begins."""
    rule: str
    before: int
    after: int


Zones = Mapping[str, tuple[Observance, ...]]
"""The zones that one event defines. They are kept with it, so that no calendar can change another's."""


def seconds_at(moment: Moment, zones: Zones) -> float:
    """Since 1970. A time that the clocks skip is moved forward, and of one that comes twice the first is meant."""
    wall = moment.wall
    if not moment.zone:
        return wall.timestamp()
    if moment.zone in zones:
        changes = _changes_up_to(zones[moment.zone], wall.year)
        offset = next((after for at, after in reversed(changes) if at <= wall), min(zones[moment.zone]).before)
        return wall.replace(tzinfo=UTC).timestamp() - offset
    return wall.replace(tzinfo=ZoneInfo(moment.zone)).timestamp()


@functools.lru_cache(maxsize=256)
def _changes_up_to(observances: tuple[Observance, ...], year: int) -> list[tuple[datetime, int]]:
    """The latest changes of offset, in order, each with the first wall time that surely has the new one."""
    changes = []
    for each in observances:
        onsets = [Moment(text).wall for text in each.onsets]
        if each.rule:
            rule, first = parse_rule(each.rule), onsets[0]
            last = min(date(year, 12, 31), Moment.parse(rule.until).day + timedelta(days=1) if rule.until else date.max)
            days = days_of(rule, first.date(), date(last.year - 1, 1, 1), last)
            onsets += [datetime.combine(day, first.time()) for day in days]
        changes += [(at + timedelta(seconds=max(0, each.after - each.before)), each.after) for at in onsets]
    return sorted(changes)
