from hypothesis import given
from hypothesis import strategies as st

from steward.base.fair_share import taking_turns
from steward.operations.brief.today import today
from tests.judging import raise_item, reply


@given(st.lists(st.sampled_from("abc"), max_size=20), st.integers(1, 3))
def test_everyones_first_entries_lead_and_nobodys_own_order_changes(people, places):
    entries = list(enumerate(people))
    ordered = taking_turns(entries, lambda entry: entry[1], places=places)
    firsts = [(place, person) for place, person in entries if people[:place].count(person) < places]
    assert ordered[: len(firsts)] == firsts
    assert sorted(ordered, key=lambda entry: entry[1]) == sorted(entries, key=lambda entry: entry[1])


def test_one_person_cannot_fill_what_closed_by_itself(home):
    asked, quiet = raise_item(home, sender="cara@firm.example", hours_ago=9)
    reply(home, "close", asked, sender="cara@firm.example", hours_ago=5)
    for _ in range(6):
        reply(home, "close", raise_item(home, hours_ago=4)[0])
    assert quiet in [closure.id for closure in today(home).closed]
