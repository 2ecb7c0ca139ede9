"""The owner's meetings, each with what is open with its people. `today` calls this, so it stays light."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from steward.base.clock import day_start, parse_when
from steward.base.errors import BadInput
from steward.evidence.calendar.meetings import Calendar, Meeting
from steward.evidence.calendar.version import Answer, Person
from steward.evidence.identity_links import linked
from steward.ledger.listing import Item, list_items
from steward.store.caller import Caller
from steward.store.home import Home

MAX_DAYS = 3660


@dataclass(frozen=True)
class Owed:
    id: str
    title: str
    person: str
    due: date | None


@dataclass(frozen=True)
class AgendaEntry:
    ref: str
    title: str
    start: datetime | date
    end: datetime | date
    """For an all-day event these are dates, and this is the day after its last."""
    all_day: bool
    where: str
    people: list[str]
    """Addresses: the organiser's first, and never the owner's."""
    attendees: list[Person]
    """The same people, with their names and answers."""
    invited: int
    answer: Answer
    unsolicited: bool
    sources: tuple[str, ...]
    you_owe: list[Owed]
    they_owe: list[Owed]

    @property
    def is_on(self) -> bool:
        return not self.unsolicited and self.answer != "declined"


def agenda(home: Home, day: str | None = None, days: int = 1, *, everything: bool = False) -> list[AgendaEntry]:
    """With `everything`, also what the owner declined and strangers' invitations."""
    return entries(home, first_day(home, day), days, everything=everything)


def agenda_for_agent(home: Home, caller: Caller, *, day: str | None = None, days: int = 1) -> list[AgendaEntry]:
    """The owner's meetings from a day (today, monday, 2027-01-31), each with what is owed to and by its people."""
    caller.require("mail")
    return agenda(home, day, days)


def first_day(home: Home, typed: str | None) -> date:
    return (parse_when(typed, home.now()) if typed else home.now()).date()


def entries(
    home: Home, first: date, days: int, items: Sequence[Item] | None = None, *, everything: bool = False
) -> list[AgendaEntry]:
    """`items` is the open list, for a caller that has it already."""
    if not 1 <= days <= MAX_DAYS:
        raise BadInput(f"Give a number of days from 1 to {MAX_DAYS:,}.")
    found = Calendar(home, strangers=everything).meetings(day_start(first), day_start(first + timedelta(days=days)))
    if not (meetings := [each for each in found if everything or each.is_on]):
        return []
    open_with = items_by_person(home, list_items(home) if items is None else items)
    now = home.now()
    return [_entry(each, open_with if each.is_on and each.end.date() >= now.date() else {}) for each in meetings]


def by_day(meetings: Sequence[AgendaEntry], first: date) -> dict[date, list[AgendaEntry]]:
    """One that began before `first` is listed under that day."""
    days: dict[date, list[AgendaEntry]] = {}
    for each in meetings:
        start = each.start.date() if isinstance(each.start, datetime) else each.start
        days.setdefault(max(first, start), []).append(each)
    return days


def items_by_person(home: Home, items: Sequence[Item]) -> dict[str, list[Item]]:
    """Under each linked identity of the other party. Asks to answer an invitation are left out."""
    answers = {str(item) for (item,) in home.db.execute("SELECT id FROM obligations WHERE invitation IS NOT NULL")}
    links, found = linked(home), dict[str, list[Item]]()
    for item in items:
        if item.counterparty and item.id not in answers:
            for identity in links.get(item.counterparty, [item.counterparty]):
                found.setdefault(identity, []).append(item)
    return found


def _entry(meeting: Meeting, open_with: dict[str, list[Item]]) -> AgendaEntry:
    items = {item.id: item for each in meeting.people for item in open_with.get(each.address, ())}
    ranked = sorted(items.values(), key=lambda item: item.rank or 0)
    return AgendaEntry(
        ref=meeting.ref,
        title=meeting.title,
        start=meeting.start.date() if meeting.all_day else meeting.start,
        end=meeting.end.date() if meeting.all_day else meeting.end,
        all_day=meeting.all_day,
        where=meeting.where,
        people=[each.address for each in meeting.people],
        attendees=list(meeting.people),
        invited=meeting.invited,
        answer=meeting.answer,
        unsolicited=meeting.unsolicited,
        sources=meeting.sources,
        you_owe=[_owed(item) for item in ranked if item.kind != "waiting"],
        they_owe=[_owed(item) for item in ranked if item.kind == "waiting"],
    )


def _owed(item: Item) -> Owed:
    return Owed(item.id, item.title, item.counterparty_name, item.due)
