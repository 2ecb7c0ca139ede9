"""Whether an invitation still awaits the owner's answer."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from steward.base.clock import instant
from steward.evidence.calendar.meetings import Calendar, Meeting
from steward.evidence.calendar.series import Occurrence, Series
from steward.store.home import Home

_AHEAD = timedelta(days=366)
_REQUESTED = """
    SELECT DISTINCT key FROM events JOIN messages ON messages.id = message
    WHERE method = 'request' AND NOT own AND at >= ? AND last_day >= ?"""


@dataclass(frozen=True)
class Invitation:
    awaited: Meeting | None = None
    ref: str | None = None
    """The mail that invites to `awaited`. Or, if that is None, the answer or cancellation that settled it."""


def recently_requested(home: Home, since: float) -> list[str]:
    """The keys of events that are not over, and that a mail has spoken of since then."""
    return [key for (key,) in home.db.execute(_REQUESTED, (since, home.now().date().isoformat()))]


def invitation(calendar: Calendar, key: str, now: datetime) -> Invitation:
    """An invitation to a series is past with the first occurrence that follows it."""
    for series in calendar.series(now - _AHEAD, now + _AHEAD, key):
        for each in _first_occurrences(series, now):
            if each.start > now.timestamp() and series.answer(each) == "unanswered":
                # A calendar may hold the answer, under another key.
                only = key if series.is_only_from_strangers and not calendar.follows_outlook else None
                for meeting in calendar.meetings(instant(each.start), instant(each.start + 1), only):
                    if each.version.ref in meeting.sources and meeting.answer == "unanswered":
                        return Invitation(meeting, each.version.ref)
        return Invitation(ref=series.settled_by())
    return Invitation()


def _first_occurrences(series: Series, now: datetime) -> list[Occurrence]:
    firsts: dict[int, Occurrence] = {}
    span = (now - _AHEAD).timestamp(), (now + _AHEAD).timestamp()
    for each in sorted(series.occurrences(*span), key=lambda each: each.start):
        if each.version.method == "request" and each.version.ref and each.start >= each.version.sent_at:
            firsts.setdefault(each.version.id, each)
    return list(firsts.values())
