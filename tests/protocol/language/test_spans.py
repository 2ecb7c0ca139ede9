from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steward_protocol.language.spans import find_span

TUESDAY = datetime(2027, 3, 2, 9, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "direction", "first", "last"),
    [
        ("next week", "future", "2027-03-08", "2027-03-14"),
        ("this month", "future", "2027-03-01", "2027-03-31"),
        ("tomorrow", "future", "2027-03-03", "2027-03-03"),
        ("by Friday", "future", None, "2027-03-05"),
        ("before Friday", "future", None, "2027-03-04"),
        ("by April", "future", None, "2027-04-30"),
        ("after next week", "future", "2027-03-15", None),
        ("the next 10 days", "future", "2027-03-02", "2027-03-12"),
        ("next few days", "future", "2027-03-02", "2027-03-05"),
        ("within 3 days", "future", "2027-03-02", "2027-03-05"),
        ("between Monday and Thursday", "future", "2027-03-08", "2027-03-11"),
        ("from 5 March to 9 April", "future", "2027-03-05", "2027-04-09"),
        ("the past week", "past", "2027-02-23", "2027-03-02"),
        ("last week", "past", "2027-02-22", "2027-02-28"),
        ("since Monday", "past", "2027-03-01", None),
        ("two weeks ago", "past", "2027-02-13", "2027-02-19"),
        ("from May to June", "past", "2026-05-01", "2026-06-30"),
        ("from 2024 to 2025", "past", "2024-01-01", "2025-12-31"),
        ("before March", "past", None, "2027-02-28"),
    ],
)
def test_a_question_names_a_span(text, direction, first, last):
    span = find_span(f"Anything for me {text}?", TUESDAY, direction)
    assert (span.text, str(span.first), str(span.last)) == (text, first or str(date.min), last or str(date.max))


def test_a_quarter_is_three_calendar_months():
    span = find_span("what ships in Q3", TUESDAY, "future")
    assert (span.first, span.last) == (date(2027, 7, 1), date(2027, 9, 30))


@pytest.mark.parametrize("text", ["mail from Jan to Bob", "room 2026", "the Q3 budget", "we may march on"])
def test_names_and_numbers_are_no_span(text):
    assert find_span(text, TUESDAY, "past") is None


WORDS = "by since before after from to between and the last next past few 3 999 week years ago Friday May 2025 5 -"


@settings(max_examples=300, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=2), max_size=7).map(" ".join),
    st.datetimes(timezones=st.just(UTC)),
    st.sampled_from(["future", "past"]),
)
def test_a_span_is_in_order_and_quotes_its_text(text, at, direction):
    if span := find_span(text, at, direction):
        assert span.first <= span.last
        assert span.text in text
