from datetime import date, datetime, time, timedelta

from dateutil.rrule import rrulestr
from hypothesis import given, settings
from hypothesis import strategies as st

from steward.evidence.calendar.recurrence import WEEKDAYS, days_of, parse_rule


def listed(name, values):
    return st.lists(values, min_size=1, max_size=3, unique=True).map(lambda each: f"{name}={','.join(map(str, each))}")


def joined(*parts):
    return st.tuples(*(st.just(each) if isinstance(each, str) else each for each in parts)).map(";".join)


PLACES = st.sampled_from(["1", "2", "4", "-1", "-2"])
DAYS, MONTHS = listed("BYDAY", st.sampled_from(WEEKDAYS)), listed("BYMONTH", st.integers(1, 12))
PLACED = listed("BYDAY", st.tuples(PLACES, st.sampled_from(WEEKDAYS)).map("".join))
DATES = listed("BYMONTHDAY", st.sampled_from([1, 15, 28, -1, -3]))
SHAPES = st.one_of(
    st.sampled_from(["FREQ=DAILY", "FREQ=WEEKLY", "FREQ=MONTHLY", "FREQ=YEARLY", "FREQ=MONTHLY;BYMONTHDAY=31,1"]),
    joined("FREQ=DAILY", DAYS),
    joined("FREQ=WEEKLY", DAYS, st.sampled_from(WEEKDAYS).map("WKST={}".format)),
    joined("FREQ=MONTHLY", PLACED | DATES),
    joined("FREQ=MONTHLY", DAYS, listed("BYSETPOS", st.sampled_from([1, 2, -1]))),
    joined("FREQ=YEARLY", MONTHS, PLACED | DATES),
    joined("FREQ=YEARLY", PLACED | listed("BYYEARDAY", st.sampled_from([1, 60, -1]))),
    joined("FREQ=YEARLY", listed("BYWEEKNO", st.sampled_from([2, 20, -2])), DAYS),
)


@settings(max_examples=200)
@given(SHAPES, st.integers(1, 5), st.dates(date(2020, 1, 1), date(2028, 1, 1)), st.integers(-30, 900))
def test_any_window_of_a_rule_agrees_with_dateutil(shape, interval, first, later):
    rule, since = f"{shape};INTERVAL={interval}", first + timedelta(days=later)
    window = [datetime.combine(day, time()) for day in (since, since + timedelta(days=400))]
    expected = rrulestr(rule, dtstart=datetime.combine(first, time())).between(*window, inc=True)
    assert list(days_of(parse_rule(rule), first, since, window[1].date())) == [each.date() for each in expected]
