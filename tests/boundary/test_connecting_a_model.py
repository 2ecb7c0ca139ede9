import json

import pytest

from steward.boundary.activity import connected_model
from steward.jobs.connecting import connect_model
from steward_agent.inference import complete
from steward_broker.inference.chat import request_body
from steward_protocol.base import Closed
from steward_protocol.control import ModelEndpoint
from steward_protocol.inference import Question
from tests.standins.model import Raw, ScriptedModel, approve, completion, edit_policy

READY = {"ready": True, "enforced": True}


def format_of(prompt):
    return prompt.body.get("response_format", {})


def test_the_strictest_dialect_that_works_is_found(home, model):
    servers = {
        "json_schema": lambda prompt: READY,
        "json_object_with_schema": lambda prompt: READY if "schema" in format_of(prompt) else Raw(500),
        "json_object": lambda prompt: READY if "of this schema" in prompt.instructions else "Ready when you are.",
        "plain": lambda prompt: Raw(400) if format_of(prompt) else '```json\n{"ready": true}\n```',
    }
    for dialect, model.greet in servers.items():
        assert connect_model(home, model.url).dialect == dialect


def test_a_server_that_wants_other_parameters_gets_them(home, model):
    complaint = Raw(400, {"error": {"message": "Unsupported parameter. Use 'max_completion_tokens' instead."}})
    model.greet = lambda prompt: complaint if {"max_tokens", "temperature"} & set(prompt.body) else READY
    assert connect_model(home, model.url).reasoning_parameters


def test_the_name_and_window_come_from_the_server_and_any_spelling_of_its_address_works(model, steward):
    model.models = [{"id": "small", "max_model_len": 2048}]
    for url in (model.origin, f" {model.url}/ ", f"{model.url}/chat/completions"):
        found = json.loads(steward("connect", "model", url, "--json").output)
        assert (found["url"], found["name"], found["context_tokens"]) == (model.url, "small", 2048)
    model.models = [{"id": "small"}, {"id": "large"}]
    assert "large, small" in steward("connect", "model", model.url, code=2).output


def test_a_window_that_the_instructions_would_fill_is_pointed_out(model, steward):
    model.models = [{"id": "small", "max_model_len": 512}]
    assert "512 tokens is too small" in steward("connect", "model", model.url).output


def test_a_failed_test_says_what_to_do_and_changes_nothing(home, model, steward):
    with ScriptedModel() as other:
        for answer, advice in [
            (Raw(401, {"error": "Incorrect key sk-marmalade"}), "valid key"),
            (Raw(404), "Check --model"),
            (Raw(200, b"<html>"), "not a chat completion"),
            ("Once upon a time", "not in JSON"),
        ]:
            other.greet = lambda _, answer=answer: answer
            output = steward("connect", "model", other.url, "--key-stdin", stdin="sk-marmalade", code=1).output
            assert advice in output and "marmalade" not in output
        for url in (other.url.removeprefix("http://"), other.url.replace("//", "//me:pw@"), f"{other.url}?key=1"):
            assert "cannot be used" in steward("connect", "model", url, code=2).output
        steward("connect", "model", other.url, "--key-stdin", stdin="two words", code=2)
    assert connected_model(home).url == model.url and not (home.path / "broker/vault/model").exists()


def test_the_policy_can_say_where_a_model_may_be(home, model, steward):
    edit_policy(home, ('origins = ["*"]', f'origins = ["{model.origin}"]'))
    with ScriptedModel() as other:
        assert model.origin in steward("connect", "model", other.url, code=4).output
        assert other.requests == 0


def test_a_server_that_ignores_the_schema_is_seen_through_though_its_model_obeys(model, steward):
    model.greet = lambda prompt: {"ready": True}
    output = steward("connect", "model", model.url).output
    assert "enforces no JSON schema" in output and "steward judge check" in output


def next_request(home, model):
    approve(home)
    complete("Say nothing.", "Nothing.", Closed)
    return model.prompts[-1].body


def test_store_false_is_sent_unless_the_server_rejects_it(home, model, judge):
    assert next_request(home, model)["store"] is False
    model.greet = lambda prompt: Raw(400) if "store" in prompt.body else READY
    assert connect_model(home, model.url).dialect == "json_schema"
    assert "store" not in next_request(home, model)


def test_openai_as_the_release_recorded_it_is_told_not_to_store():
    recorded = ModelEndpoint(url="https://api.openai.com/v1", name="any", has_key=True)
    question = Question(instructions="", content="", output_schema={})
    assert request_body(recorded, "plain", question, 1)["store"] is False


@pytest.mark.parametrize(
    ("honoured", "rejected", "expected"),
    [
        ({"reasoning_effort": "none"}, (), {"reasoning_effort": "none"}),
        (
            {"chat_template_kwargs": {"enable_thinking": False}},
            (),
            {"chat_template_kwargs": {"enable_thinking": False}},
        ),
        ({}, ("none",), {"reasoning_effort": "low"}),
        ({}, ("none", "low"), {}),
    ],
)
def test_thinking_gets_the_tightest_bound_that_works(home, model, judge, honoured, rejected, expected):
    def greet(prompt):
        if prompt.body.get("reasoning_effort") in rejected:
            return Raw(400)
        if any(prompt.body.get(name) == value for name, value in honoured.items()):
            return f"<think>\n\n</think>{json.dumps(READY)}"
        thought = completion(json.dumps(READY))
        thought.body["choices"][0]["message"]["reasoning"] = "Am I?"
        return thought

    def bounds():
        sent = next_request(home, model)
        return {name: sent[name] for name in ("reasoning_effort", "chat_template_kwargs") if name in sent}

    assert bounds() == {}
    model.greet = greet
    connect_model(home, model.url)
    assert bounds() == expected
