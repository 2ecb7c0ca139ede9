from datetime import timedelta

import pytest

from steward.evidence import identity_links
from steward.ledger.listing import list_items
from steward.recall.answers.asking import ask
from steward.recall.answers.obligations import answer_from_ledger
from tests.judging import raise_item
from tests.world import ME, NOW, store

BEN, CLEO = "ben.ortiz@firm.example", "cleo.marsh@firm.example"


def raise_three(steward, home):
    budget = store(home, "Can you send me the budget by tomorrow?", sender=BEN, hours_ago=72, conversation="budget")
    slides = store(home, "I'll send you the slides on Friday.", sender=ME, to=[CLEO])
    lease = store(home, "Cleo, could you sign the lease?", sender=ME, to=[CLEO])
    steward("run", "triage")
    return {"budget": budget, "slides": slides, "lease": lease}


def test_the_ledger_says_who_owes_what(steward, home):
    raised = raise_three(steward, home)
    for question, expected in {
        "What do I owe Ben?": {"budget"},
        f"what do i still owe {BEN}": {"budget"},
        "Do I owe Cleo Marsh anything?": {"slides"},
        "What did I promise Cleo?": {"slides"},
        "What does Cleo owe me?": {"lease"},
        "What am I waiting on from Cleo?": {"lease"},
        "What’s Ben waiting on me for?": {"budget"},
        "What is still open with Cleo?": {"slides", "lease"},
        "Who is waiting on me?": {"budget", "slides"},
        "What do I need to do about the slides?": {"slides"},
        "What's overdue?": {"budget"},
        "What is due this week?": {"budget", "slides"},
        "What is due on Friday?": {"slides"},
        "Is anything due by Friday?": {"budget", "slides"},
        "What's due between Thursday and Saturday?": {"slides"},
        "What deadlines do I have on 12 March?": {"slides"},
        "What is due next week?": set(),
        "What did I promise today?": {"slides"},
        "What did I promise last week?": set(),
        "What does Ben owe me?": set(),
    }.items():
        answer = ask(home, question)
        assert (answer.answered_by, answer.abstained) == ("ledger", False), question
        assert set(answer.sources) == {raised[name].ref for name in expected}, question
    assert ask(home, "What do I owe Ben?").answer.startswith("You owe Ben 1 thing: Send")


def test_what_is_done_is_no_longer_owed_but_was_then(steward, home):
    raised = raise_three(steward, home)
    store(
        home, "Here is the budget, attached.", sender=ME, to=[BEN], conversation="budget", parent=raised["budget"].ref
    )
    steward("run", "triage")
    assert ask(home, "What do I owe Ben?").answer == "Nothing like that is open with Ben."
    assert ask(home, "What do I owe?", as_of=NOW - timedelta(days=1)).sources == (raised["budget"].ref,)


def test_mail_that_is_not_yet_judged_is_no_empty_list(home):
    store(home, "Can you send me the budget?", sender=BEN)
    answer = ask(home, "What do I owe Ben?")
    assert (answer.abstained, answer.answer) == (True, "I cannot tell yet: `steward run` has yet to judge 1 message.")


def test_a_long_list_is_cut_and_says_so(steward, home):
    for number in range(12):
        store(home, f"Can you review chapter {number} of the handbook?", sender=BEN)
    steward("run", "triage")
    answer = ask(home, "What do I owe Ben?")
    assert len(answer.sources) == len(list_items(home)) == 12
    assert len(answer.answer) <= 300
    assert answer.answer.endswith("more in `steward list --all`.")


@pytest.mark.parametrize(
    "question", ["What do I owe on the mortgage?", "What is due to the supplier in rent?", "Who owns the budget?"]
)
def test_other_questions_go_to_a_judge(home, question):
    assert answer_from_ledger(home, question, None) is None


def test_a_request_that_is_doubted_old_or_set_aside_is_not_called_nothing(home):
    assert "there are no messages" in ask(home, "What do I owe?").answer
    store(home, "Can you send me the rota?", sender="cara@firm.example", hours_ago=24 * 45)
    assert "never judged" in ask(home, "What do I owe Cara?").answer
    raise_item(home, "Perhaps look at the budget.", sender=BEN, item={"maybe": True})
    assert "maybe pile holds 1 item: Perhaps look at the budget" in ask(home, "What do I owe Ben?").answer
    aside = store(home, "Can you sign the lease?", sender="dev@firm.example")
    home.db.execute("INSERT INTO progress (job, message, state) VALUES ('triage', ?, 'set_aside')", (aside.id,))
    answer = ask(home, "What do I owe Dev?")
    assert answer.abstained and "1 message could not be judged" in answer.answer


def test_a_request_under_a_linked_identity_is_owed_to_the_same_person(home):
    store(home, "Hello.", sender=BEN)
    raise_item(home, "Send the rota.", sender="U0BEN", sender_name="bito", venue="dm")
    identity_links.record(home, BEN, "U0BEN", same=True)
    assert "Send the rota" in ask(home, "What do I owe Ben?").answer
