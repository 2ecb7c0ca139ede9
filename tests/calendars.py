"""Short ways to write calendars and invitations."""

import itertools
from datetime import timedelta
from email.message import EmailMessage
from email.utils import format_datetime

from steward.evidence.importing import import_paths
from steward.operations.agenda import agenda
from tests.world import ME, NOW, name_of

BEN = "ben@firm.example"
_numbers = itertools.count(1)


def event(*lines, uid="one", title="Budget review", start="20270311T140000Z", end=None, by=BEN, to=(ME,), sequence=0):
    """`start` and `end` may have parameters before a colon."""
    times = {"DTSTART": start, "DTEND": end}
    return [
        "BEGIN:VEVENT",
        f"UID:{uid}",
        f"SUMMARY:{title}",
        f"SEQUENCE:{sequence}",
        *(f"{name}{';' if ':' in value else ':'}{value}" for name, value in times.items() if value),
        *([f'ORGANIZER;CN="{name_of(by)}":mailto:{by}'] if by else []),
        *(f"ATTENDEE;RSVP=TRUE;PARTSTAT=NEEDS-ACTION;CN={name_of(each)}:mailto:{each}" for each in to),
        *lines,
        "END:VEVENT",
    ]


def calendar(*components, method=None):
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", *([f"METHOD:{method}"] if method else [])]
    return "".join(f"{line}\r\n" for line in (*lines, *itertools.chain(*components), "END:VCALENDAR"))


def import_calendar(home, *components, name="calendar.ics"):
    path = home.path.parent / name
    path.write_text(calendar(*components))
    return import_paths(home, [path])


def receive(home, *components, method="REQUEST", sender=BEN, hours_ago=5, text="", headers=()):
    """Import a mail that carries these events, and return its ref."""
    number, mail = next(_numbers), EmailMessage()
    mail["From"], mail["To"] = f"{name_of(sender)} <{sender}>", BEN if sender == ME else ME
    mail["Subject"], mail["Message-ID"] = f"Invitation {number}", f"<{number}@calendar.example>"
    mail["Date"] = format_datetime(NOW - timedelta(hours=hours_ago))
    for name, value in headers:
        mail[name] = value
    mail.set_content(text)
    mail.add_alternative(calendar(*components, method=method), "calendar", params={"method": method})
    path = home.path.parent / f"{number}.eml"
    path.write_bytes(mail.as_bytes())
    assert not import_paths(home, [path]).failed
    return f"mail:{number}@calendar.example"


def answer(home, status, *lines, sender=ME, hours_ago=2, **fields):
    attendee = f"ATTENDEE;PARTSTAT={status}:mailto:{sender}"
    return receive(home, event(attendee, *lines, to=(), **fields), method="REPLY", sender=sender, hours_ago=hours_ago)


def starts(home, day="2027-03-01", days=60, **options):
    return [str(each.start)[:16] for each in agenda(home, day, days, **options)]
