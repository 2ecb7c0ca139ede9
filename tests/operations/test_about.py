"""Catching up on a person, a project, a thread or an item."""

import json

import pytest

from steward.base.errors import BadInput, NotFound
from steward.boundary import withheld
from steward.ledger import corrections
from steward.memory import claims
from steward.operations import memory
from steward.operations.about.composing import about
from steward.operations.registry import LocalLink
from steward.store.caller import OWNER
from tests.memory.conftest import office, survey  # noqa: F401
from tests.memory.office import BEN, CARA, STRANGER, WHARF, say
from tests.standins.model import model  # noqa: F401
from tests.world import ME, store


def told(summary):
    return {section.heading: " | ".join(line.text for line in section.lines) for section in summary.sections}


@pytest.fixture
def thread(home):
    said = [
        (BEN, "Hi Ada,\n\nThe landlord wants a ten year lease at a higher rent.\n\nThanks"),
        (ME, "We agreed to offer five years with a break clause."),
        (CARA, "Their agent visits the annex on 18 March. Can you bring the floor plans?"),
    ]
    return [
        store(home, text, sender=sender, subject="RE: " * place + "Annex lease", conversation="t", hours_ago=9 - place)
        for place, (sender, text) in enumerate(said)
    ]


@pytest.mark.parametrize("wanted", ["annex lease", "the lease thread", "ref"])
def test_a_thread_is_told_in_its_own_sentences_each_with_its_source(home, thread, wanted):
    summary = about(home, thread[1].ref if wanted == "ref" else wanted)
    assert [(each.heading, [(line.text, line.sources) for line in each.lines]) for each in summary.sections] == [
        (
            "Where it stands",
            [("“The landlord wants a ten year lease at a higher rent.”", (thread[0].ref,))],
        ),
        ("Decided", [("“We agreed to offer five years with a break clause.”", (thread[1].ref,))]),
        ("Open", [("“Can you bring the floor plans?”", (thread[2].ref,))]),
        ("Next", [("“Their agent visits the annex on 18 March.”", (thread[2].ref,))]),
    ]


def test_a_project_gives_what_stands_and_not_what_was_replaced_dropped_or_said_by_a_stranger(survey):  # noqa: F811
    say(survey, "The scaffolding on Elm Wharf is now entirely made of gold.", sender=STRANGER)
    memory.add_note(survey, WHARF, "Ask about the lift")
    assert "16 Apr 2027" in told(about(survey, "elm wharf"))["Next"] and "$48,000" in str(told(about(survey, WHARF)))
    memory.correct_claim(survey, f"c{claims.current(survey, WHARF)[-1].id}", None)
    summary = told(about(survey, "Elm Wharf"))
    assert summary["Your notes"].endswith("Ask about the lift")
    assert not any(words in str(summary) for words in ("2 April", "$48,000", "gold"))


def test_a_persons_sentences_name_their_threads_and_leave_out_plans_that_have_passed(office):  # noqa: F811
    store(office, "The landlord wants a ten year lease at a higher rent.", sender=CARA, subject="RE: Annex")
    store(office, "I will tour the northern depots on 2 March.", sender=CARA, subject="Travel", hours_ago=24 * 14)
    stands = told(about(office, CARA))["Where it stands"]
    assert "Annex: “The landlord wants a ten year lease at a higher rent.”" in stands
    assert "depots" not in stands


def test_an_example_or_the_end_of_a_period_is_not_what_comes_next(home):
    text = (
        "For example, a tenant could give notice on 20 March. The old rate holds through 31 March for every tenant. "
        "Nobody reads the year end accounts in any detail. The agent visits the annex on 18 March."
    )
    store(home, text, subject="Annex lease")
    assert told(about(home, "annex lease"))["Next"] == "“The agent visits the annex on 18 March.”"


def test_a_person_has_their_details_and_what_is_open_both_ways(office):  # noqa: F811
    say(office, "The crane arrives at the yard early next month.", rest="Ben Ito\nSite Engineer\nTel: 555-010-2000")
    corrections.add(office, "Send the plans", person=BEN)
    item = corrections.add(office, "Get the quote", kind="waiting", person=BEN)
    summary = told(about(office, "Ben"))
    assert summary["Who"] == "Role: Site Engineer | Phone: 555-010-2000"
    assert "You promised: Send the plans" in summary["Open"] and "You are waiting: Get the quote" in summary["Open"]
    assert about(office, item).sections[0].lines[0].sources == (f"item:{item}",)


def test_an_unknown_or_ambiguous_subject_says_what_to_do(home, thread):
    store(home, "Hello.", sender="ben.okoro@firm.example")
    with pytest.raises(BadInput, match=r"could be Ben Ito .* or Ben Okoro"):
        about(home, "Ben")
    with pytest.raises(NotFound, match="steward search"):
        about(home, "zeppelin")
    with pytest.raises(BadInput):
        about(home, "%")


def test_the_command_and_the_agents_operation_give_the_same_sections(home, thread, steward):
    printed = json.loads(steward("about", "annex", "lease", "--json").stdout)
    assert printed == LocalLink(home, OWNER).call("recall/about", {"subject": "annex lease"})
    assert all(line["sources"] for section in printed["sections"] for line in section["lines"])


def test_a_model_writes_cited_prose_and_never_sees_withheld_mail(home, thread, model):  # noqa: F811
    offer = store(home, "I will offer five years for the yard.", sender=BEN)
    true = {"part": "decided", "text": "Ben offers five years.", "quotes": [{"n": 1, "quote": "offer five years"}]}
    model.script = lambda prompt: {"lines": [true, true | {"quotes": [{"n": 1, "quote": "rent free"}]}]}
    withheld.withhold(home, withheld.parse_mark(CARA))
    summary = about(home, BEN)
    assert (summary.written_by, told(summary)) == ("model", {"Decided": "Ben offers five years."})
    assert summary.sections[0].lines[0].sources == (offer.ref,)
    assert "landlord" not in str(model.everything_sent) and "not shown 1" in summary.notices[0]


def test_with_the_model_away_the_sentences_are_given_and_it_says_so(home, thread, model):  # noqa: F811
    model.stop()
    summary = about(home, "annex lease")
    assert summary.written_by == "builtin" and "Decided" in told(summary) and "own sentences" in summary.notices[0]


@pytest.mark.parametrize("question", ["Summarise the annex lease thread", "Can you catch me up on the annex lease?"])
def test_asking_for_a_summary_leads_here(thread, steward, question):
    for answer in (steward("ask", question, "--json"), steward("ask", "-", "--json", stdin=question.encode())):
        assert set(json.loads(answer.stdout)["sources"]) == {each.ref for each in thread}
    assert "Decided:\n- “We agreed to offer five years with a break clause.” (You" in steward("ask", question).stdout
