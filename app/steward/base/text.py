"""Writing counts, days and ages in plain English."""

from datetime import date, datetime


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def short_day(when: date, now: date) -> str:
    """With the year when that is not this one."""
    if isinstance(when, datetime):
        when = when.astimezone()
    return f"{when:%a %-d %b}" if when.year == now.year else f"{when:%-d %b %Y}"


def ago(then: datetime, now: datetime) -> str:
    minutes = int((now - then).total_seconds() // 60)
    for unit, length, least in (("day", 1440, 2), ("hour", 60, 1), ("minute", 1, 1)):
        if minutes >= length * least:
            return f"{count(minutes // length, unit)} ago"
    return "just now"
