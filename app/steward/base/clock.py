"""Instants: as stored (seconds since 1970), and as people type them.

An aware `datetime` here has a fixed offset, which is wrong on the other side of a clock change. So count in dates, and
turn the result into an instant with `day_start` or `day_end`.
"""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from steward.base.errors import BadInput

DAY = 86_400
_LONGEST_TYPED = 100
_YEARS = range(1970, 9000)
# Not compiled here, as most commands read no typed time.
_DURATION = r"(?P<ahead>in )?(?P<count>\d{1,4}) ?(?P<unit>h|hours?|d|days?|w|weeks?)(?P<ago> ago)?"
_TIME_OF_DAY = r"(?P<day>.+?),? (?:at )?(?P<hour>\d\d?)(?=:| ?[ap]m)(?::(?P<minute>\d\d))? ?(?P<half>[ap]m)?"
_NEEDLESS_LEAD = r"^(?:next|last) (?=today|tomorrow|yesterday|next week|last week)"  # Release 0.1 ignores it.


def instant(seconds: float) -> datetime:
    """A stored time, in this machine's zone."""
    return datetime.fromtimestamp(seconds, UTC).astimezone()


def day_start(day: date) -> datetime:
    """The first moment of a day, in this machine's zone."""
    return _local(day, time())


def day_end(day: date) -> datetime:
    """The last moment of a day, in this machine's zone."""
    return (day_start(day + timedelta(days=1)) - timedelta(microseconds=1)).astimezone()


def parse_instant(text: str, *, end_of_day: bool = False) -> datetime:
    """An ISO date or instant. One with no zone is local; a bare date is its first moment, or its last."""
    text = text.strip()
    try:
        moment = datetime.fromisoformat(text.upper())
        if moment.year in _YEARS:
            if len(text) <= len("2027-01-31"):
                return day_end(moment.date()) if end_of_day else day_start(moment.date())
            return moment.astimezone()
    except (ValueError, OverflowError):
        pass
    raise BadInput(f"{text!r} is not a date. Write it like 2027-01-31 or 2027-01-31T09:00Z.")


def parse_when(text: str, now: datetime, *, past: bool = False) -> datetime:
    """When a typed time begins. `past` says which "monday" or "3d" is meant when the text does not."""
    return _typed(text, now, past=past)[0]


def parse_due(text: str, now: datetime) -> date:
    """A typed deadline. As in mail, "next week" means by its Friday, and "March" by its last day."""
    return _typed(text, now, past=False, whole_weeks=False)[1].date()


def end_of(text: str, now: datetime) -> datetime:
    """When a typed time ends, looking back. A day, week or month stands for all of it."""
    return _typed(text, now, past=True)[1]


def _typed(text: str, now: datetime, *, past: bool, whole_weeks: bool = True) -> tuple[datetime, datetime]:
    """The first and last moment of a typed time."""
    if len(text) > _LONGEST_TYPED:
        raise BadInput(f"That is not a time: it is over {_LONGEST_TYPED} characters. Use a date like 2027-01-31.")
    with suppress(BadInput):
        return parse_instant(text), parse_instant(text, end_of_day=True)
    now, typed = now.astimezone(), " ".join(text.lower().split())
    with suppress(ValueError, OverflowError):  # No such hour, or no such year.
        if duration := re.fullmatch(_DURATION, typed):
            moment = _after(duration, now, back=bool(duration["ago"]) or (past and not duration["ahead"]))
            return moment, moment
        timed = re.fullmatch(_TIME_OF_DAY, typed)
        if days := _days(timed["day"] if timed else typed, now, past=past, whole_weeks=whole_weeks):
            if timed:
                moment = _local(days[0], _time_of_day(timed))
                return moment, moment
            return day_start(days[0]), day_end(days[1])
    example = "yesterday" if past else "tomorrow"
    raise BadInput(f"{text!r} is not a time. Use {example}, monday, 5 March, 3d, 2w or a date like 2027-01-31.")


def _days(typed: str, now: datetime, *, past: bool, whole_weeks: bool) -> tuple[date, date] | None:
    # Slow to load, and `list` and a plain `today` read no typed date.
    from steward_protocol.language.dates import read_date
    from steward_protocol.language.spans import last_day

    found = read_date(re.sub(_NEEDLESS_LEAD, "", typed), now, "past" if past else "future")
    if found is None or found.first.year not in _YEARS:
        return None
    if found.alternative:
        raise BadInput(f"{typed!r} can be {found.first:%-d %B} or {found.alternative:%-d %B}. Name the month.")
    return found.first, last_day(found) if whole_weeks else found.last


def _after(duration: re.Match[str], now: datetime, *, back: bool) -> datetime:
    """Hours are elapsed time. Days and weeks keep the time of day across a clock change."""
    count, unit = int(duration["count"]) * (-1 if back else 1), duration["unit"][0]
    if unit == "h":
        return (now + timedelta(hours=count)).astimezone()
    return _local(now.date() + timedelta(days=count * (7 if unit == "w" else 1)), now.time())


def _time_of_day(timed: re.Match[str]) -> time:
    hour = int(timed["hour"])
    if timed["half"] and hour <= 12:
        hour = hour % 12 + (12 if timed["half"] == "pm" else 0)
    return time(hour, int(timed["minute"] or 0))


def _local(day: date, clock: time) -> datetime:
    """A time that the clocks skip is moved forward, and of one that comes twice the first is meant."""
    return instant(datetime.combine(day, clock).timestamp())
