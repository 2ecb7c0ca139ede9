"""What the broker's listeners let through, as an agent sees them."""

import gzip
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from steward.base.errors import Untrusted
from steward.boundary import activity, policy
from steward.boundary.broker import running_broker
from steward.boundary.policy import broker_endpoint
from steward.boundary.runtime.selection import choose_runtime
from steward.store import audit
from tests.standins.model import Raw, ScriptedModel, approve, completion, edit_policy, use_model

QUESTION = {"instructions": "Judge.", "content": "The zebra budget.", "output_schema": {"type": "object"}}


def ask(client, **changes):
    return client.post("/v1/inference", json=QUESTION | changes)


def client_for(endpoint):
    return httpx.Client(transport=httpx.HTTPTransport(uds=str(endpoint.path), verify=False), base_url="http://broker")


def test_the_broker_builds_the_request_and_adds_the_key(home, model, judge):
    use_model(home, model, key="sk-marmalade")
    schema = {"type": "object", "$id": model.origin, "description": "x", "properties": {"a": {"type": "string"}}}
    judge.post("/v1/inference", json=QUESTION | {"output_schema": schema}, headers={"X-Smuggled": "1"})
    (prompt,) = model.prompts
    assert set(prompt.body) == {"model", "messages", "max_tokens", "temperature", "response_format", "store"}
    assert prompt.body["store"] is False
    assert prompt.body["model"] == "scripted"
    assert set(prompt.body["response_format"]["json_schema"]["schema"]) == {"type", "properties"}
    assert prompt.headers["Authorization"] == "Bearer sk-marmalade" and "X-Smuggled" not in prompt.headers
    log = (home.path / "broker/decisions.jsonl").read_text()
    assert len(log.splitlines()) == 1 and "zebra" not in log and "marmalade" not in log


def test_each_refusal_is_one_log_line_and_reaches_the_audit_trail(home, model):
    with broker_endpoint(home, "model", choose_runtime(home)) as endpoint, client_for(endpoint) as judge:
        answers = [
            ask(judge, model="larger"),
            ask(judge, tools=[]),
            ask(judge, content=[{"type": "image_url", "image_url": model.origin}]),
            ask(judge, output_schema={"$ref": f"{model.origin}/schema"}),
            ask(judge, content="x" * 300_000),
            judge.post("/v1/inference", content=iter([b"{}"])),
            judge.post("/v1/read", json={}),
            judge.post("/approval", json={}),
            judge.get("/v1/inference"),
        ]
    reasons = [*["malformed_request"] * 3, "bad_schema", *["request_too_large"] * 2, *["route_not_allowed"] * 3]
    assert [answer.json()["reason"] for answer in answers] == reasons
    assert [line.reason for line in activity.recent_requests(home, denied_only=True)] == reasons[::-1]
    audited = {event.details["reason"]: event.details["count"] for event in audit.events(home, action="egress_refused")}
    assert audited == {reason: reasons.count(reason) for reason in reasons}
    assert not model.prompts


def test_the_collector_cannot_reach_the_model(home, model):
    with broker_endpoint(home, "collector", choose_runtime(home)) as endpoint, client_for(endpoint) as collector:
        assert ask(collector).json()["reason"] == "route_not_allowed"
    assert not model.prompts


def test_a_loopback_listener_demands_its_token(home, model):
    runtime = SimpleNamespace(name="none", image_digest=None, transport="tcp")
    with broker_endpoint(home, "model", runtime) as endpoint:
        for token, status in (("", 401), ("Bearer wrong", 401), (f"Bearer {endpoint.token}", 200)):
            url, headers = f"http://127.0.0.1:{endpoint.port}", {"Authorization": token}
            with httpx.Client(base_url=url, headers=headers, trust_env=False, verify=False) as client:
                assert ask(client).status_code == status
    assert len(model.prompts) == 1


def test_a_redirect_is_not_followed(model, judge):
    with ScriptedModel() as elsewhere:
        model.script = lambda _: Raw(307, headers={"Location": f"{elsewhere.url}/chat/completions"})
        assert ask(judge).json()["reason"] == "redirect"
        assert elsewhere.requests == 0


