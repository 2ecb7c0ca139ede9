import time

import pytest

from steward.evidence.importing import import_paths
from steward.operations.agenda import agenda
from tests.calendars import calendar, event, import_calendar, starts

BERLIN = "TZID=Europe/Berlin:"


def zone(standard, summer):
    def part(name, before, after, month):
        rule = f"RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH={month}"
        offsets = [f"TZOFFSETFROM:{before}", f"TZOFFSETTO:{after}"]
        return [f"BEGIN:{name}", "DTSTART:16010101T020000", *offsets, rule, f"END:{name}"]

    parts = [*part("STANDARD", summer, standard, 10), *part("DAYLIGHT", standard, summer, 3)]
    return ["BEGIN:VTIMEZONE", "TZID:Customized Time Zone", *parts, "END:VTIMEZONE"]


@pytest.fixture
def in_los_angeles(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "America/Los_Angeles")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize("name", ["Europe/Berlin", "W. Europe Standard Time", "Customized Time Zone", "/x/Europe/Rome"])
def test_a_series_keeps_its_hour_across_a_clock_change(home, name):
    weekly = event("RRULE:FREQ=WEEKLY;COUNT=2", start=f'TZID="{name}":20270322T090000')
    import_calendar(home, weekly, zone("+0100", "+0200"))
    assert starts(home) == ["2027-03-22 08:00", "2027-03-29 07:00"]


def test_one_files_zone_does_not_reach_the_next(home):
    start = "TZID=Customized Time Zone:20270311T120000"
    import_calendar(home, zone("+0100", "+0200"), event(start=start), name="a.ics")
    import_calendar(home, zone("-0500", "-0400"), event(start=start, uid="two"), name="b.ics")
    (failure,) = import_calendar(home, event(start=start, uid="three"), name="c.ics").failed
    assert starts(home) == ["2027-03-11 11:00", "2027-03-11 17:00"]
    assert "neither known nor defined" in failure.reason


def test_all_day_and_floating_events_stay_on_their_day_anywhere(home, in_los_angeles):
    days = event(start="VALUE=DATE:20270311", end="VALUE=DATE:20270313")
    import_calendar(home, days, event(uid="two", start="20270312T090000"))
    assert [starts(home, f"2027-03-{day}", 1) for day in (10, 11, 12, 13)] == [
        [],
        ["2027-03-11"],
        ["2027-03-11", "2027-03-12 09:00"],
        [],
    ]


def test_occurrences_are_skipped_added_moved_and_cancelled(home):
    rule = ["RRULE:FREQ=DAILY;UNTIL=20270305T080000Z", "EXDATE:20270302T080000Z", f"RDATE;{BERLIN}20270320T100000"]
    import_calendar(
        home,
        event(f"RECURRENCE-ID;{BERLIN}20270303T090000", start="20270410T150000Z", title="Moved"),
        event(*rule, start=f"{BERLIN}20270301T090000"),
        event("RECURRENCE-ID:20270304T080000Z", "STATUS:CANCELLED", start="20270304T080000Z"),
    )
    assert starts(home) == ["2027-03-01 08:00", "2027-03-05 08:00", "2027-03-20 09:00", "2027-04-10 15:00"]
    assert starts(home, "2027-03-03", 1) == []
    assert [each.title for each in agenda(home, "2027-04-10")] == ["Moved"]


def test_this_and_future_moves_the_rest_of_a_series(home):
    later = event("RECURRENCE-ID;RANGE=THISANDFUTURE:20270318T140000Z", start="20270319T100000Z")
    import_calendar(home, event("RRULE:FREQ=WEEKLY;COUNT=3"), later)
    assert starts(home) == ["2027-03-11 14:00", "2027-03-19 10:00", "2027-03-26 10:00"]


def test_an_endless_series_is_worked_out_only_for_the_days_asked(home):
    import_calendar(home, event("RRULE:FREQ=DAILY", start="17000101T090000Z"))
    assert starts(home, "8000-02-28", 2) == ["8000-02-28 09:00", "8000-02-29 09:00"]


def test_a_newer_copy_of_a_calendar_replaces_the_older_and_another_calendar_does_not(home):
    kept, dropped = event(), event(uid="two", start="20270312T140000Z")
    assert import_calendar(home, kept, dropped).added == 2
    again = import_calendar(home, event("DTSTAMP:20270309T000000Z"))
    assert (again.added, again.duplicate, starts(home)) == (0, 1, ["2027-03-11 14:00"])
    import_calendar(home, event(uid="other", start="20270313T140000Z"))
    assert starts(home) == ["2027-03-11 14:00", "2027-03-13 14:00"]


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (event("RRULE:FREQ=SECONDLY"), "more often than once a day"),
        (event("RRULE:FREQ=DAILY;BYSECOND=1,2"), "more often than once a day"),
        (event("RRULE:FREQ=DAILY;INTERVAL=0"), "malformed"),
        (event("RRULE:FREQ=DAILY;UNTIL=soon"), "not a date"),
        (event("DURATION:P99999999999D"), "duration"),
        (event(end="89990101T000000Z"), "ten years"),
        (event(start="20270231T140000Z"), "not a date"),
        (event("RRULE:FREQ=DAILY", "DURATION:P3000D"), "100 days"),
        (event(start=None), "no start"),
        (event(start="TZID=../../etc/passwd:20270311T140000"), "neither known nor defined"),
        (event(*["X-FILLER:x"] * 6000), "more than 5,000 lines"),
        (event(*["EXDATE:" + ",".join(["20270101"] * 1000)] * 3), "more than 2,000 dates"),
    ],
)
def test_a_faulty_event_is_named_and_costs_no_other(home, bad, reason):
    (failure,) = import_calendar(home, bad, event(uid="good", start="20270312T140000Z")).failed
    assert "Budget review" in failure.where
    assert reason in failure.reason
    assert starts(home) == ["2027-03-12 14:00"]


def test_series_that_never_come_cannot_take_unbounded_time(home):
    never = "RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30;COUNT=9"
    result = import_calendar(home, *(event(never, uid=str(each)) for each in range(50)))
    assert result.added < 10
    assert "too long to count" in result.failed[0].reason


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (calendar(event())[:-15], "ends in the middle"),
        pytest.param(calendar(event(*["A:b"] * 100_001)), "more than 100,000 lines", id="endless"),
        ("BEGIN:VCALENDAR\n" * 100, "nested more than"),
        (calendar(["BEGIN:VTODO", "END:VTODO"]), "no events"),
    ],
)
def test_a_faulty_file_is_refused_whole_and_what_it_held_stays(home, tmp_path, text, reason):
    import_calendar(home, event(start="20270312T140000Z"))
    (tmp_path / "calendar.ics").write_text(text)
    (failure,) = import_paths(home, [tmp_path / "calendar.ics"]).failed
    assert reason in failure.reason
    assert starts(home) == ["2027-03-12 14:00"]


def test_folded_and_escaped_text_is_read_as_written(home, tmp_path):
    raw = calendar(event(title=r"Caf@\, caf@\; tea")).encode().replace(b"af@", b"af\xc3\r\n \xa9")
    (tmp_path / "saved").write_bytes(raw)
    import_paths(home, [tmp_path / "saved"])
    assert [each.title for each in agenda(home, "2027-03-11")] == ["Café, café; tea"]


def test_a_flood_of_attendees_is_refused_whole(home):
    crowded = event(*["ATTENDEE:mailto:a@x"] * 4000)
    (failure,) = import_calendar(home, *[crowded] * 63).failed
    assert "250,000 attendees" in failure.reason and starts(home) == []
