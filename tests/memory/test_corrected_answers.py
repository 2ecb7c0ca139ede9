"""What the owner corrects in memory changes what `ask` and `search` give."""

import pytest

from steward.memory import claims
from steward.memory.notes import saving
from steward.operations import memory as operations
from steward.operations.undo import undo
from steward.recall.answers.asking import ask
from steward.recall.searcher import Searcher
from steward.store.caller import OWNER
from tests.callers import agent
from tests.memory.office import BEN, CARA, WHARF, say


def latest(home):
    return f"c{claims.current(home, WHARF)[-1].id}"


@pytest.mark.parametrize("words", ["Noor Haddad", "Noor is managing Elm Wharf"])
def test_a_corrected_role_is_the_answer_and_no_earlier_holder_is(office, words):
    say(office, "Ben is managing Elm Wharf.", days_ago=40)
    say(office, "Cara is now managing Elm Wharf.", sender=CARA, days_ago=5)
    operations.correct_claim(office, latest(office), words)
    answer = ask(office, "Who is managing Elm Wharf?")
    assert "Noor" in answer.answer and "Ben is" not in answer.answer and not answer.abstained


@pytest.mark.parametrize(
    ("subject", "text", "question", "value"),
    [
        (
            "Elm Wharf roof survey 2 April",
            "The roof survey is scheduled for April 2nd.",
            "When is the roof survey?",
            "Apr",
        ),
        ("Elm Wharf budget: $48,000", "The fit-out budget is $48,000.", "What is the fit-out budget?", "48,000"),
    ],
)
def test_a_dropped_value_is_not_answered_from_a_subject_line(office, subject, text, question, value):
    say(office, text, subject=subject, conversation="t", days_ago=3)
    say(office, "Noted, with thanks.", sender=CARA, subject=f"RE: {subject}", conversation="t")
    assert value in ask(office, question).answer
    operations.correct_claim(office, latest(office), None)
    assert value not in ask(office, question).answer


def test_a_reworded_exchange_changes_the_answer(office):
    message = say(office, "Use gate code 4471 at the yard.", subject="Yard access")
    operations.correct_line(office, BEN, f"m{message.id}", "“The gate code at the yard is 9902.”")
    answer = ask(office, "What is the gate code at the yard?").answer
    assert "9902" in answer and "4471" not in answer and "““" not in answer


def test_a_pages_note_is_found_until_it_is_removed(survey):
    operations.add_note(survey, WHARF, "The spare key is with the caretaker in flat 9.")
    assert "caretaker" in Searcher(survey).search("spare key")[0].snippet
    answer = ask(survey, "Where is the spare key?").answer
    assert "caretaker" in answer and "correcting" not in answer
    undo(survey)
    assert not any("caretaker" in hit.snippet for hit in Searcher(survey).search("spare key"))


def test_an_adopted_note_is_credited_to_the_agent_that_wrote_it(home):
    agent(home)("remember", name="port", text="The staging port is 8443.")
    saving.adopt(home, OWNER, name="port")
    answer = ask(home, "What is the staging port?")
    assert "8443" in answer.answer and "coder" in answer.citations[0].from_ and "Ada" not in answer.answer
    assert "coder" in Searcher(home).search("staging port")[0].from_
