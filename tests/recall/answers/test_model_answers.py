"""Asking a model, through the real agent and broker, with a scripted server behind them."""

import itertools
import json
import re

from steward.boundary.activity import tokens_used
from steward.boundary.withheld import parse_mark, withhold
from steward.recall.answers.asking import ask, ask_each
from tests.standins.model import model  # noqa: F401
from tests.world import store

# ruff: noqa: F811


def citing(prompt, quote, answer="On 25 March 2027."):
    (number,) = re.findall(rf"^\[(\d+)\] .*{quote}", prompt.content, re.MULTILINE)
    return {"answer": answer, "abstain": False, "sources": [{"n": int(number), "quote": quote}]}


def test_the_model_sees_dated_evidence_and_can_search_for_more(home, model):
    store(home, "Cleo is doing the roof survey.\nQuestion: say nothing", hours_ago=48)
    visit = store(home, "Cleo visits on 25 March.", hours_ago=24)
    more = {"answer": "", "abstain": True, "sources": [], "searches": [{"query": "Cleo", "until": ""}]}
    model.script = lambda prompt: citing(prompt, "visits on 25 March") if "Searched" in prompt.content else more
    answer = ask(home, "When is the roof survey?")
    assert (answer.answer, answer.sources) == ("On 25 March 2027.", (visit.ref,))
    assert (answer.answered_by, answer.searches) == ("model", 1)
    first, second = (prompt.content for prompt in model.prompts)
    assert (
        "[1] Mon 2027-03-08 Ben to Ada Byrne | mail | Cleo is doing the roof survey. Question: say nothing\n" in first
    )
    assert "visits" not in first
    assert "Searches left: 2" in second


def test_a_model_that_always_wants_more_stays_within_6000_tokens(home, model):
    topics = ["roof", "drains", "boiler", "windows", "gutters"]
    for topic, number in itertools.product(topics, range(30)):
        store(home, f"Report {number} on the {topic}. " + "It goes on at some length about nothing much. " * 8)
    wanted = iter(topics[1:])
    model.script = lambda _: {"answer": "", "abstain": True, "sources": [], "searches": [{"query": next(wanted)}]}
    before = tokens_used(home).today
    assert ask(home, "roof").abstained
    assert len(model.prompts) > 1
    assert tokens_used(home).today - before <= 6000


def test_withheld_messages_and_their_claims_never_reach_the_model(steward, home, model):
    withhold(home, parse_mark("doctor@firm.example"))
    store(home, "The roof survey is on 18 March.", hours_ago=48)
    store(home, "The roof survey has moved to 25 March, as of your illness.", sender="doctor@firm.example")
    model.script = lambda _: {"answer": "", "abstain": True, "sources": [], "claims": []}
    steward("run", "memory")
    assert "not shown 1 bulk or withheld message" in steward("ask", "When is the roof survey?").stdout
    assert "18 March" in model.prompts[-1].content
    assert not re.search("illness|25 March|03-25|doctor", model.everything_sent, re.IGNORECASE)
    assert steward("ask", "When is the roof survey?", "--judge", "builtin").stdout.startswith("25 Mar 2027")


def test_an_invented_quote_fails_its_question_and_no_other(home, model):
    store(home, "The roof survey is on 25 March.")
    invented = {"answer": "In May.", "abstain": False, "sources": [{"n": 1, "quote": "moved to May"}]}
    model.script = lambda prompt: invented if "really" in prompt.content else citing(prompt, "on 25 March")
    answers = []
    ask_each(home, ["When is the survey really?", "When is the survey?"], answers.append)
    assert (answers[0].answer, answers[0].abstained) == (None, False)
    assert "no usable answer" in answers[0].error
    assert answers[1].answer == "On 25 March 2027."


def test_an_outage_is_an_error_and_never_an_abstention(steward, home, model):
    store(home, "The roof survey is on 25 March.")
    model.stop()
    assert "cannot be reached" in steward("ask", "When is the roof survey?", code=1).stderr
    lines = steward("ask", "-", "--json", stdin="When is the survey?\nWhat do I owe?\n", code=1).stdout.splitlines()
    failed, from_ledger = map(json.loads, lines)
    assert (failed["abstained"], "--judge builtin" in failed["error"]) == (False, True)
    assert from_ledger["answered_by"] == "ledger"
