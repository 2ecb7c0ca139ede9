import itertools
import subprocess
import sys

import pytest

from steward.evidence import intake, messages
from steward.evidence.importing import import_paths
from steward.operations.agenda import agenda
from tests.calendars import BEN, answer, calendar, event, import_calendar, receive, starts
from tests.world import ME, store

FIRST, MOVED = ["2027-03-11 14:00"], ["2027-03-12 10:00"]
CARA, STRANGER = "cara@firm.example", "zed@elsewhere.example"
FAILED_DMARC = [("Authentication-Results", "mx.firm.example; dmarc=fail")]


def moved(**fields):
    return event(start="20270312T100000Z", **{"sequence": 1} | fields)


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_the_highest_sequence_and_then_the_latest_stamp_wins_in_any_order(home, order):
    versions = [
        event("DTSTAMP:20270309T000000Z"),
        event("DTSTAMP:20270301T000000Z", start="20270313T100000Z", sequence=1),
        event("DTSTAMP:20270302T000000Z", start="20270312T100000Z", sequence=1),
    ]
    for each in order:
        receive(home, versions[each])
    assert starts(home) == MOVED


def test_the_organiser_cancels_an_occurrence_and_then_the_series(home):
    receive(home, event("RRULE:FREQ=WEEKLY;COUNT=2"))
    receive(home, event("RECURRENCE-ID:20270318T140000Z", start=None, sequence=1), method="CANCEL", hours_ago=4)
    assert starts(home) == FIRST
    receive(home, event(start=None, sequence=2), method="CANCEL", hours_ago=3)
    assert starts(home, everything=True) == []


@pytest.mark.parametrize("method", ["CANCEL", "REQUEST", "COUNTER"])
@pytest.mark.parametrize("lines", [(), ("RECURRENCE-ID:20270311T140000Z",)])
@pytest.mark.parametrize("forger", [{"sender": CARA}, {"sender": STRANGER}, {"headers": FAILED_DMARC}])
def test_nobody_else_moves_or_cancels_it_by_naming_the_organiser(home, method, lines, forger):
    receive(home, event(*lines, start="20270312T100000Z", sequence=99), method=method, hours_ago=9, **forger)
    receive(home, event())
    assert starts(home, everything=True) == FIRST


def test_another_organiser_with_the_same_uid_has_another_event(home):
    import_calendar(home, event())
    receive(home, moved(by=STRANGER), method="CANCEL", sender=STRANGER)
    assert starts(home) == FIRST
    receive(home, moved())
    assert starts(home) == MOVED


def test_who_passed_an_invitation_on_may_update_it_and_no_one_else(home):
    receive(home, event(by=STRANGER), sender=CARA)
    receive(home, moved(by=STRANGER, sequence=5), method="CANCEL", hours_ago=4)
    assert starts(home) == FIRST
    receive(home, moved(by=STRANGER), sender=CARA, hours_ago=3)
    assert starts(home) == MOVED


def test_a_strangers_invitation_shows_only_once_the_owner_accepts(home):
    claim = f"ATTENDEE;PARTSTAT=ACCEPTED:mailto:{ME}"
    receive(home, event(claim, by=STRANGER, to=()), sender=STRANGER)
    receive(home, event(uid="posing", title="Posing", start="20270312T100000Z"), sender=STRANGER)
    assert (starts(home), starts(home, everything=True)) == ([], FIRST + MOVED)
    answer(home, "ACCEPTED", by=STRANGER)
    assert starts(home) == FIRST


def test_a_mail_with_a_flood_of_meetings_is_kept_and_its_calendar_is_named(home, tmp_path):
    flood = calendar(*(event(uid=str(each)) for each in range(21)), method="REQUEST")
    (tmp_path / "flood.eml").write_text(f"From: {BEN}\nSubject: All\nContent-Type: text/calendar\n\n{flood}")
    result = import_paths(home, [tmp_path / "flood.eml"])
    assert (result.added, starts(home)) == (1, [])
    assert "more than 20 meetings" in result.failed[0].reason


def test_a_declined_meeting_leaves_the_day(home):
    receive(home, event())
    answer(home, "DECLINED")
    assert (starts(home), starts(home, everything=True)) == ([], FIRST)


def test_the_owner_sees_who_has_answered_their_own_invitation(home):
    receive(home, event(by=ME, to=(BEN, CARA)), sender=ME)
    answer(home, "DECLINED", sender=BEN, by=ME)
    (meeting,) = agenda(home, "2027-03-11")
    assert [(each.address, each.answer) for each in meeting.attendees] == [(BEN, "declined"), (CARA, "unanswered")]


def test_an_invitation_stores_no_attendees_address_and_shows_those_already_known(home):
    receive(home, event(to=(ME, CARA, "quiet@elsewhere.example")))
    store(home, "Hello", sender=CARA)
    (meeting,) = agenda(home, "2027-03-11")
    assert (meeting.people, meeting.invited) == ([BEN, CARA], 4)
    assert "quiet" not in "".join(home.db.iterdump()).lower().replace("went quiet", "")


@pytest.mark.parametrize("method", ["REQUEST", "CANCEL"])
def test_erasing_an_update_does_not_bring_the_old_time_back(home, method):
    receive(home, event())
    update = receive(home, moved(title="Secret plan"), method=method, hours_ago=3)
    intake.erase(home, [messages.get(home, update).id], "deleted")
    assert starts(home, everything=True) == []
    assert "Secret" not in "".join(home.db.iterdump())


def test_a_mail_with_only_an_invitation_has_its_description_and_place_as_text(home):
    ref = receive(home, event("DESCRIPTION:Bring the figures.", "LOCATION:Oak Room"))
    assert messages.get(home, ref).text == "Bring the figures.\n\nWhere: Oak Room"


def test_plain_mail_and_the_brief_do_not_load_the_calendar_library(home, tmp_path):
    receive(home, event("RRULE:FREQ=DAILY", start="TZID=Europe/Berlin:20270301T140000"))
    (tmp_path / "plain.eml").write_text(f"From: {BEN}\nSubject: Hello\n\n")
    script = (
        "import sys; from steward.cli.main import steward\n"
        "for each in (['import', sys.argv[1]], ['today']): steward(each, standalone_mode=False)\n"
        "assert not {'icalendar', 'dateutil'} & set(sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "plain.eml"], check=True, capture_output=True)
    assert b"Budget review" in done.stdout
