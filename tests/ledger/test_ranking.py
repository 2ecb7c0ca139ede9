import random
from collections import Counter
from datetime import date, timedelta

from hypothesis import given
from hypothesis import strategies as st

from steward.ledger.obligation import TIERS, Obligation, State
from steward.ledger.preferences.rule import Rule
from steward.ledger.ranking import due_phrase, rank

TODAY = date(2027, 3, 10)
PEOPLE = [f"p{number}@x.example" for number in range(7)]


def item(number, **fields):
    defaults = {"kind": "ask", "title": "t", "raised_at": 0, "active_at": 0, "counterparty": f"{number}@x.example"}
    return Obligation(id=number, **defaults | fields)


def on_priority(number, **fields):
    return item(number, known=True, priority="Atlas", corroborated=True, **fields)


fields = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(["ask", "promise", "waiting"]),
        "state": st.builds(State, pin=st.sampled_from([None] * 8 + list(TIERS))),
        "due": st.none() | st.dates(TODAY - timedelta(9), TODAY + timedelta(9)),
        "raised_at": st.integers(0, 3),
        "counterparty": st.sampled_from([None, *PEOPLE]),
        "known": st.sampled_from([True, True, False]),
        "priority": st.sampled_from(["Atlas", "Atlas", None]),
        "corroborated": st.sampled_from([True, True, False]),
        "broadcast": st.booleans(),
        "chases": st.integers(0, 2),
    }
)
lists = st.sampled_from([3, 25, 60]).flatmap(lambda size: st.lists(fields, min_size=size, max_size=size))
ledgers = lists.map(lambda each: [item(number, **values) for number, values in enumerate(each)])
rules = st.lists(st.builds(Rule, st.sampled_from(["raise", "lower"]), st.sampled_from(PEOPLE)), max_size=3)


@given(ledgers, rules)
def test_ranking_is_one_explained_order_whatever_the_input_order(items, rules):
    ranked = rank(items, TODAY, rules)
    assert sorted(each.item.id for each in ranked) == list(range(len(items)))
    assert [each.tier for each in ranked] == sorted((each.tier for each in ranked), key=TIERS.index)
    assert all(each.reasons for each in ranked)
    assert rank(random.Random(0).sample(items, len(items)), TODAY, rules) == ranked


@given(ledgers, rules)
def test_high_needs_a_pin_or_the_whole_gate_and_no_rule_opens_it(items, rules):
    for each in rank(items, TODAY, rules):
        if each.item.state.pin:
            assert each.tier == each.item.state.pin
        elif each.tier == "high":
            assert each.item.known and each.item.priority and each.item.corroborated


@given(ledgers, rules)
def test_unpinned_items_take_only_the_places_that_pins_leave(items, rules):
    ranked = rank(items, TODAY, rules)
    for tier in ("high", "medium"):
        members = [each.item for each in ranked if each.tier == tier]
        per_person = Counter(each.counterparty for each in members)
        for each in members:
            if not each.state.pin:
                assert len(members) <= 10
                assert each.counterparty is None or per_person[each.counterparty] <= 3


def test_overflow_drops_one_tier_and_says_why():
    ranked = rank([on_priority(number) for number in range(12)], TODAY)
    assert [each.tier for each in ranked] == ["high"] * 10 + ["medium"] * 2
    assert ranked[-1].reasons[-1] == "high is full"


def test_what_is_nearly_due_from_a_known_person_gets_medium_before_any_overflow():
    due = item(99, known=True, broadcast=True, due=TODAY + timedelta(2))
    ranked = rank([*(on_priority(number) for number in range(30)), due], TODAY)
    assert (ranked[10].item.id, ranked[10].tier) == (99, "medium")


def test_a_strangers_deadline_and_chasing_earn_nothing():
    (only,) = rank([item(1, due=TODAY, chases=5, priority="Atlas", corroborated=True)], TODAY)
    assert (only.tier, only.reasons[0]) == ("low", "from someone you do not know")


def test_one_person_cannot_fill_a_tier():
    ranked = rank([on_priority(number, counterparty="ben@x.example") for number in range(8)], TODAY)
    assert Counter(each.tier for each in ranked) == {"high": 3, "medium": 3, "low": 2}


def test_linked_identities_share_one_persons_places_and_preferences():
    both = ("U1BEN", "ben@x.example")
    items = [on_priority(number, counterparty=both[number % 2], aliases=both) for number in range(4)]
    assert [each.tier for each in rank(items, TODAY)] == ["high"] * 3 + ["medium"]
    assert "high" not in [each.tier for each in rank(items, TODAY, [Rule("lower", "U1BEN")])]


def test_a_date_long_gone_stops_pressing_unless_it_was_chased():
    gone = TODAY - timedelta(22)
    items = [item(1, known=True, due=gone), item(2, known=True, raised_at=5), item(3, known=True, due=gone, chases=1)]
    assert [each.item.id for each in rank(items, TODAY)] == [3, 2, 1]


def test_dates_read_as_people_say_them():
    phrases = [due_phrase(TODAY + timedelta(days), TODAY) for days in (-3, -1, 0, 1, 5, 400)]
    assert phrases == [
        *("3 days overdue", "due yesterday", "due today", "due tomorrow"),
        *("due Mon 15 Mar", "due Thu 13 Apr 2028"),
    ]
