import re
from datetime import UTC, date, datetime
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steward_protocol.language import dates
from steward_protocol.language.dates import find_dates

TUESDAY = datetime(2027, 3, 2, 9, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("by Friday", "2027-03-05"),
        ("Tuesday", "2027-03-09"),
        ("next Thursday", "2027-03-11"),
        ("Wednesday next week", "2027-03-10"),
        ("last Friday", "2027-02-26"),
        ("EOD", "2027-03-02"),
        ("end of day tomorrow", "2027-03-03"),
        ("close of business on Friday 12 March", "2027-03-12"),
        ("the day after tomorrow", "2027-03-04"),
        ("EOW", "2027-03-05"),
        ("end of next week", "2027-03-12"),
        ("early next week", "2027-03-09"),
        ("month-end", "2027-03-31"),
        ("end of the quarter", "2027-03-31"),
        ("3 March", "2027-03-03"),
        ("the 21st of\nApril", "2027-04-21"),
        ("Sept. 7, 2028", "2028-09-07"),
        ("20 February", "2027-02-20"),
        ("3 January", "2028-01-03"),
        ("the 1st", "2027-04-01"),
        ("2027-12-01", "2027-12-01"),
        ("25/03", "2027-03-25"),
        ("3/25/27", "2027-03-25"),
        ("04.05.2027", "2027-05-04"),
        ("Tuesday 4/5", "2027-05-04"),
        ("in two weeks", "2027-03-16"),
        ("within 5 business days", "2027-03-09"),
        ("3 days ago", "2027-02-27"),
        ("in June", "2027-06-30"),
        ("in May", "2027-05-31"),
        ("the last day of April", "2027-04-30"),
        ("the last working day of July", "2027-07-30"),
        ("the first Monday in May", "2027-05-03"),
        ("the second week of June", "2027-06-11"),
        ("the 15th of next month", "2027-04-15"),
        ("the 1st of the month", "2027-04-01"),
        ("April twenty-first", "2027-04-21"),
        ("the thirtieth of June", "2027-06-30"),
        ("by the ninth", "2027-03-09"),
        ("Thursday evening 18th March", "2027-03-18"),
        ("next Friday (19 March)", "2027-03-19"),
        ("Friday at 5pm, March 19", "2027-03-19"),
        ("Friday morning the 19th", "2027-03-19"),
        ("by the May 9 Review", "2027-05-09"),
        ("it's May 9 already", "2027-05-09"),
    ],
)
def test_a_date_is_read_from_the_day_of_writing(text, last):
    (mention,) = find_dates(text, TUESDAY)
    assert (mention.last.isoformat(), mention.ambiguous) == (last, False)


@pytest.mark.parametrize(
    ("text", "direction", "day"),
    [("Friday", "past", "2027-02-26"), ("Sunday", "nearest", "2027-02-28"), ("3 June", "past", "2026-06-03")],
)
def test_the_direction_chooses_between_readings(text, direction, day):
    assert find_dates(text, TUESDAY, direction)[0].first.isoformat() == day


def test_a_date_with_two_readings_gives_both():
    (mention,) = find_dates("by 04/05", TUESDAY)
    assert (mention.ambiguous, mention.first, mention.alternative) == (True, date(2027, 4, 5), date(2027, 5, 4))


@pytest.mark.parametrize(
    "text",
    [
        "the 3rd floor",
        "a 3/4 pipe",
        "open 24/7",
        "you may go",
        "we sat in the sun",
        "31 June",
        "v1.2.2027x",
        "PO-12/13",
        "at first of the month prices",
        "we agree on the second.",
        "the June first draft",
        "you may first check",
        "those who log in may see",
        "the first March meeting",
        "the fifth Friday of March",
        "the board's 3 June minutes",
        "under the May 9 Order",
    ],
)
def test_what_only_looks_like_a_date_is_left_alone(text):
    assert find_dates(text, TUESDAY) == []


def test_a_date_in_a_name_is_found_when_asked_for():
    assert [each.text for each in find_dates("under the May 9 Order", TUESDAY, in_names=True)] == ["May 9"]


@settings(max_examples=100, deadline=None, derandomize=True)
@given(
    st.dates(date(1990, 1, 1), date(2090, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%-d %B %Y", "%b %-d, %Y", "%A night, %-d %b %Y", "%a (%B %-d %Y)", "%d.%m.%Y"]),
)
def test_a_day_written_in_full_is_read_back(day, style):
    (mention,) = find_dates(f"Send it by {day:{style}}, please.", TUESDAY)
    assert (mention.text, mention.first, mention.last) == (f"{day:{style}}", day, day)


WORDS = "by the end of next last week Friday May 31 29 feb 1/2 0 9999-12-31 in 999 years ago EOD , mid- \n"


@settings(max_examples=200, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from(WORDS.split(" ")) | st.text(max_size=3), max_size=10).map(" ".join),
    st.datetimes(timezones=st.just(UTC)),
    st.sampled_from(["future", "past", "nearest"]),
)
def test_mentions_are_exact_and_apart_in_any_text(text, at, direction):
    mentions = find_dates(text, at, direction)
    assert all(text[each.start : each.end] == each.text and each.first <= each.last for each in mentions)
    assert all(earlier.end <= later.start for earlier, later in pairwise(mentions))


@pytest.mark.parametrize("form", dates._FORMS, ids=range(len(dates._FORMS)))
@given(data=st.data())
def test_a_form_is_tried_on_every_text_that_it_matches(form, data):
    # Hypothesis cannot follow what a pattern looks around for, so it writes from the rest.
    written = re.sub(r"\(\?<?[=!](?:\\.|[^()\\]|\((?:\\.|[^()\\])*\))*\)|\\b", "", form.pattern)
    around = st.sampled_from(["", " ", "by ", "ſ", "é", "(", "1"])
    text = (
        data.draw(around) + data.draw(st.from_regex(re.compile(written, re.ASCII), fullmatch=True)) + data.draw(around)
    )

    assert form in dates._possible_forms(text) or not form.regex.search(text)
