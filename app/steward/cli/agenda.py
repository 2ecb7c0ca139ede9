"""`steward agenda`."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

import click

from steward.base.clock import day_start
from steward.base.text import count
from steward.cli.output import emit, json_option, one_line, say
from steward.operations.agenda import MAX_DAYS, AgendaEntry, by_day, entries, first_day
from steward.store.home import Home

_NAMES_SHOWN = 4
_ITEMS_SHOWN = 3
_INDENT = " " * 15
_REMARKS = {"unanswered": "not answered", "tentative": "tentative", "declined": "you declined"}


@click.command()
@click.option("--day", metavar="DATE", help="The first day: tomorrow, monday or 2027-01-31. Today if left out.")
@click.option("--days", type=click.IntRange(1, MAX_DAYS), default=1, metavar="N", help="How many days to show.")
@click.option("--all", "everything", is_flag=True, help="Also what you declined, and strangers' invitations.")
@json_option
def agenda(day: str | None, days: int, everything: bool, as_json: bool) -> None:
    """Your meetings, and what is open with their people."""
    home = Home.open()
    first = first_day(home, day)
    found = entries(home, first, days, everything=True)
    shown = [each for each in found if everything or each.is_on]
    emit(shown, as_json, lambda _: _print_days(shown, first, days, left_out=len(found) - len(shown)))


def _print_days(shown: Sequence[AgendaEntry], first: date, days: int, *, left_out: int) -> None:
    for number, (day, meetings) in enumerate(by_day(shown, first).items()):
        say("\n" * bool(number) + f"{day:%A %-d %B %Y}", bold=True)
        print_meetings(meetings, day)
    if not shown:
        say(f"No meetings {'on' if days == 1 else f'in the {days:,} days from'} {first:%A %-d %B %Y}.")
    if left_out:
        say(f"\n{count(left_out, 'event')} declined or unsolicited: add --all.", dim=True)


def print_meetings(meetings: Sequence[AgendaEntry], day: date) -> None:
    for each in meetings:
        hours, span = _when(each, day)
        say(f"  {hours:11}  {one_line(each.title)}")
        remarks = [
            span,
            one_line(each.where, 50),
            _people(each),
            _REMARKS.get(each.answer),
            each.unsolicited * "unsolicited",
        ]
        say(_INDENT + " · ".join([*filter(None, remarks), each.ref]), dim=True)
        for owed, wording in ((each.you_owe, "You owe {}"), (each.they_owe, "{} owes you")):
            for item in owed[:_ITEMS_SHOWN]:
                say(f"{_INDENT}{wording.format(one_line(item.person, 40))}: {one_line(item.title, 70)} ({item.id})")
            if more := len(owed[_ITEMS_SHOWN:]):
                say(f"{_INDENT}and {more:,} more: `steward about {each.ref}`", dim=True)


def _when(meeting: AgendaEntry, day: date) -> tuple[str, str]:
    """Its hours, and its days if they are not just this one."""
    start, end = _moment(meeting.start), _moment(meeting.end)
    last = max(start, end - timedelta(seconds=1))
    span = "" if start.date() == last.date() == day else f"{start:%a %-d %b} to {last:%a %-d %b}"
    return "all day" if meeting.all_day else f"{start:%H:%M}" + f"–{end:%H:%M}" * (end > start), span


def _people(meeting: AgendaEntry) -> str:
    names = [one_line(each.name, 30) for each in meeting.attendees if each.answer != "declined"][:_NAMES_SHOWN]
    declined = sum(each.answer == "declined" for each in meeting.attendees)
    others = meeting.invited - len(names) - declined - 1  # One is the owner.
    return ", ".join(names) + f" and {count(others, 'other')}" * bool(names and others > 0)


def _moment(when: datetime | date) -> datetime:
    return when if isinstance(when, datetime) else day_start(when)
