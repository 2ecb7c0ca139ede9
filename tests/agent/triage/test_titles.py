"""A title makes sense without its message."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from steward_agent.triage.gists import cut_to
from steward_agent.triage.short_names import short_name
from steward_protocol.messages import Party
from tests.agent.triage.talk import CASES, judge, read_cases, script


def title_of(*lines, **place):
    (raised,) = judge(script(*lines, **place).messages).verdicts[-1].raises
    return raised.title


@pytest.mark.parametrize(
    ("line", "title"),
    [
        ("Ada Lin: Could you please send me the rota by Friday so I can print it?", "Send Ada the rota"),
        ("Ada Lin: Would you mind reviewing my grant draft?", "Review Ada's grant draft"),
        ("Ada Lin: The purchase order needs your approval.", "Approve the purchase order for Ada"),
        ("Ada Lin: Which floor is the archive on?", "Answer Ada: which floor is the archive on?"),
        ("Ada Lin: Any update on my laptop order?", "Update Ada on their laptop order"),
        ("Ada Lin: PLEASE SEND THE INVOICE TODAY", "Send the invoice for Ada"),
        ("Ada Lin: Please pay the levy by 04/05.", "Pay the levy for Ada (by 04/05: which date?)"),
        ("Ada Lin: Please fill in the form and return it.", "Fill in the form and return it for Ada"),
        ("Ada Lin: Please send the slides to jo.kerr@hall.example.", "Send the slides to Jo for Ada"),
        ("Ada Lin: Could one of you guys send me the door code?", "Send Ada the door code"),
        ("Ada Lin: Please list the sites that staff (not guests) use.", "List the sites that staff use"),
        ("Ada Lin: Please remember to water the ferns.", "Water the ferns for Ada"),
        ("Ada Lin: Did Ivo ask you to pay the levy?", "Answer Ada: did Ivo ask you to pay the levy?"),
        ("Ada Lin: Do you need to borrow the van?", "Answer Ada: do you need to borrow the van?"),
        ("Dr Ada Lin: Please send me the biopsy report.", "Send Dr Lin the biopsy report"),
        ("me: I'll send you my marking scheme tomorrow.", "Send Noor your marking scheme"),
        ("me: I'll send a floor plan tomorrow.", "Send Noor a floor plan"),
        ("me: Please send me your price list.", "Get Noor to send you their price list"),
        ("me: Let me know whether the crates arrived.", "Hear from Noor whether the crates arrived"),
    ],
)
def test_a_title_is_short_starts_with_a_verb_and_speaks_to_the_owner(line, title):
    assert title_of(line, subject="Quick question") == title


@pytest.mark.parametrize(
    ("line", "title"),
    [
        ("Ada Lin: Can you sign it today?", "Sign “Lease renewal” for Ada"),
        ("Ada Lin: Could you look this over?", "Look over “Lease renewal” for Ada"),
        ("Ada Lin: Please review.", "Review “Lease renewal” for Ada"),
        ("Ada Lin: Please send me your comments.", "Send Ada your comments on Lease renewal"),
        ("Ada Lin: Let's discuss.", "Talk to Ada about Lease renewal"),
        ("Ada Lin: Please respond by email.", "Reply to Ada about “Lease renewal”"),
        ("Ada Lin: Please circulate to the trustees.", "Circulate “Lease renewal” to the trustees for Ada"),
        ("Ada Lin: Please sign the lease renewal and cc me.", "Sign the lease renewal for Ada"),
        ("me: Please add to my calendar.", "Get Noor to add “Lease renewal” to your calendar"),
        ("Ada Lin: Can you help?", "Help with “Lease renewal” for Ada"),
        ("Ada Lin: Please call.", "Call Ada about Lease renewal"),
        ("Ada Lin: Please send me the figures.", "Send Ada the figures: Lease renewal"),
        ("Ada Lin: Please sign the lease renewal.", "Sign the lease renewal for Ada"),
        ("Ada Lin: Is that what you had in mind?", "Answer Ada about “Lease renewal”"),
        (
            "Ada Lin: Robin, the landlord expects a written offer.",
            "Reply to Ada about Lease renewal: “the landlord expects a written offer”",
        ),
        ("Ada Lin: Which clause?", "Answer Ada about Lease renewal: which clause?"),
        ("Ada Lin: Please have them sign.", "Reply to Ada about “Lease renewal”"),
        ("me: Let me know what you decide.", "Hear from Noor what they decide: Lease renewal"),
        ("me: Could you confirm that it is right?", "Hear from Noor about “Lease renewal”"),
    ],
)
def test_the_subject_says_what_the_sentence_does_not(line, title):
    assert title_of(line, subject="RE: Fwd: Lease renewal") == title


@pytest.mark.parametrize(
    ("remark", "reply", "title"),
    [
        ("the ward printer is jammed", "I'll fix it", "Fix the ward printer for Ada"),
        ("mileage claims are late again", "I'll chase them", "Chase the mileage claims for Ada"),
        ("the scanner is beside the lift", "I'll move it", "Move the scanner for Ada"),
        ("the ward printer is jammed", "I'll ring them", "Get back to Ada about “the ward printer is jammed”"),
        ("no linen from the laundry", "I'll chase it", "Get back to Ada about “no linen from the laundry”"),
        ("still nothing from Ivo Marsh", "I'll email him", "Email Ivo Marsh for Ada"),
        ("is the lift fixed?", "I'll ping you when I hear", "Ping Ada about “the lift”"),
        ("we keep a fire drill log", "can you send me a copy?", "Get a copy of the fire drill log from Ada"),
    ],
)
def test_a_pronoun_is_spelt_out_when_there_is_no_doubt_and_else_gives_way_to_its_context(remark, reply, title):
    assert title_of(f"Ada Lin: {remark}", f"me: {reply}", venue="dm") == title


@pytest.mark.parametrize(
    ("party", "name", "text", "called"),
    [
        ("s@firm.example", "Lee, Sam", "", "Sam"),
        ("s@firm.example", "Sam Lee, PhD", "", "Sam"),
        ("s@firm.example", "J. Edwin Lee (Finance)", "", "Edwin"),
        ("sam.lee@firm.example", "", "", "Sam"),
        ("s.lee@firm.example", "s.lee@firm.example", "", "Lee"),
        ("slee@firm.example", "", "Please sign.\n\nSincerely,\nSam", "Sam"),
        ("no-reply@mail.inkwell.co.uk", "", "", "Inkwell"),
        ("s@firm.example", "SAMIRA LEE", "", "Samira"),
        ("s@firm.example", "Sam_Lee", "", "Sam"),
        ("U04ABCDEF", "U04ABCDEF", "", ""),
    ],
)
def test_a_person_is_called_by_name_and_never_by_address_or_id(party, name, text, called):
    assert short_name(Party(id=party, name=name), text) == called


def test_every_scripted_title_is_short_and_has_no_bare_pronoun_or_identifier():
    cases = [case for path in sorted(CASES.glob("*.txt")) for case in read_cases(path)]
    titles = [each.title for case in cases for verdict in judge(case.messages).verdicts for each in verdict.raises]
    assert len(titles) > 100
    assert [each for each in titles if len(each.split()) > 14 or re.search(r"\(re:|@|\0|^\w+ (it|them)\b", each)] == []


@given(
    st.lists(st.sampled_from(["the", "and", "send", "rota,", "of", "Ada", "if", "for"]), min_size=1), st.integers(3, 14)
)
def test_a_cut_keeps_the_start_and_never_runs_over(said, most):
    cut = cut_to(" ".join(said), most)
    assert 0 < len(cut.split()) <= most and " ".join(said).startswith(cut.rstrip("…"))


def test_a_cut_closes_its_quotation_mark():
    assert cut_to("Review “Spring fair - stalls and pitches” again", 3) == "Review “Spring fair”"


@pytest.mark.parametrize(
    ("subject", "text", "title"),
    [
        ("Signature requested: Hall lease", "Ivo has sent you a document to sign.", "Sign “Hall lease”"),
        ("[depot/web] Faster search (#95)", "@ivo requested your review on #95.", "Review “Faster search (#95)”"),
        ("Ivo assigned you: Order lanyards", "Ivo assigned this task to you.", "Work on “Order lanyards”"),
        (
            "Ivo mentioned you in Fair poster",
            "@Robin is the date right?",
            "Answer the comment on “Fair poster”: is the date right?",
        ),
    ],
)
def test_a_notification_is_titled_by_its_work_and_not_by_its_tool(subject, text, title):
    (notice,) = script(f"Toolbox: {text}", subject=subject).messages
    (raised,) = judge([notice.model_copy(update={"automatic": True})]).verdicts[0].raises
    assert raised.title == title


def test_a_circular_is_not_done_for_its_sender_and_its_call_for_attention_is_left_out():
    line = "Ada Lin: Everyone must renew their door badge by Friday."
    assert title_of(line, manner="broadcast", subject="Important: all staff must read") == "Renew your door badge"


def test_a_date_that_is_set_for_a_whole_room_wants_no_reply():
    title = title_of("Ada Lin: reminder, all: rota swaps are due by Friday", venue="channel")
    assert title.startswith("Act on Ada's notice") and "rota swaps" in title


def test_a_subject_whose_words_might_all_be_verbs_still_names_the_matter():
    assert title_of("Ada Lin: Please respond by email.", subject="Booking form") == "Reply to Ada about “Booking form”"
