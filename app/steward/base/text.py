"""Writing counts and ages in plain English."""

from datetime import datetime


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def ago(then: datetime, now: datetime) -> str:
    minutes = int((now - then).total_seconds() // 60)
    for unit, length, least in (("day", 1440, 2), ("hour", 60, 1), ("minute", 1, 1)):
        if minutes >= length * least:
            return f"{count(minutes // length, unit)} ago"
    return "just now"
