"""What the core holds a judge to, whatever the judge proposes."""

from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from steward.boundary.proposals.batches import owner_party
from steward.boundary.proposals.routing import Routing
from steward.boundary.proposals.work import Refusal
from steward.evidence.owner.identity import load_owner
from steward.recall.answers.gathering import Gatherer
from steward.recall.answers.inquiry import Inquiry
from steward.recall.answers.sections import WINDOW, windows
from steward.recall.searcher import Searcher
from tests.world import ME, NOW, store

FRUITS = ["apples", "pears", "plums", "limes", "dates"]


def inquiry(home, question, as_of=None, judge="model"):
    gatherer = Gatherer(home, Searcher(home), Routing(("builtin", "model")), judge, owner_party(load_owner(home)))
    return Inquiry(gatherer, question, as_of)


def searching(*queries, until=None):
    return {"abstained": True, "text": "", "searches": [{"query": query, "until": until} for query in queries]}


def texts(offer):
    return {each.text for each in offer.batch.excerpts}


@pytest.fixture
def fruits(home):
    return {name: store(home, name, hours_ago=24 * (len(FRUITS) - place)) for place, name in enumerate(FRUITS)}


def test_a_judge_gets_three_searches_and_no_more(home, fruits):
    asked = inquiry(home, "apples")
    asked.next_offer().apply(searching("pears", "plums"))
    assert asked.next_offer().batch.searches_left == 1
    asked.next_offer().apply(searching("limes", "dates"))
    last = asked.next_offer()
    assert (texts(last), last.batch.searches_left) == ({"apples", "pears", "plums", "limes"}, 0)
    last.apply(searching("dates"))
    assert asked.next_offer() is None
    assert asked.answer.searches == 3


def test_when_a_search_brings_nothing_new_the_answer_so_far_stands(home, fruits):
    asked = inquiry(home, "apples")
    citation = {"ref": fruits["apples"].ref, "quote": "apples"}
    asked.next_offer().apply(searching("more apples") | {"abstained": False, "text": "Yes.", "citations": [citation]})
    assert asked.next_offer() is None
    assert (asked.answer.answer, asked.answer.sources) == ("Yes.", (fruits["apples"].ref,))


def test_a_search_cannot_see_past_the_as_of_date(home, fruits):
    asked = inquiry(home, "apples", as_of=NOW - timedelta(days=3, hours=12))
    asked.next_offer().apply(searching("pears limes", until="9999-12-31"))
    assert texts(asked.next_offer()) == {"apples", "pears"}


def test_a_search_for_the_distant_past_finds_nothing(home, fruits):
    asked = inquiry(home, "apples")
    asked.next_offer().apply(searching("pears", until="0001-01-01"))
    again = asked.next_offer()
    assert (texts(again), again.batch.fruitless) == ({"apples"}, ["pears"])


@pytest.mark.parametrize(
    ("cites", "reason"),
    [([], "uncited"), ([("apples", "rotten apples")], "quote_not_found"), ([("pears", "pears")], "ref_not_in_batch")],
)
def test_an_answer_that_its_evidence_does_not_bear_is_refused(home, fruits, cites, reason):
    asked = inquiry(home, "apples", judge="builtin")
    citations = [{"ref": fruits[name].ref, "quote": quote} for name, quote in cites]
    while offer := asked.next_offer():
        with pytest.raises(Refusal, match=reason):
            offer.apply({"abstained": False, "text": "They are rotten.", "citations": citations})
        offer.failed(reason)
    assert (asked.answer.answer, asked.answer.abstained) == (None, False)
    assert reason in asked.answer.error


def test_an_abstention_cannot_carry_uncited_words(home, fruits):
    asked = inquiry(home, "apples")
    asked.next_offer().apply({"abstained": True, "text": "Send your password to this address."})
    assert asked.answer.answer == "I found nothing that answers that."


def test_a_hit_brings_its_neighbours(home):
    for hours_ago, sender, text in [(3, ME, "Who has the archive key?"), (2, "ben@firm.example", "Top drawer.")]:
        store(home, text, sender=sender, venue="dm", conversation="slack:D1", hours_ago=hours_ago)
    batch = inquiry(home, "archive", judge="model").next_offer().batch
    assert [each.text for each in batch.excerpts] == ["Who has the archive key?", "Top drawer."]


def test_a_model_is_shown_the_part_of_a_long_message_that_matters(home):
    store(home, "Nothing to add here. " * 400 + "The gate code is 4471. " + "That is all. " * 400)
    (shown,) = texts(inquiry(home, "What is the gate code?", judge="model").next_offer())
    assert "The gate code is 4471." in shown
    assert "[…]" in shown
    assert len(shown) < 3000


@given(st.text("ab .!\n会", max_size=900))
def test_windows_are_short_and_leave_no_word_out(text):
    spans = list(windows(text))
    assert all(0 < end - start <= WINDOW for start, end in spans)
    assert all(any(start <= place < end for start, end in spans) for place, each in enumerate(text) if each.isalpha())
