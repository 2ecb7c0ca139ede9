"""Instants: as stored (seconds since 1970), and as people type them."""

import re
from datetime import UTC, datetime, timedelta

from steward.base.errors import BadInput

DAY = 86_400
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_SPAN = re.compile(r"(?:in )?(\d{1,4}) ?(h|hours?|d|days?|w|weeks?)(?: ago)?")
_HOURS = {"h": 1, "d": 24, "w": 168}


def instant(seconds: float) -> datetime:
    """A stored time, in this machine's zone."""
    return datetime.fromtimestamp(seconds, UTC).astimezone()


def parse_instant(text: str, *, end_of_day: bool = False) -> datetime:
    """An ISO date or instant. One with no zone is local; a bare date is its first moment, or its last."""
    text = text.strip()
    try:
        moment = datetime.fromisoformat(text.upper())
        if end_of_day and len(text) <= len("2027-01-31"):
            moment += timedelta(days=1, microseconds=-1)
        if 1970 <= moment.year < 9000:
            return moment.astimezone()
    except (ValueError, OverflowError):
        pass
    raise BadInput(f"{text!r} is not a date. Write it like 2027-01-31 or 2027-01-31T09:00Z.")


def parse_when(text: str, now: datetime, *, past: bool = False) -> datetime:
    """A date, a weekday, today, tomorrow, yesterday, or a span such as 3d, counted forward or back from `now`."""
    words = " ".join(text.lower().split())
    direction = -1 if past else 1
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    days = {"today": 0, "tomorrow": 1, "yesterday": -1, "next week": 7 - now.weekday(), "last week": -7}
    for number, name in enumerate(_WEEKDAYS):
        days[name] = days[name[:3]] = direction * ((direction * (number - now.weekday()) - 1) % 7 + 1)
    if (offset := days.get(words, days.get(words.removeprefix("last " if past else "next ")))) is not None:
        return midnight + timedelta(days=offset)
    if span := _SPAN.fullmatch(words):
        return now + direction * timedelta(hours=int(span[1]) * _HOURS[span[2][0]])
    try:
        return parse_instant(text)
    except BadInput:
        example = "yesterday" if past else "tomorrow"
        raise BadInput(f"{text!r} is not a time. Use {example}, monday, 3d, 2w or a date like 2027-01-31.") from None
