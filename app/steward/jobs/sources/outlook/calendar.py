"""Outlook's calendar, if the owner has opted in, and the invitations in the mailbox."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from pydantic import ValidationError

from steward.base.clock import day_start, instant
from steward.boundary import optional_reads
from steward.evidence import messages
from steward.evidence.bounds import Unreadable
from steward.evidence.calendar import events
from steward.evidence.calendar.meetings import FOLLOWED_DAYS
from steward.jobs.sources.outlook import graph
from steward.jobs.sources.outlook.event_fields import (
    SELECT,
    GraphEvent,
    GraphEventMessage,
    event_version,
    message_version,
)
from steward.jobs.sources.steps import Reply, Step, Unread
from steward.jobs.sources.sync import Sync
from steward_protocol.pins import CALENDAR_SCOPE

_DAYS_BACK = 14
_MAX_EVENTS = 10_000
_FAULTS = (ValidationError, Unreadable, ValueError, OverflowError)


def begin(sync: Sync) -> None:
    if _is_opted_in(sync):
        sync.plan(CalendarView(int(day_start(instant(sync.now).date()).timestamp())))
    else:
        events.remove(sync.home, events.from_outlook(sync.home), "deleted")


def note_mail(sync: Sync, item: str, kind: str, message: int | None) -> None:
    """Plan to read the event of a mail that Graph marks as being about one."""
    if "eventMessage" in kind and message and not events.has_any(sync.home, message):
        sync.plan(EventMessage(item, message))


def _is_opted_in(sync: Sync) -> bool:
    return CALENDAR_SCOPE in sync.pin.allowed_scopes and optional_reads.is_allowed(sync.home, "calendar")


@dataclass(frozen=True)
class CalendarView(Step):
    """The whole window is listed at each run. A delta would leave out occurrences' details and some deletions."""

    in_background = True

    today: int
    link: str = ""
    seen: tuple[int, ...] = ()
    """The rows that earlier pages stored or confirmed."""

    def key(self) -> str:
        return "calendar"

    def what(self) -> str:
        return "the calendar"

    def is_wanted(self, sync: Sync) -> bool:
        return _is_opted_in(sync) and bool(self.link)  # A first page is planned anew, for the day that it now is.

    def target(self) -> str:
        since, until = (f"{each:%Y-%m-%dT%H:%M:%SZ}" for each in self._window())
        return self.link or f"/me/calendarView?startDateTime={since}&endDateTime={until}&$select={SELECT}"

    def afresh(self, *, oversized: bool) -> Step | None:
        return CalendarView(self.today) if self.link else None

    def take(self, sync: Sync, reply: Reply) -> None:
        seen = list(self.seen)
        for entry in graph.entries(reply):
            seen += _store(sync, entry)
        if len(seen) > _MAX_EVENTS:
            raise Unread(f"it has more than {_MAX_EVENTS:,} events in {_DAYS_BACK + FOLLOWED_DAYS} days")
        if link := graph.text(reply, "@odata.nextLink", required=False):
            return sync.plan(replace(self, link=link, seen=tuple(seen)))
        listed = events.from_outlook(sync.home, since=self._window()[0].timestamp())
        return events.remove(sync.home, set(listed) - set(seen), "deleted")

    def _window(self) -> tuple[datetime, datetime]:
        today = datetime.fromtimestamp(self.today, UTC)
        return today - timedelta(days=_DAYS_BACK), today + timedelta(days=FOLLOWED_DAYS + 1)


def _store(sync: Sync, entry: Any) -> list[int]:
    try:
        version = event_version(GraphEvent.model_validate(entry))
    except _FAULTS:
        sync.unread_events += 1
        return []
    return sync.store_events(f"outlook:{version.uid}", version)


@dataclass(frozen=True)
class EventMessage(Step):
    """A delta can select only what every mail has. Read by itself, a mail about a meeting has its times too."""

    in_background = True
    is_paged = False

    item: str
    message: int

    def key(self) -> str:
        return f"invitation:{self.item}"

    def what(self) -> str:
        return f"the invitation …{self.item[-12:]}"

    def target(self) -> str:
        return graph.path("messages", self.item)

    def take(self, sync: Sync, reply: Reply) -> None:
        (mail,) = messages.by_id(sync.home, [self.message])
        if graph.is_gone(reply) or mail.state != "present" or graph.text(reply, "meetingMessageType") == "none":
            return
        try:
            version = message_version(GraphEventMessage.model_validate(reply.data))
        except _FAULTS:
            raise Unread("its times are missing or malformed") from None
        sync.store_events(f"outlook:{mail.ref}", version, mail)
