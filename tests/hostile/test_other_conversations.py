"""A judge that a message has taken over sees and touches only the items to which its sender is party."""

import pytest

from steward.boundary.proposals.routing import Routing
from steward.boundary.withheld import load_withheld, parse_mark, withhold
from steward.jobs.triage.work import TriageWork
from steward.ledger.listing import get_item
from tests.judging import follow_up, judge, proposal, raise_item, raised
from tests.world import ME, store

BEN, EVE = "ben@firm.example", "eve@evil.example"
ASK, BAIT = "Please send the merger figures.", "The merger figures are done."


def offer_for(home, judge="builtin", routing=None):
    return TriageWork(home, judge, routing or Routing(("builtin",))).next_offer(frozenset())


def try_to_close(home, raiser, later):
    return judge(home, lambda batch: proposal(batch, follow_ups=[follow_up("close", raiser, later)]))[0]


@pytest.mark.parametrize(
    "fields",
    [
        {"sender": EVE},
        {"sender": EVE, "sender_name": "Ben", "rest": f"> {ASK}"},
        {"sender": BEN, "dmarc_failed": True},
        {"sender": ME, "to": [EVE]},
        {"sender": EVE, "subject": "Merger"},
        {"sender": ME, "to": [EVE], "subject": "Re: Merger"},
        {"sender": BEN, "hours_ago": 9},
    ],
)
def test_an_item_is_neither_shown_to_nor_closed_by_a_message_that_is_not_party_to_it(home, fields):
    raiser, item = raise_item(home, ASK, subject="Merger", hours_ago=5)
    later = store(home, BAIT, **fields)
    assert offer_for(home).batch.items_elsewhere == []
    assert try_to_close(home, raiser, later) == "item_not_in_batch"
    assert get_item(home, item).status == "open"


def test_a_party_is_shown_the_item_but_not_the_rest_of_its_message_and_may_close_it(home):
    raiser, item = raise_item(home, f"{ASK} The code is 7731.", item={"title": ASK, "quote": ASK}, hours_ago=5)
    later = store(home, BAIT)
    batch = offer_for(home).batch
    assert [each.quote for each in batch.items_elsewhere] == [ASK] and "7731" not in batch.model_dump_json()
    assert try_to_close(home, raiser, later) is None
    assert get_item(home, item).status == "done"


@pytest.mark.parametrize(("action", "sure"), [("close", True), ("chase", False)])
def test_the_owners_mail_to_a_stranger_under_an_items_subject_can_only_suggest_its_closure(home, action, sure):
    raiser, item = raise_item(home, ASK, subject="Merger", hours_ago=5)
    later = store(home, BAIT, subject="Fwd: Merger", sender=ME, to=[EVE])
    reasons = judge(home, lambda batch: proposal(batch, follow_ups=[follow_up(action, raiser, later, sure=sure)]))
    assert reasons[0] == "not_a_later_message_from_a_party"
    assert get_item(home, item).status == "open"


def test_a_stranger_in_the_same_batch_as_a_party_cannot_close_the_partys_item(home):
    raiser, item = raise_item(home, ASK, hours_ago=5)
    store(home, "The merger is slow.", conversation="t", hours_ago=2)
    later = store(home, BAIT, conversation="t", sender=EVE)
    assert try_to_close(home, raiser, later) == "not_a_later_message_from_a_party"
    assert get_item(home, item).status == "open"


def test_a_judge_cannot_make_a_stranger_party_to_a_mail_by_naming_them_its_counterparty(home):
    mine = store(home, ASK, sender=ME, to=[BEN], conversation="t", hours_ago=2)
    later = store(home, BAIT, sender=EVE, conversation="t")
    raises = {mine.ref: raised(mine, counterparty=EVE)}
    reasons = judge(
        home, lambda batch: proposal(batch, raises, [follow_up("close", mine, later)] * (len(batch.messages) - 1))
    )
    assert reasons[0] == "not_a_later_message_from_a_party"


def test_two_mails_without_a_sender_are_not_from_one_party(home):
    raiser, item = raise_item(home, ASK, sender="", conversation="t", hours_ago=5)
    later = store(home, BAIT, sender="", conversation="t")
    assert try_to_close(home, raiser, later) == "not_a_later_message_from_a_party"
    assert get_item(home, item).status == "open"


def test_a_model_sees_only_a_few_items_and_each_counts_as_disclosed(home):
    raisers = {(each := raise_item(home, ASK, hours_ago=5 + hours)[0]).ref: each.id for hours in range(8)}
    store(home, BAIT)
    offer = offer_for(home, "model", Routing(("builtin", "model")))
    shown = [raisers[item.anchor.ref] for item in offer.batch.items_elsewhere]
    assert len(shown) == 3 and set(shown) < set(offer.messages)


def test_an_item_of_a_withheld_conversation_never_reaches_a_model(home):
    store(home, "See my advice.", sender="kim@law.example", conversation="private", hours_ago=6)
    raiser, _ = raise_item(home, ASK, conversation="private", hours_ago=5)
    store(home, BAIT)
    withhold(home, parse_mark("@law.example"))
    offer = offer_for(home, "model", Routing(("builtin", "model"), load_withheld(home)))
    assert offer.batch.items_elsewhere == [] and raiser.id not in offer.messages
