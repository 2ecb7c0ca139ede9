"""When one version of an event takes place."""

import itertools
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

from steward.base.clock import instant
from steward.evidence.calendar.recurrence import days_of, parse_rule
from steward.evidence.calendar.zones import YEARS, Moment, Observance, Zones, seconds_at

ENDLESS = date(YEARS[-1], 12, 31)
UNDATED = Moment("19700101")
"""The start of a cancellation or an answer that gives none."""
MOST_COUNTED_DAYS = 50 * 366
"""A series with a COUNT is taken to be over by then."""
_ZONE_MARGIN = timedelta(days=2)


@dataclass(frozen=True)
class Timing:
    start: Moment = UNDATED
    end: Moment = UNDATED
    rule: str = ""
    counted_to: str = ""
    """The last day of a rule with a COUNT, from `last_counted`."""
    added: tuple[Moment, ...] = ()
    skipped: tuple[Moment, ...] = ()
    replaces: Moment | None = None
    """The occurrence of its series that this stands in for."""
    onward: bool = False
    """It stands in for the later occurrences too."""
    zones: Zones = field(default_factory=dict)

    def dump(self) -> str:
        return json.dumps({name: value for name, value in vars(self).items() if value})

    @classmethod
    def load(cls, stored: str) -> "Timing":
        given = json.loads(stored)
        given |= {name: Moment(*given[name]) for name in ("start", "end", "replaces") if name in given}
        given |= {name: tuple(Moment(*each) for each in given.get(name, ())) for name in ("added", "skipped")}
        given["zones"] = {
            name: tuple(Observance(tuple(onsets), *rest) for onsets, *rest in observances)
            for name, observances in given.get("zones", {}).items()
        }
        return cls(**given)

    @property
    def repeats(self) -> bool:
        return bool(self.rule or self.added or self.replaces)

    def span(self) -> tuple[date, date]:
        """A first and a last day that are sure to enclose it, in any zone."""
        days = [each.day for each in (self.start, *self.added, self.replaces) if each]
        last = ENDLESS if self.onward else max(*days, self._last_of_rule())
        return min(days) - _ZONE_MARGIN, min(last + self._length(), ENDLESS) + _ZONE_MARGIN

    def starts(self, since: float, until: float) -> Iterator[Moment]:
        """Each start, in no order, of which the occurrence may touch these times. Some lie just outside them."""
        first, last = instant(since).date() - _ZONE_MARGIN - self._length(), instant(until).date() + _ZONE_MARGIN
        near = (first - _ZONE_MARGIN, last + _ZONE_MARGIN)
        seen = {self.slot(each, self.zones) for each in self.skipped if near[0] <= each.day <= near[1]}
        for start in itertools.chain([self.start], self.added, self._by_rule(first, last)):
            if first <= start.day <= last and (slot := self.slot(start, self.zones)) not in seen:
                seen.add(slot)
                yield start

    def slot(self, moment: Moment, zones: Zones) -> float:
        """The occurrence that a moment names. Programs name an all-day one by a time, and a timed one by a date."""
        if self.start.is_date:
            nearest = moment.wall + timedelta(hours=12 if moment.zone == "UTC" else 0)
            return seconds_at(Moment.of(nearest, is_date=True), {})
        return seconds_at(self._on(moment.day), self.zones) if moment.is_date else seconds_at(moment, zones)

    def times(self, start: Moment) -> tuple[float, float]:
        """When the occurrence with this start begins and ends. It keeps its hours across a clock change."""
        begins = self.slot(start, self.zones)
        if start.zone == self.start.zone == self.end.zone and start.is_date == self.start.is_date:
            ends = seconds_at(Moment.of(start.wall + self._length(), start.zone), self.zones)
        else:
            ends = begins + seconds_at(self.end, self.zones) - seconds_at(self.start, self.zones)
        return begins, max(begins, ends)

    def _length(self) -> timedelta:
        return max(self.end.wall - self.start.wall, timedelta())

    def _on(self, day: date) -> Moment:
        return Moment.of(datetime.combine(day, self.start.wall.time()), self.start.zone, is_date=self.start.is_date)

    def _last_of_rule(self) -> date:
        if not self.rule:
            return self.start.day
        until = parse_rule(self.rule).until
        last = date.fromisoformat(self.counted_to) if self.counted_to else ENDLESS
        return min(last, Moment.parse(until).day + timedelta(days=1)) if until else last

    def _by_rule(self, first: date, last: date) -> Iterator[Moment]:
        if not self.rule:
            return
        rule = parse_rule(self.rule)
        until = Moment.parse(rule.until, self.start.zone) if rule.until else None
        for start in map(self._on, days_of(rule, self.start.day, first, min(last, self._last_of_rule()))):
            if until is None or self.slot(start, self.zones) <= self._limit(until):
                yield start

    def _limit(self, until: Moment) -> float:
        """Exchange ends an all-day series at the start of its last day, and others a second before the next."""
        is_end_of_day = self.start.is_date and until.zone == "UTC" and until.text.endswith("5959")
        return self.slot(until, self.zones) - is_end_of_day


def last_counted(rule_text: str, first: date) -> tuple[str, int]:
    """The last day of a rule with a COUNT, and how many days were looked at. The first day always counts."""
    rule = parse_rule(rule_text)
    if not rule.count:
        return "", 0
    last, horizon, found = first, min(first + timedelta(days=MOST_COUNTED_DAYS), ENDLESS), 1
    later = days_of(rule, first, first + timedelta(days=1), horizon)
    while found < rule.count and (day := next(later, None)):
        last, found = day, found + 1
    return last.isoformat(), ((last if found == rule.count else horizon) - first).days
