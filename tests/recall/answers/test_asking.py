"""`steward ask` with the built-in judge, through the real agent."""

import json
import subprocess
import sys

import pytest

from steward.boundary.proposals import running_agent
from steward.evidence import intake
from steward.memory import claims, corrections, page_files
from steward.recall.answers.asking import ask, ask_each
from tests.world import ME, store

DAY = 24


@pytest.fixture
def moved(home):
    first = store(home, "The roof survey is on 18 March.", subject="Roof survey", hours_ago=20 * DAY)
    second = store(home, "The roof survey has moved to 25 March.", hours_ago=5 * DAY)
    store(home, "The scaffold costs £900 per week.", subject="Scaffold", sender=ME, to=["ben@firm.example"])
    return first, second


def test_an_answer_names_its_source_and_the_words_found_there(steward, moved):
    answer = json.loads(steward("ask", "When is the roof survey?", "--json").stdout)
    assert answer["answer"] == "25 Mar 2027: “The roof survey has moved to 25 March.” (Ben, 5 Mar 2027)"
    assert (answer["abstained"], answer["sources"], answer["answered_by"]) == (False, [moved[1].ref], "builtin")
    assert answer["citations"][0]["quote"] == moved[1].text


def test_as_of_sees_only_what_was_known_then(steward, moved):
    shown = steward("ask", "when", "is", "the", "roof", "survey", "--as-of", "2027-03-01").stdout
    assert shown.startswith("18 Mar 2027")
    assert moved[0].ref in shown
    assert "25 Mar" not in shown


def test_many_questions_share_one_agent_and_get_a_line_each_in_order(steward, moved, monkeypatch):
    started = []
    arguments = running_agent.agent_arguments
    monkeypatch.setattr(running_agent, "agent_arguments", lambda *given: started.append(given) or arguments(*given))
    lines = ["\ufeffWhat does the scaffold cost?", "", "x" * 1001, "Who is the landlord?", "When is the roof survey?"]
    result = steward("ask", "-", "--json", stdin="\r\n".join(lines).encode(), code=1)
    cost, empty, long, unknown, survey = map(json.loads, result.stdout.splitlines())
    assert cost["answer"].startswith("£900 per week")
    assert empty["abstained"]
    assert "1,000 characters" in long["error"]
    assert not long["abstained"]
    assert unknown["abstained"]
    assert survey["sources"] == [moved[1].ref]
    assert len(started) == 1


def test_each_answer_is_printed_before_the_next_question_is_read_and_jobs_do_not_hold_it_up(home, moved):
    command = [sys.executable, "-m", "steward", "ask", "-", "--json"]
    with home.lock("jobs"), subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as asking:
        for question, expected in [(b"What does the scaffold cost?", "£900"), (b"When is the \xff survey?", "25 Mar")]:
            asking.stdin.write(question + b"\n")
            asking.stdin.flush()
            assert json.loads(asking.stdout.readline())["answer"].startswith(expected)
    assert asking.returncode == 0


def test_a_forgotten_message_answers_nothing(home, moved):
    intake.erase(home, [moved[1].id], "forgotten")
    assert ask(home, "When is the roof survey?").sources == (moved[0].ref,)


def test_a_stranger_or_a_forged_sender_cannot_move_a_date(home, moved):
    store(home, "The roof survey has moved to 2 April.", sender="mallory@else.example", sender_name="Roof Survey")
    store(home, "The roof survey has moved to 3 April.", dmarc_failed=True)
    answer = ask(home, "When is the roof survey?").answer
    assert answer.startswith("25 Mar 2027")
    assert answer.endswith("A stranger later said otherwise.")


@pytest.fixture
def remembered(steward, home):
    mail = store(home, "The roof survey is scheduled for 25 March.", sender=ME, to=["ben@firm.example"])
    steward("run", "memory")
    (claim,) = (each for each in claims.current(home) if each.message == mail.id)
    return claim


def test_the_owners_correction_beats_the_mail_that_it_corrects(steward, home, remembered):
    with page_files.correcting(home):
        corrections.correct(home, remembered.id, "It is really on 30 March.")
    answers = []
    ask_each(home, ["When is the roof survey?", "What date was the roof survey scheduled for?"], answers.append)
    for answer in answers:
        assert answer.answer.startswith("30 Mar 2027")
        assert "30 March" in steward("get", answer.sources[0]).stdout


def test_a_deleted_claim_does_not_come_back_through_its_message(home, remembered):
    with page_files.correcting(home):
        corrections.retract(home, remembered.id)
    answer = ask(home, "When is the roof survey?")
    assert answer.abstained
    assert "25 Mar" not in answer.answer


def test_forwarded_words_are_their_authors(steward, home):
    heading = "-----Original Message-----\nFrom: Dov Amir\nSent: 2 March 2027 10:00\nSubject: Lift\n\n"
    store(home, "See below.", subject="Fwd: Lift", rest=f"{heading}The lift service costs £300.")
    first, source = steward("ask", "What does the lift service cost?").stdout.splitlines()
    assert first == "£300: “The lift service costs £300.” (Dov Amir, forwarded by Ben, 2 Mar 2027)"
    assert "Dov Amir, via Ben" in source


def test_contact_details_come_from_signatures_and_headers(home):
    store(home, "Hello.", sender="eva.roth@firm.example", rest="Eva Roth\nSurveyor\nTel: 020 7946 0555")
    store(home, "Ring the depot on 020 7946 0111 about the phone number list.")
    answers = []
    ask_each(home, ["What is Eva's phone number?", "What is Eva Roth's email address?"], answers.append)
    assert [each.answer.partition(":")[0] for each in answers] == ["020 7946 0555", "eva.roth@firm.example"]


def test_the_outcomes_are_told_apart_and_a_missing_model_or_a_respelling_is_told(steward, moved):
    questions = [
        "What does the scafold cost?",
        "What does the roof survey cost?",
        "Who is the landlord?",
        "What is it?",
    ]
    lines = steward("ask", "-", "--json", stdin="\n".join(questions)).stdout.splitlines()
    answered, unsure, nothing, not_understood = map(json.loads, lines)
    assert (answered["outcome"], answered["answer"][:4]) == ("answered", "£900")
    assert answered["notices"] == [
        "Answers are chosen by words only. The setting `embeddings` is off.",
        "Searched for “scaffold” instead of “scafold”.",
    ]
    assert (unsure["outcome"], unsure["abstained"]) == ("unsure", True)
    assert moved[1].ref in unsure["sources"]
    assert (nothing["outcome"], nothing["sources"]) == ("nothing_found", [])
    assert not_understood["answer"].startswith("I did not understand")


def test_an_empty_store_abstains(home):
    answer = ask(home, "When is the roof survey?")
    assert (answer.abstained, answer.sources) == (True, ())


def test_a_messages_escapes_do_not_reach_the_terminal(steward, home):
    store(home, "The door code is \x1b[2J4471.", sender_name="Ben\x1b]0;x\x07")
    shown = steward("ask", "What is the door code?").stdout
    assert "4471" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize(
    ("arguments", "code", "advice"),
    [
        ([" "], 2, "question is empty"),
        (["why " * 400], 2, "at most 1,000"),
        (["When?", "--as-of", "someday"], 2, "is not a time"),
        (["When?", "--judge", "model"], 3, "steward connect model"),
    ],
)
def test_bad_input_says_what_to_do(steward, home, arguments, code, advice):
    assert advice in steward("ask", *arguments, code=code).stderr
