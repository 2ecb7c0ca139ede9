"""What a raised item says: its title, counterparty, date and priority."""

from datetime import date, datetime, timedelta, timezone

import pytest

from steward_protocol.triage import Anchor, OpenItem, StatedPriority
from tests.agent.triage.talk import judge, person, script


def last_raised(*lines, priorities=(), **place):
    stated = [StatedPriority(id=number, text=text) for number, text in enumerate(priorities, 1)]
    (raised,) = judge(script(*lines, **place).messages, priorities=stated).verdicts[-1].raises
    return raised


@pytest.mark.parametrize(
    ("line", "title"),
    [
        ("Ada Lin: Could you please send me the rota by Friday so I can print it?", "Send Ada the rota"),
        ("Ada Lin: Would you mind reviewing my grant draft?", "Review Ada's grant draft"),
        ("Ada Lin: The purchase order needs your approval.", "Approve the purchase order"),
        ("Ada Lin: Can you sign it today?", "Sign: Lease renewal"),
        ("Ada Lin: If you're happy with it, I'll go ahead.", "Decide on: Lease renewal"),
        ("Ada Lin: Which floor is the archive on?", "Answer Ada: which floor is the archive on?"),
        ("Ada Lin: Any update on my laptop order?", "Update Ada on their laptop order"),
        ("Ada Lin: PLEASE SEND THE INVOICE TODAY", "Send the invoice"),
        ("Ada Lin: Please pay the levy by 04/05.", "Pay the levy (by 04/05: which date?)"),
        ("Dr Ada Lin: Please send me the biopsy report.", "Send Dr Lin the biopsy report"),
        ("me: I'll send you my marking scheme tomorrow.", "Send Noor your marking scheme"),
        ("me: Please send me your price list.", "Get Noor to send you their price list"),
        ("me: Let me know whether the crates arrived.", "Hear from Noor whether the crates arrived"),
    ],
)
def test_a_title_is_short_starts_with_a_verb_and_speaks_to_the_owner(line, title):
    assert last_raised(line, subject="RE: Lease renewal").title == title


@pytest.mark.parametrize(
    ("remark", "reply", "title"),
    [
        ("the ward printer is jammed", "I'll fix it", "Fix the ward printer"),
        ("mileage claims are late again", "I'll chase them", "Chase the mileage claims"),
        ("the scanner is beside the lift", "I'll move it", "Move it (re: the scanner is beside the lift)"),
        ("the ward printer is jammed", "I'll ring them", "Ring them (re: the ward printer is jammed)"),
        ("no linen from the laundry", "I'll chase it", "Chase: no linen from the laundry"),
        ("new tariff starts soon", "send me the price list", "Get the price list from Ada"),
    ],
)
def test_a_pronoun_is_spelt_out_only_when_there_is_no_doubt_and_else_gets_its_context(remark, reply, title):
    assert last_raised(f"Ada Lin: {remark}", f"me: {reply}", venue="dm").title == title


@pytest.mark.parametrize(
    ("question", "counterparty"),
    [
        ("can you share the logs?", "owen@example.com"),
        ("tess, can you share the logs?", "tess@example.com"),
        ("@Tess Moran can you share the logs?", "tess@example.com"),
        ("can someone share the logs?", None),
    ],
)
def test_the_counterparty_in_a_room_is_whoever_is_spoken_to(question, counterparty):
    raised = last_raised("Tess Moran: prod is slow", "Owen Price: I saw errors", f"me: {question}", venue="channel")
    assert raised.counterparty == counterparty


def test_tomorrow_is_read_in_the_senders_own_zone():
    (message,) = script("Ada Lin: Please send the manifest by tomorrow.").messages
    late_evening = datetime(2027, 3, 2, 23, 30, tzinfo=timezone(timedelta(hours=-8)))
    assert judge([message.model_copy(update={"at": late_evening})]).verdicts[0].raises[0].due == date(2027, 3, 3)


@pytest.mark.parametrize(
    ("text", "subject", "priority"),
    [
        ("Can you review the migration plan for billing?", "", 2),
        ("Can you sign the side letter?", "Halcyon", 1),
        ("Can you shortlist candidates?", "Hiring a nurse", 3),
        ("Can you close the window and finish the coffee?", "", None),
        ("Can you check my billing address?", "", None),
    ],
)
def test_an_item_is_linked_only_to_a_priority_that_it_is_about(text, subject, priority):
    stated = ["Close the Halcyon deal", "Finish the billing migration", "Hire two nurses"]
    assert last_raised(f"Ada Lin: {text}", subject=subject, priorities=stated).priority == priority


def as_context(message):
    return message.model_copy(update={"pending": False})


def test_an_answer_judged_earlier_closes_a_question_imported_late():
    question, answer = script("Ada Lin: Which room is it in?", "me: Room 12.").messages
    (closure,) = judge([question, as_context(answer)]).follow_ups
    assert (closure.action, closure.citation.ref) == ("close", answer.ref)


def test_a_reopened_item_is_not_closed_again_by_the_same_old_answer():
    question, answer, news = script("Ada Lin: Which room is it in?", "me: Room 12.", "Ada Lin: Lovely day.").messages
    anchor = Anchor(ref=question.ref, kind="ask")
    item = OpenItem(anchor=anchor, title="Answer Ada", quote=question.text, counterparty=person("Ada Lin"))
    assert judge([as_context(question), as_context(answer), news], open_items=[item]).follow_ups == []


def test_a_direct_message_between_two_others_asks_nothing_of_the_owner():
    messages = script("Ada Lin: can you send the rota?", venue="dm", manner="broadcast").messages
    assert judge(messages).verdicts[0].raises == []
