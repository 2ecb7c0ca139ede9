import os
import time
from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steward.base.clock import day_end, day_start, end_of, parse_due, parse_instant, parse_when
from steward.base.errors import BadInput
from steward_protocol.language.dates import find_dates

# Rules rather than names, so that no zone database is needed.
BERLIN = "CET-1CEST,M3.5.0,M10.5.0/3"
ZONES = {
    "utc": "UTC",
    "berlin": BERLIN,
    "los-angeles": "PST8PDT,M3.2.0,M11.1.0",
    "lord-howe": "<+1030>-10:30<+11>-11,M10.1.0,M4.1.0",
    "santiago": "<-04>4<-03>,M9.1.6/24,M4.1.6/24",  # The clocks change at midnight.
}
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
moments = st.integers(1_700_000_000, 1_900_000_000).map(lambda seconds: datetime.fromtimestamp(seconds, UTC))
quickly = settings(max_examples=60, deadline=None, derandomize=True)


@pytest.fixture(scope="module", autouse=True, params=ZONES.values(), ids=ZONES)
def zone(request):
    before = os.environ["TZ"]
    os.environ["TZ"] = request.param
    time.tzset()
    yield
    os.environ["TZ"] = before
    time.tzset()


def local(moment):
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


def tuesday():
    return parse_instant("2027-03-02T09:15")


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("3 days ago", "2027-02-27"),
        ("in 3 days", "2027-03-05"),
        ("2w", "2027-03-16"),
        ("next tomorrow", "2027-03-03"),
        ("next thursday", "2027-03-11"),
        ("5 March", "2027-03-05"),
        ("may 3", "2027-05-03"),
        ("by Sat", "2027-03-06"),
        ("next week", "2027-03-12"),
        ("April", "2027-04-30"),
        ("the ninth", "2027-03-09"),
        ("end of the month", "2027-03-31"),
        ("20270320", "2027-03-20"),
        ("2027-W11-2", "2027-03-16"),
    ],
)
def test_a_typed_deadline_is_a_day(text, day):
    assert parse_due(text, tuesday()).isoformat() == day


@pytest.mark.parametrize(
    ("text", "past", "moment"),
    [
        ("next week", False, "2027-03-08 00:00"),
        ("tomorrow 9am", False, "2027-03-03 09:00"),
        ("Friday at 14:30", False, "2027-03-05 14:30"),
        ("5 March, 12am", False, "2027-03-05 00:00"),
        ("36h", False, "2027-03-03 21:15"),
        ("3d", True, "2027-02-27 09:15"),
        ("tuesday", True, "2027-02-23 00:00"),
        ("last month", True, "2027-02-01 00:00"),
        ("5 March", True, "2026-03-05 00:00"),
    ],
)
def test_a_typed_time_begins_at_its_first_moment(text, past, moment):
    assert local(parse_when(text, tuesday(), past=past)) == moment


@pytest.mark.parametrize(
    ("text", "moment"),
    [("yesterday", "2027-03-01 23:59"), ("last week", "2027-02-28 23:59"), ("2d", "2027-02-28 09:15")],
)
def test_a_typed_time_ends_at_its_last_moment(text, moment):
    assert local(end_of(text, tuesday())) == moment


@pytest.mark.parametrize(
    "text", ["", "soon", "31 June", "friday or monday", "not friday", "tomorrow 25:00", "999 years ago", "mon " * 30]
)
def test_what_is_not_one_time_is_refused(text):
    with pytest.raises(BadInput, match="is not a time"):
        parse_when(text, tuesday())


def test_a_date_with_two_readings_is_refused_with_both():
    with pytest.raises(BadInput, match="5 April or 4 May"):
        parse_due("04/05", tuesday())


def test_every_day_of_a_year_ends_where_the_next_begins():
    for day in (date(2027, 1, 1) + timedelta(step) for step in range(365)):
        start, end = day_start(day), day_end(day)
        assert start.date() == end.date() == day
        assert (start - timedelta(microseconds=1)).astimezone().date() == day - timedelta(1)
        assert parse_instant(day.isoformat(), end_of_day=True) == end
        assert end + timedelta(microseconds=1) == day_start(day + timedelta(1))


@pytest.mark.parametrize("friday", ["2027-03-12", "2027-03-26", "2027-04-02", "2027-10-01", "2027-10-29", "2027-11-05"])
def test_days_are_counted_on_the_wall_clock_across_a_clock_change(friday):
    now, monday = parse_instant(f"{friday}T10:00"), date.fromisoformat(friday) + timedelta(3)
    assert local(parse_when("monday", now)) == f"{monday} 00:00"
    assert local(parse_when("3d", now)) == f"{monday} 10:00"
    assert parse_when("72h", now) - now == timedelta(hours=72)
    assert local(end_of("friday", parse_instant(f"{monday}T10:00"))) == f"{friday} 23:59"


@quickly
@given(moments, st.sampled_from(WEEKDAYS), st.booleans())
def test_a_weekday_is_that_day_within_a_week_and_never_today(now, name, past):
    day = parse_when(name, now, past=past).date()
    assert WEEKDAYS[day.weekday()] == name
    assert 1 <= (day - now.astimezone().date()).days * (-1 if past else 1) <= 7


@quickly
@given(moments, st.sampled_from([*(f"next {name}" for name in WEEKDAYS), "next week", "5 March", "4 days ago", "EOM"]))
def test_a_typed_deadline_agrees_with_the_same_words_in_mail(now, text):
    (written,) = find_dates(f"It is due {text}.", now.astimezone())
    assert parse_due(text, now) == written.last
