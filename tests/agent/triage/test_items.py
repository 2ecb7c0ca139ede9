"""What a raised item says: its counterparty, dates and priority."""

from datetime import date, datetime, timedelta, timezone

import pytest

from steward_protocol.triage import Anchor, OpenItem, StatedPriority
from tests.agent.triage.talk import judge, person, script


def last_raised(*lines, priorities=(), **place):
    stated = [StatedPriority(id=number, text=text) for number, text in enumerate(priorities, 1)]
    (raised,) = judge(script(*lines, **place).messages, priorities=stated).verdicts[-1].raises
    return raised


@pytest.mark.parametrize(
    ("text", "occasion"),
    [
        ("Can you join the budget review on Thursday?", date(2027, 3, 4)),
        ("Are you in today?", date(2027, 3, 2)),
        ("Are you free for lunch tomorrow?", date(2027, 3, 3)),
        ("Can you call me at 3?", date(2027, 3, 2)),
        ("Are you at your desk?", date(2027, 3, 2)),
        ("The open day is on 20 March. Please RSVP by Friday.", date(2027, 3, 20)),
        ("Please read the brief before the meeting on Friday.", date(2027, 3, 5)),
        ("The audit moves to Friday. Please tell me whether that works for you.", date(2027, 3, 5)),
        ("Please bring the samples to the workshop on Friday.", date(2027, 3, 5)),
        ("Please prepare two slides for our meeting tomorrow.", date(2027, 3, 3)),
        ("Please confirm your attendance at this year's retreat.", None),
        ("Please write the minutes for today's meeting.", None),
        ("Can you join the steering group?", None),
        ("Please send me the minutes by Thursday.", None),
        ("Please pay for Thursday's lunch.", None),
        ("Can you meet the deadline on Friday?", None),
        ("Please call the bank by Friday.", None),
    ],
)
def test_being_somewhere_has_an_occasion_and_work_that_is_merely_due_has_none(text, occasion):
    assert last_raised(f"Ada Lin: {text}", venue="dm").occasion == occasion


@pytest.mark.parametrize(
    ("text", "last_day"),
    [
        ("Could you print the seating plan?", date(2027, 3, 9)),
        ("Please give me a ring about the lease.", date(2027, 3, 9)),
        ("Please send me any changes to the rota.", date(2027, 3, 9)),
        ("Please send me your comments on the draft by Thursday.", date(2027, 3, 7)),
        ("Please let me know your availability.", date(2027, 3, 9)),
        ("Can we talk about the lease?", date(2027, 3, 9)),
        ("Let's discuss the lease.", date(2027, 3, 9)),
        ("Please print, sign and return the lease.", None),
        ("Please call me once you have read the lease.", None),
        ("Please send me your comments on the draft.", None),
        ("Can you make the new rates start on 1 April?", None),
    ],
)
def test_an_errand_or_a_call_for_comments_keeps_only_a_few_days(text, last_day):
    assert last_raised(f"Ada Lin: {text}").occasion == last_day


def test_printing_that_the_owner_hands_on_keeps_until_the_next_working_day():
    assert last_raised("me: Please print the seating plan.").occasion == date(2027, 3, 3)
    assert last_raised("me +72h: Please print the seating plan.").occasion == date(2027, 3, 8)


def test_what_a_circular_wants_by_a_day_ends_soon_after_it():
    line = "Ada Lin: Everyone must return the parking form by Thursday."
    assert (last_raised(line, manner="broadcast").occasion, last_raised(line).occasion) == (date(2027, 3, 7), None)


def test_what_is_struck_out_asks_nothing_and_sets_no_date():
    withdrawn = script("Ada Lin: [struck out: Please book the van. Can you pay too?] All sorted.")
    assert judge(withdrawn.messages).verdicts[0].raises == []
    moved = last_raised("Ada Lin: Please send the rota by [struck out: Thursday] Friday.")
    assert (moved.title, moved.due) == ("Send the rota for Ada", date(2027, 3, 5))


def test_of_two_promises_in_a_sentence_the_one_with_a_day_counts():
    promise = last_raised("me: Leave it with me, I'll ring the glazier on Friday.")
    assert (promise.title, promise.due) == ("Ring the glazier for Noor", date(2027, 3, 5))


def test_a_remark_in_brackets_sets_no_date():
    assert last_raised("me: I'll send you the price list (I have not updated it in two weeks).").due is None


def test_the_end_of_a_day_is_a_deadline():
    assert last_raised("Ada Lin: Please send the rota by the end of Thursday.").due == date(2027, 3, 4)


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


@pytest.mark.parametrize(
    ("text", "forwarded", "due"),
    [
        ("Could you handle this one?", "The permit must be renewed by 19 March.", date(2027, 3, 19)),
        ("Can you look after this request?", "Hello,\n\nWe need the signed form by Friday.", date(2027, 3, 5)),
        ("Can you deal with this by Thursday?", "Please renew the permit by 19 March.", date(2027, 3, 4)),
        ("Can you deal with this?", "Please renew the permit by tomorrow.", None),
        ("Can you deal with this?", "We met on 19 March.", None),
        ("Can you book the van?", "Please renew the permit by 19 March.", None),
    ],
)
def test_work_that_is_handed_on_is_due_when_its_forward_says(text, forwarded, due):
    (message,) = script(f"Ada Lin: {text}").messages
    (verdict,) = judge([message.model_copy(update={"forwarded": f"From: Ivo Marsh\n\n{forwarded}"})]).verdicts
    assert [each.due for each in verdict.raises] == [due]


@pytest.mark.parametrize(
    ("subject", "text", "occasion"),
    [
        ("Board meeting on 12 March", "Which room have we got?", date(2027, 3, 12)),
        ("Budget", "When: Friday, 12 March 2027 10:00¶¶Which room have we got?", date(2027, 3, 12)),
        ("Actions from Friday's meeting", "Which room have we got?", None),
        ("Today's meeting", "Which supplier did we pick?", None),
        ("Board meeting on 12 March", "Please send me the audit letter.", None),
    ],
)
def test_a_question_about_a_coming_meeting_ends_with_it(subject, text, occasion):
    assert last_raised(f"Ada Lin: {text}", subject=subject).occasion == occasion
