"""Finding one meeting: by its ref, by who is in it, or by its title."""

from collections.abc import Callable, Iterator
from datetime import date, datetime, timedelta
from itertools import pairwise

from steward.base.clock import day_start
from steward.base.errors import NotFound
from steward.evidence.calendar.meetings import Calendar, Meeting, key_of
from steward.store.home import Home
from steward_protocol.language.words import STOP_WORDS, folded_words

# Most searches end in the first few days, and each day costs as much as the last.
_REACHES = (0, 7, 45, 366)
_LONGEST_SPAN = timedelta(days=3660)


def by_ref(home: Home, ref: str) -> Meeting:
    """Of a series with no day given, the next occurrence, or else the last."""
    now, typed_day = home.now(), ref.partition("@")[2]
    try:
        day = date.fromisoformat(typed_day) if typed_day else None
        since, until = (day_start(day), day_start(day + timedelta(days=1))) if day else _around(now)
        found = [
            each
            for each in Calendar(home, strangers=True).meetings(since, until, key_of(ref))
            if day in (None, each.start.date())
        ]
    except (ValueError, OverflowError):
        found = []
    if not found:
        raise NotFound(
            f"There is no meeting {ref[:80]!r}. It may have been moved or cancelled.",
            step="`steward agenda` prints refs.",
            web_step="Look in the agenda.",
        )
    return next((each for each in found if each.end >= now), found[-1])


def coming(calendar: Calendar, now: datetime, fits: Callable[[Meeting], bool]) -> Iterator[Meeting]:
    """Those within a year that the owner is going to and that are not over, soonest first."""
    for near, far in pairwise(_REACHES):
        since = now + timedelta(days=near)
        meetings = calendar.meetings(since, now + timedelta(days=far))
        yield from (each for each in meetings if each.is_on and (not near or each.start >= since) and fits(each))


def past(calendar: Calendar, now: datetime) -> Iterator[Meeting]:
    """Those within a year that the owner was going to and that have ended, latest first."""
    for near, far in pairwise(_REACHES):
        since, until = now - timedelta(days=far), now - timedelta(days=near)
        yield from (
            each for each in reversed(calendar.meetings(since, until)) if each.is_on and since < each.end <= until
        )


def people_called(meeting: Meeting, name: str) -> list[str]:
    """The addresses of those whom these words or this address name, unless they have declined."""
    words = set(folded_words(name))
    return [
        each.address
        for each in meeting.people
        if each.answer != "declined"
        and (each.address == name.lower() or (words and words <= set(folded_words(each.name))))
    ]


def is_titled(meeting: Meeting, title: str) -> bool:
    words = set(folded_words(title)) - STOP_WORDS
    return bool(words) and words <= set(folded_words(meeting.title))


def described(meeting: Meeting) -> str:
    hours = (
        "all day"
        if meeting.all_day
        else f"{meeting.start:%H:%M}" + f"–{meeting.end:%H:%M}" * (meeting.end > meeting.start)
    )
    return ", ".join(filter(None, [f"{meeting.start:%A %-d %B %Y}", hours, meeting.where]))


def _around(now: datetime) -> tuple[datetime, datetime]:
    return now - _LONGEST_SPAN, now + _LONGEST_SPAN
