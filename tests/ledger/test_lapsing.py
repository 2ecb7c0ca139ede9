from datetime import timedelta

import pytest

from steward.ledger import review
from steward.ledger.listing import get_item
from steward.operations.brief.today import today
from tests.judging import follow_up, judge, proposal, raise_item, reply
from tests.world import ME, NOW, store


def day(offset):
    return str((NOW + timedelta(days=offset)).date())


@pytest.mark.parametrize(
    ("item", "why"),
    [
        ({"occasion": day(0)}, None),
        ({"occasion": day(-1)}, "Its occasion has passed"),
        ({"occasion": day(-1), "due": day(-3)}, "Its occasion has passed"),
        ({"occasion": day(-1), "due": day(5)}, None),
        ({"occasion": day(9)}, None),
        ({"due": day(-14)}, None),
        ({"due": day(-15)}, "It is long overdue, and nobody has chased it lately"),
    ],
)
def test_an_item_lapses_after_its_occasion_or_long_after_its_date(home, item, why):
    _, item_id = raise_item(home, item=item, hours_ago=25 * 24)
    review.run(home)
    found = get_item(home, item_id)
    assert (found.why if found.status == "lapsed" else None) == why
    assert today(home).lapsed == bool(why)


@pytest.mark.parametrize(("days_ago", "notice", "status"), [(9, 1, "lapsed"), (8, 1, "open"), (12, 3, "open")])
def test_what_was_wanted_at_short_notice_lapses_after_a_week(home, days_ago, notice, status):
    _, item_id = raise_item(home, item={"due": day(notice - days_ago)}, hours_ago=days_ago * 24)
    review.run(home)
    assert get_item(home, item_id).status == status


@pytest.mark.parametrize("item", [{"occasion": day(-20)}, {"due": day(-20)}])
@pytest.mark.parametrize("sign_of_life", ["chase", "pin", "reopen"])
def test_a_chaser_a_pin_or_reopening_holds_it(home, steward, item, sign_of_life):
    message, item_id = raise_item(home, item=item, hours_ago=25 * 24)
    review.run(home)
    if sign_of_life == "chase":
        reply(home, "chase", message, "Any news?")
    else:
        steward(sign_of_life, item_id, *["low"] * (sign_of_life == "pin"))
    review.run(home)
    assert get_item(home, item_id).status == "open"


def test_a_suggested_closure_outlasts_lapsing(home):
    message, item_id = raise_item(home, hours_ago=25 * 24)
    answer = store(home, "Mostly sorted.", sender=ME, conversation=message.conversation, hours_ago=24 * 24)
    judge(home, lambda batch: proposal(batch, follow_ups=[follow_up("close", message, answer, sure=False)]))
    review.run(home)
    item = get_item(home, item_id)
    assert (item.status, item.closure_suggested) == ("lapsed", True)


def test_what_lapsed_by_a_fast_clock_comes_back_without_the_audit_trail(home, monkeypatch):
    _, item_id = raise_item(home)
    with monkeypatch.context() as fast:
        fast.setattr(type(home), "now", lambda _: NOW + timedelta(days=400))
        review.run(home)
    assert get_item(home, item_id).status == "lapsed"
    statements = []
    home.db.set_trace_callback(statements.append)
    review.run(home)
    assert get_item(home, item_id).status == "open"
    assert [each for each in statements if "item_lapsed" in each] == []