def test_an_answer_is_bounded_after_it_is_unpacked(model, judge):
    small = b'{"choices": [{"message": {"content": "hello"}}]}'
    model.script = lambda _: Raw(200, gzip.compress(small), {"Content-Encoding": "gzip"})
    assert ask(judge).json()["text"] == "hello"
    model.script = lambda _: Raw(200, gzip.compress(b" " * 5_000_000), {"Content-Encoding": "gzip"})
    assert ask(judge).json()["reason"] == "response_too_large"


def test_tokens_are_counted_against_the_daily_cap(home, model, judge):
    edit_policy(home, ("daily_tokens = 5_000_000", "daily_tokens = 10_000"))
    approve(home)
    before = activity.tokens_used(home).today
    model.script = lambda _: completion("{}", usage={"prompt_tokens": 3000, "completion_tokens": 500})
    assert [ask(judge).json().get("reason") for _ in range(3)] == [None, None, "daily_cap"]
    assert activity.tokens_used(home).today == before + 7000 and len(model.prompts) == 2


def test_a_large_schema_counts_against_the_cap_before_it_is_sent(home, model, judge):
    edit_policy(home, ("daily_tokens = 5_000_000", "daily_tokens = 10_000"))
    approve(home)
    question = {"instructions": "", "content": "", "output_schema": {"enum": ["word " * 10_000]}}
    assert judge.post("/v1/inference", json=question).json()["reason"] == "daily_cap"
    assert not model.prompts


def test_a_server_that_reports_no_usage_is_still_counted(home, model, judge):
    model.script = lambda _: completion("word " * 300)
    ask(judge)
    assert activity.recent_requests(home)[0].tokens >= 300


def test_rate_and_concurrency_are_limited(home, model, judge):
    edit_policy(home, ("minute = 1200", "minute = 4"), ("concurrent_requests = 4", "concurrent_requests = 1"))
    approve(home)
    alone, overlaps = threading.Lock(), []

    def slowly(_):
        overlaps.append(alone.locked())
        with alone:
            threading.Event().wait(0.1)
        return {}

    model.script = slowly
    with ThreadPoolExecutor(5) as pool:
        answers = sorted(pool.map(lambda _: ask(judge), range(5)), key=lambda answer: answer.status_code)
    assert [answer.status_code for answer in answers] == [200, 200, 200, 200, 429]
    assert 0 < int(answers[-1].headers["Retry-After"]) <= 61
    assert overlaps == [False] * 4


def test_drift_stops_a_listener_that_is_already_open(home, model):
    with (
        pytest.raises(Untrusted, match=r"\+ policy.judge.inference.max_output_tokens: 9000"),
        broker_endpoint(home, "model", choose_runtime(home)) as endpoint,
        client_for(endpoint) as judge,
    ):
        ask(judge)
        edit_policy(home, ("max_output_tokens = 4096", "max_output_tokens = 9000"))
        ask(judge)
    assert len(model.prompts) == 1


def test_a_key_goes_only_to_the_address_it_was_given_for(home, model, judge):
    use_model(home, model, key="sk-marmalade")
    with ScriptedModel() as elsewhere:
        record = home.path / "broker/model.json"
        record.write_text(record.read_text().replace(model.url, elsewhere.url))
        approve(home)
        assert ask(judge).json()["reason"] == "key_not_for_endpoint"
        assert elsewhere.requests == 0


def test_the_broker_sees_no_token_in_the_environment_and_is_restarted_if_killed(home, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-marmalade")
    with running_broker(home) as broker:
        policy.review(home)
        first = broker.pid
        environment = Path(f"/proc/{first}/environ").read_bytes()
        assert b"XDG_CONFIG_HOME" in environment and b"marmalade" not in environment
        os.kill(first, signal.SIGKILL)
        os.waitid(os.P_PID, first, os.WEXITED | os.WNOWAIT)
        assert not policy.review(home).approved
        assert broker.pid != first


def test_the_broker_ends_when_the_core_is_killed(home):
    source = (
        "from steward.store.home import Home; from steward.boundary.broker import running_broker\n"
        "with running_broker(Home.open()) as broker: print(broker.pid, flush=True); input()"
    )
    with subprocess.Popen([sys.executable, "-c", source], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as core:
        pid = int(core.stdout.readline())
        core.kill()
    stat = Path(f"/proc/{pid}/stat")
    for _ in range(600):
        try:
            if stat.read_text().rpartition(") ")[2].startswith("Z"):
                return
        except OSError:
            return
        threading.Event().wait(0.1)
    pytest.fail("The broker outlived the core.")
