"""From a calendar's or Graph's name for a zone to one that can be stored."""

import re
from zoneinfo import ZoneInfo

from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from steward.evidence.bounds import Unreadable
from steward.evidence.calendar.components import Component
from steward.evidence.calendar.recurrence import parse_rule
from steward.evidence.calendar.zones import Moment, Observance

_MOST_OBSERVANCES = 8
_MOST_ONSETS = 100
_IANA = re.compile(r"[\w+-]{1,40}(?:/[\w+-]{1,40}){0,2}", re.ASCII)
_OFFSET = re.compile(r"([+-]?)([01]\d):?([0-5]\d)(?::?\d\d)?", re.ASCII)


def standard_zone(name: str) -> str | None:
    """The IANA zone that a name means. It may be Windows' name, or follow a vendor's prefix."""
    name = WINDOWS_TO_OLSON.get(name, name)
    for candidate in (name, "/".join(name.split("/")[-3:]), "/".join(name.split("/")[-2:])):
        try:
            if _IANA.fullmatch(candidate):
                return ZoneInfo(candidate).key
        except (KeyError, ValueError, OSError):
            continue
    return None


def observances(zone: Component) -> tuple[Observance, ...]:
    """The latest few of a VTIMEZONE, which are those that a meeting can fall in."""
    if not zone.children:
        raise Unreadable("Its time zone is defined with no offsets.")
    return tuple(sorted(map(_observance, zone.children), key=_recency)[-_MOST_OBSERVANCES:])


def _recency(observance: Observance) -> tuple[bool, str]:
    return bool(observance.rule) and "UNTIL" not in observance.rule.upper(), max(observance.onsets)


def _observance(part: Component) -> Observance:
    if rule := part.first("RRULE").value:
        parsed = parse_rule(rule)
        if parsed.frequency != "YEARLY" or len(parsed.months) != 1:
            raise Unreadable("Its time zone changes by a rule that is not once a year.")
        if parsed.until:
            Moment.parse(parsed.until)
    later = [text for each in part.all("RDATE") for text in each.value.split(",")][-_MOST_ONSETS:]
    onsets = tuple(Moment.parse(text).text for text in (part.first("DTSTART").value, *later))
    after = part.first("TZOFFSETTO").value
    return Observance(onsets, rule, _seconds(part.first("TZOFFSETFROM").value or after), _seconds(after))


def _seconds(offset: str) -> int:
    if not (match := _OFFSET.fullmatch(offset)):
        raise Unreadable("Its time zone has a malformed offset.")
    return (int(match[2]) * 3600 + int(match[3]) * 60) * (-1 if match[1] == "-" else 1)
