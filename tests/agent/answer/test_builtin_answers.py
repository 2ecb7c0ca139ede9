from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from steward_agent.answer.builtin import propose
from steward_protocol.answers import MAX_ANSWER, Search
from steward_protocol.quotes import holds_quote
from tests.agent.answer.press import MESSAGES, batch


def answer(question, **fields):
    asked = batch(question, **fields)
    proposal = propose(asked)
    held = {message.ref: message for message in asked.messages}
    assert all(holds_quote(held[each.ref].quotable, each.quote) for each in proposal.citations)
    assert proposal.abstained or proposal.citations
    assert len(proposal.text) <= MAX_ANSWER
    return proposal


def said(question):
    proposal = answer(question)
    assert not proposal.abstained, proposal.text
    return proposal.text


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How much was the cover artwork?", "£1,850"),
        ("what did larkspur offer for the audio rights", "£3,000"),
        ("Where's the archive room key?", "top drawer"),
        ("What's the courier's phone number?", "020 7946 0123"),
        ("When does the Pallister contract end?", "30 Jun 2027"),
        ("What time do doors open at the sales conference?", "9:30"),
        ("Which invoice was for the maps?", "INV-2014"),
        ("Can you remind me where the sales conference is?", "Leeds"),
        ("Why did the author turn down the index?", "too thin"),
        ("Why did the launch party get moved to 25 March?", "double-booked"),
        ("When did the proofs come in?", "27 Jan 2027"),
        ("By when do we have to register for the autumn fair?", "5 May 2027"),
        ("Who suggested a signed edition?", "Tom Reilly"),
        ("Who approved the Salt Road cover?", "Ada Byrne"),
        ("How big is the Winter Garden print run?", "1,500 copies"),
        ("Which invoice hadn't been paid in February?", "INV-2014"),
        ("What did the author think was too thin?", "Winter Garden index"),
        ("How did the radio interview go?", "went really well"),
        ("Tell me about the audio rights", "Larkspur offered"),
    ],
)
def test_a_fact_is_found(question, expected):
    assert expected in said(question)


@pytest.mark.parametrize(
    ("question", "then", "not_then"),
    [
        ("When is the Salt Road launch party?", "1 Apr 2027", "25 March"),
        ("How many copies of Salt Road are we printing?", "6,000 copies", "4,000"),
        ("What do we pay Pallister for storage?", "£710 per month", "£640"),
        ("Who's in charge of Salt Road publicity?", "tom takes over", "Mei is in charge"),
        ("What's the status of the Winter Garden index?", "approved", "rejected"),
        ("As of 10 February, when was the launch party?", "25 Mar 2027", "Apr"),
        ("What was the Salt Road printing on 2027-02-05?", "5,500 copies", "6,000"),
        ("How much was storage back in January?", "£640", "£710"),
        ("What was the Salt Road printing before it went up to 6,000?", "5,500 copies", "4,000"),
        ("whats the latest on the launch party", "1 Apr 2027", "18 March"),
        ("When was the launch party originally?", "18 Mar 2027", "Apr"),
    ],
)
def test_the_value_is_the_one_that_held_at_the_time(question, then, not_then):
    text = said(question)
    assert then in text
    assert not_then not in text


@pytest.mark.parametrize(
    ("question", "steps"),
    [
        ("How has the launch party date changed?", ["18 Mar 2027", "25 Mar 2027", "1 Apr 2027"]),
        ("Give me the history of the Salt Road printing", ["4,000", "5,500", "6,000"]),
        ("Which came first, the cover being approved or the proofs arriving?", ["proofs", "cover"]),
        ("Was INV-2041 paid before or after the radio interview?", ["INV-2041", "radio"]),
        (
            "Put these in order: the radio interview, the index was rejected, proofs arrived, INV-2041 paid",
            ["Proofs", "INV-2041", "index", "radio"],
        ),
        ("What's the difference between INV-2041 and INV-2014?", ["INV-2041", "INV-2014"]),
    ],
)
def test_several_things_are_given_in_order(question, steps):
    text = said(question).lower()
    places = [text.index(step.lower()) for step in steps]
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("question", "opening"),
    [("Has INV-2041 been paid?", "Yes"), ("Did we pay INV-2014?", "No"), ("Was the index approved?", "Yes")],
)
def test_yes_or_no_is_the_last_word_on_it(question, opening):
    assert said(question).startswith(f"{opening}: ")


@pytest.mark.parametrize("question", ["How big is our spring fair stand?", "Do the figures for the stand agree?"])
def test_figures_that_disagree_are_both_given_with_their_writers(question):
    text = said(question)
    assert text.startswith("Sources differ")
    assert all(part in text for part in ("12 square metres", "Tom Reilly", "9 square metres", "Mei Tanaka"))


@pytest.mark.parametrize(
    "question",
    [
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
        "How much did the radio interview cost?",
        "Who is our accountant?",
        "Is Noor Aziz vegetarian?",
        "How old is the fair stand?",
        "What is the fair stand's price?",
        "Why is the second floor printer jammed?",
        "What's the wifi password?",
        "As of 2027-01-05, when was the launch party?",
    ],
)
def test_it_abstains_when_the_evidence_does_not_say(question):
    proposal = answer(question)
    assert proposal.abstained, proposal.text


def test_an_abstention_says_what_is_only_scheduled():
    assert answer("How did the sales conference go?").text.startswith("It has not happened yet. It is set for 14 Apr")


def from_a_stranger(words):
    return {message.ref: "stranger" for message in MESSAGES if words in message.text}


@pytest.mark.parametrize("question", ["What does storage cost now?", "What was the storage price with Pallister?"])
def test_a_stranger_does_not_replace_a_known_persons_word(question):
    text = answer(question, trust=from_a_stranger("£710")).text
    assert text.startswith("£640 per month")
    assert "£710" not in text


def test_a_strangers_word_is_used_when_there_is_no_other_and_is_marked():
    text = answer("How much was the cover artwork?", trust=from_a_stranger("£1,850")).text
    assert text.startswith("£1,850")
    assert "Gus Lindqvist, a stranger" in text


def test_it_searches_once_for_each_event_and_within_the_time_frame():
    events = answer("Which came first, the proofs or the stocktake?", searches_left=3)
    assert [search.query for search in events.searches] == ["proofs", "stocktake"]
    dated = answer("As of 2027-02-01, what was the status of the maps invoice?", searches_left=3)
    assert dated.searches == [Search(query=query, until=date(2027, 2, 1)) for query in ("maps invoice", "INV-2014")]
    assert answer("When is the party?", searches_left=2, searched=["party"]).searches == []


_WORDS = (
    "who what when how did was is the of as on , : ; ? ( . or and before order history between same first go about "
    "tell me Ada Tom Salt Road party approved paid INV-2041 5 March 2027-02-30 £710 copies 会議 é ' \n"
)
_TEXT = st.lists(st.sampled_from(_WORDS.split(" ")) | st.text(max_size=6), max_size=14).map(" ".join)


@given(_TEXT, _TEXT, st.integers(1, 60))
def test_any_question_on_any_text_gives_a_short_proposal_whose_quotes_hold(question, text, repeats):
    odd = MESSAGES[-1].model_copy(update={"ref": "odd", "text": f"{question} {text}" * repeats})
    answer(question, messages=[*MESSAGES[:6], odd], searches_left=3)
