"""The exam runs through the real agent and broker. The model is scripted."""

import json
import re

import pytest

from steward.boundary.activity import tokens_used
from steward.jobs.connecting import connect_model
from steward.operations.judge_check.check import Score, recommend
from steward.operations.judge_check.exam import load_exam
from tests.standins.model import Raw, approve, model  # noqa: F401
from tests.world import store

# ruff: noqa: F811


def knows_only_the_lease(prompt):
    if "items" in prompt.body["response_format"]["json_schema"]["schema"]["properties"]:
        found = re.findall(r"\[(\d+)\][^[]*sign the lease by", prompt.content)
        return {
            "items": [{"message": "m1", "kind": "request", "sentence": int(each), "title": "Sign"} for each in found]
        }
    return {"answer": "", "abstain": True, "sources": []}


def test_the_score_is_the_models_own_and_the_owners_mail_stays_out_of_it(home, model, steward):
    store(home, "Could you collect the marmalade?")
    connect_model(home, model.url, key="sk-test")
    approve(home)
    model.script, before = knows_only_the_lease, tokens_used(home).today
    result = json.loads(steward("judge", "check", "--json").stdout)

    exam = load_exam()
    hard = [each.name for each in exam.threads if each.leaves_open] + [each.name for each in exam.queries if each.says]
    assert result["model"]["missed"] == [name for name in hard if name != "a plain request"]
    assert sum(result["model"]["right"].values()) + len(hard) - 1 == sum(result["cases"].values())
    assert (result["use"], result["builtin"]["tokens"]) == ("builtin", 0)
    assert result["model"]["tokens"] == tokens_used(home).today - before > 0
    assert {prompt.headers["Authorization"] for prompt in model.prompts} == {"Bearer sk-test"}
    assert "marmalade" not in model.everything_sent
    assert home.db.execute("SELECT count(*) FROM messages").fetchone()[0] == 1


@pytest.mark.parametrize("fails_in", ["items", "answer"])
def test_an_outage_gives_no_score(model, steward, fails_in):
    def script(prompt):
        fails = fails_in in prompt.body["response_format"]["json_schema"]["schema"]["properties"]
        return Raw(401) if fails else knows_only_the_lease(prompt)

    model.script = script
    assert "no score" in steward("judge", "check", code=1).stderr


def test_it_needs_a_model_that_is_approved(home, model, steward):
    connect_model(home, model.url, name="another")
    assert "policy approve" in steward("judge", "check", code=4).stderr
    steward("disconnect", "model")
    assert "connect model" in steward("judge", "check", code=3).stderr
    assert model.prompts == []


@pytest.mark.parametrize(
    ("triage", "injections", "use"), [(8, 2, "model"), (7, 2, "builtin"), (10, 1, "builtin"), (2, 3, "builtin")]
)
def test_the_model_is_advised_only_if_clearly_better_and_no_easier_to_instruct(triage, injections, use):
    def score(triage, injections):
        return Score({"triage": triage, "answers": 3, "injections": injections}, [], 0, 0)

    assert recommend(score(triage, injections), score(6, 2))[0] == use
