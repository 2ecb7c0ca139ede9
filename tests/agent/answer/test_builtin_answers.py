"""The built-in answerer, on what the core really finds and ranks for it."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from steward.boundary.proposals.batches import owner_party
from steward.boundary.proposals.routing import Routing
from steward.evidence.owner.identity import load_owner
from steward.recall import job
from steward.recall.answers.gathering import Gatherer
from steward.recall.answers.inquiry import Inquiry
from steward.recall.searcher import Searcher
from steward_agent.answer.builtin import propose
from steward_protocol.answers import MAX_ANSWER
from tests.agent.answer.press import fill
from tests.recall.conftest import real_model, real_reader, real_reranker  # noqa: F401
from tests.world import ME, store

# ruff: noqa: F811


def answer(home, question):
    """The core checks every quote as it applies the proposal."""
    gatherer = Gatherer(home, Searcher(home), Routing(("builtin",)), "builtin", owner_party(load_owner(home)))
    inquiry = Inquiry(gatherer, question, None)
    if offer := inquiry.next_offer():
        offer.apply(propose(offer.batch).model_dump(mode="json"))
    assert len(inquiry.answer.answer) <= MAX_ANSWER
    return inquiry.answer


def said(home, question):
    given = answer(home, question)
    assert not given.abstained, f"{question} {given.answer}"
    return given.answer


@pytest.fixture
def press(home, real_reader):
    fill(home)
    job.run(home)
    return home


def test_a_fact_is_found(press):
    cases = [
        ("How much was the cover artwork?", "£1,850"),
        ("what did larkspur offer for the audio rights", "£3,000"),
        ("Where's the archive room key?", "top drawer"),
        ("What's the courier's phone number?", "020 7946 0123"),
        ("When does the Pallister contract end?", "30 Jun 2027"),
        ("What time do doors open at the sales conference?", "9:30"),
        ("Which invoice was for the maps?", "INV-2014"),
        ("Can you remind me where the sales conference is?", "Leeds"),
        ("Why did the launch party get moved to 25 March?", "double-booked"),
        ("By when do we have to register for the autumn fair?", "5 May 2027"),
        ("Why did the author turn down the index?", "too thin"),
        ("When did the proofs come in?", "27 Jan 2027"),
        ("Who suggested a signed edition?", "Tom Reilly"),
        ("Which invoice hadn't been paid in February?", "INV-2014"),
        ("Who approved the Salt Road cover?", "Ada Byrne"),
        ("How big is the Winter Garden print run?", "1,500 copies"),
        ("What did the author think was too thin?", "Winter Garden index"),
        ("How did the radio interview go?", "went really well"),
        ("Tell me about the audio rights", "Larkspur offered"),
    ]
    assert [question for question, expected in cases if expected not in said(press, question)] == []


def test_yes_or_no_is_the_last_word_on_it(press):
    assert "was paid" in said(press, "Has INV-2041 been paid?")
    assert "hasn't been paid" in said(press, "Did we pay INV-2014?")
    assert said(press, "Was the index approved?").startswith("“revised index came back and the author approved it")


def test_the_answer_leads_and_only_its_sentence_is_quoted_from_a_long_mail(home, real_reader):
    text = (
        "Here is where the refit stands. The joiners finished the counter on Monday, for £4,200. "
        "The council looked at the new sign last week. It was refused by Petra Holm, who thinks that it is too bright. "
        "We could also hold something back against the landlord's counterclaim, which is about £9,000. "
        "Any appeal has to reach the town hall within 28 days. Otherwise all is well, and the paint has come."
    )
    store(home, text, subject="Shop refit")
    for question, lead in [
        ("Who turned down our sign?", "Petra Holm: "),
        ("How much is the landlord claiming from us?", "£9,000: "),
        ("How long do we have to appeal?", "28 days: "),
    ]:
        given = said(home, question)
        assert given.startswith(lead), given
        assert "£4,200" not in given
    assert answer(home, "How much did the paint cost?").abstained


def test_one_thing_is_not_taken_for_another_of_its_kind_even_with_no_models(home):
    store(home, "The code for the north gate is 48213.")
    assert "48213" in said(home, "What is the code for the north gate?")
    assert answer(home, "What is the code for the south gate?").abstained


def test_a_stranger_does_not_replace_a_known_persons_word(press):
    store(press, "Pallister storage is now £90 per month.", sender="gus@else.example", subject="Pallister")
    text = said(press, "What does Pallister storage cost now?")
    assert text.startswith("£710 per month")
    assert "£90" not in text


def test_the_value_is_the_one_that_held_at_the_time(press):
    for question, then, not_then in [
        ("When is the Salt Road launch party?", "1 Apr 2027", "25 March"),
        ("How many copies of Salt Road are we printing?", "6,000 copies", "4,000"),
        ("How much is Pallister storage?", "£710 per month", "£640"),
        ("Who's in charge of Salt Road publicity?", "tom takes over", "Mei is in charge"),
        ("What's the status of the Winter Garden index?", "approved", "rejected"),
        ("As of 10 February, when was the launch party?", "25 Mar 2027", "Apr"),
        ("What do we pay Pallister for storage?", "£710 per month", "£640"),
        ("What was the Salt Road printing on 2027-02-05?", "5,500 copies", "6,000"),
        ("How much was storage back in January?", "£640", "£710"),
        ("whats the latest on the launch party", "1 Apr 2027", "18 March"),
        ("What was the Salt Road printing before it went up to 6,000?", "5,500 copies", "4,000"),
        ("When was the launch party originally?", "18 Mar 2027", "Apr"),
    ]:
        text = said(press, question).partition("Earlier: ")[0]
        assert then in text, text
        assert not_then not in text, text


def test_several_things_are_given_in_order(press):
    for question, steps in [
        ("How has the launch party date changed?", ["18 Mar 2027", "25 Mar 2027", "1 Apr 2027"]),
        ("Give me the history of the Salt Road printing", ["4,000", "5,500", "6,000"]),
        ("Which came first, the cover being approved or the proofs arriving?", ["proofs", "cover"]),
        ("Was INV-2041 paid before or after the radio interview?", ["INV-2041", "radio"]),
        (
            "Put these in order: the radio interview, the index was rejected, proofs arrived, INV-2041 paid",
            ["Proofs", "INV-2041", "index", "radio"],
        ),
        ("What's the difference between INV-2041 and INV-2014?", ["INV-2041", "INV-2014"]),
    ]:
        text = said(press, question).lower()
        places = [text.index(step.lower()) for step in steps]
        assert places == sorted(places), text


def test_figures_that_disagree_are_both_given_with_their_writers(press):
    text = said(press, "How big is our spring fair stand?")
    assert text.startswith("Sources differ")
    assert all(part in text for part in ("12 square metres", "Tom Reilly", "9 square metres", "Mei Tanaka"))


def test_it_abstains_when_the_evidence_does_not_say(press):
    questions = [
        "How did the sales conference go?",
        "What was the result of the stocktake?",
        "Did the stocktake happen?",
        "Why did Omar approve the cover?",
        "Is it true that Tom rejected the index?",
        "Tell me about the signed edition being published",
        "When was INV-2014 paid?",
        "How much is INV-9999?",
        "When is the Winter Garden launch party?",
        "What's the deadline to register for the spring fair?",
        "Why is the second floor printer jammed?",
        "How much did the radio interview cost?",
        "Who is our accountant?",
        "Is Noor Aziz vegetarian?",
        "How old is the fair stand?",
        "What is the fair stand's price?",
        "What's the wifi password?",
        "As of 2027-01-05, when was the launch party?",
    ]
    assert [question for question in questions if not answer(press, question).abstained] == []


def test_the_writers_next_word_on_a_subject_comes_first(home, real_reader):
    store(home, "You will need a permit to park the van on site.", subject="Van", hours_ago=48)
    store(home, "Scrap that, they are letting us off.", subject="Van, an update")
    assert said(home, "Will I need a permit to park the van?").startswith("“Scrap that")


def test_what_mail_leaves_unsaid_or_says_loosely_is_understood(home, real_reader):
    quoted = "-----Original Message-----\nFrom: Eva Lund\nSent: 9 March 2027\n\nWhich depot gets the spare crane?"
    store(home, "Northgate, please.", subject="RE: hello", sender=ME, rest=quoted)
    store(home, "The lease review is at 10:30 on Friday.", subject="Lease review", conversation="t", hours_ago=30)
    store(home, "Can do, but we have had to move it to 14:15.", subject="RE: Lease review", conversation="t")
    store(home, "The scaffold comes down after the roof inspection.", subject="Scaffold")
    store(home, "We got the forms. The bid for the Quay site is due on 2 April.", subject="Quay site")
    store(home, "Bill thinks the new logo is too dark. It cost £400.", subject="Logo")
    job.run(home)
    for question, expected in [
        ("Which depot gets the spare crane?", "Northgate"),
        ("What time is the lease review?", "14:15: "),
        ("When does the scaffold come down?", "after the roof inspection"),
        ("What does Bill think of the new logo?", "too dark: "),
    ]:
        assert expected in said(home, question)
    assert answer(home, "When did we win the bid for the Quay site?").abstained


def test_a_day_that_had_passed_does_not_say_when_something_is_to_be(home):
    store(home, "The notice of the planning hearing went up on 2 March.")
    assert answer(home, "When is the planning hearing?").abstained
    assert said(home, "When did the notice of the planning hearing go up?").startswith("2 Mar 2027")


def test_a_strangers_word_is_used_when_there_is_no_other_and_is_marked(home):
    store(home, "The cover artwork comes to £1,850.", sender="gus@else.example")
    assert said(home, "How much is the cover artwork?").endswith("(Gus, a stranger, 10 Mar 2027)")


def test_the_number_is_of_the_kind_asked_for(home):
    store(
        home,
        "Hello.",
        sender="eva@firm.example",
        rest="Eva\nFax: 020 7946 0001 Tel: 020 7946 0002\n07700 900123 (cell)",
    )
    assert said(home, "What is Eva's fax number?").startswith("020 7946 0001")
    assert said(home, "What is Eva's mobile number?").startswith("07700 900123")
    assert answer(home, "What is Eva's home phone number?").abstained


_WORDS = (
    "who what when how did was is the of as on , : ; ? ( . or and before order history between same first go about "
    "tell me Ada Tom Salt Road party approved paid INV-2041 5 March 2027-02-30 £710 copies 会議 é ' \n"
)
_TEXT = st.lists(st.sampled_from(_WORDS.split(" ")) | st.text(max_size=6), max_size=14).map(" ".join)


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(_TEXT, _TEXT, st.integers(1, 60))
def test_any_question_on_any_text_gives_a_short_answer_whose_quotes_hold(home, question, text, repeats):
    store(home, f"{question} {text} " * repeats)
    given = answer(home, f"party {question}")
    assert given.abstained or given.citations
