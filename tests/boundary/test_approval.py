import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from steward.base.errors import Untrusted
from steward.boundary import policy
from steward.boundary.broker import running_broker
from steward.boundary.policy import broker_endpoint
from steward.jobs.connecting import connect_model
from steward.store import audit, keys
from tests.standins.model import ScriptedModel, approve, edit_policy
from tests.world import store


def test_no_message_leaves_before_approval_or_without_a_sandbox(home, steward):
    store(home, "Could you sign the lease?")
    with ScriptedModel(lambda _: {"items": []}) as server, running_broker(home):
        assert "policy approve" in steward("connect", "model", server.url).output
        assert "policy approve" in steward("run", "triage", code=4).output
        steward("policy", "approve")
        assert "need a container" in steward("run", "triage", code=4).output
        assert not server.prompts
        edit_policy(home)
        assert "+ policy.allow_unsandboxed: true" in steward("policy", "approve", "--yes").output
        steward("run", "triage")
        assert len(server.prompts) == 1
    refusals = [event.details["reason"] for event in audit.events(home, action="broker_refused")]
    assert refusals == ["unsandboxed", "not_approved"]


def declined_at_a_terminal(*arguments):
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"n\n")
    run = subprocess.run([sys.executable, "-m", "steward", *arguments], stdin=terminal, capture_output=True)
    os.close(keyboard)
    os.close(terminal)
    return run


def test_at_a_terminal_approval_asks_first(home):
    run = declined_at_a_terminal("policy", "approve")
    assert run.returncode == 3 and b"The collector can reach" in run.stdout
    assert not audit.events(home, action="policy_approved")


def test_at_a_terminal_disconnecting_asks_first(home, model, steward):
    assert declined_at_a_terminal("disconnect", "model").returncode == 3
    assert "Disconnected" in steward("disconnect", "model", "--yes").output


def test_the_review_names_endpoint_credential_and_reads_but_no_secret(home, model, steward):
    steward("connect", "model", model.url, "--key-stdin", stdin="sk-marmalade\r\n")
    steward("policy", "withhold", "@law.example")
    text, data = steward("policy", "review").output, steward("policy", "review", "--json").output
    for expected in (model.url, "an API key", "@law.example", "GET /api/conversations.history", "Sandbox: NONE"):
        assert expected in text
    assert json.loads(data)["changes"] == ["- model.has_key: false", "+ model.has_key: true"]
    assert "marmalade" not in text + data


def test_a_wider_policy_or_another_endpoint_stops_egress_with_a_diff(home, model, steward):
    store(home, "Could you sign the lease?")
    edit_policy(home, ("/v1.0/me/messages/*", "/v1.0/me/contacts"))
    output = steward("run", "triage", code=4).output
    assert "- policy.collector.graph.allow: GET /v1.0/me/messages/*" in output
    assert "+ policy.collector.graph.allow: GET /v1.0/me/contacts" in output
    approve(home)
    with ScriptedModel() as other:
        connect_model(home, other.url)
        assert f"+ model.url: {other.url}" in steward("run", "triage", code=4).output
        assert not other.prompts and not model.prompts


def test_another_runtime_stops_egress(home, model):
    other = SimpleNamespace(name="openshell", image_digest=None, transport="tcp")
    with pytest.raises(Untrusted, match=r"\+ runtime: openshell"), broker_endpoint(home, "model", other):
        pass


def test_another_image_stops_egress(home, model):
    rebuilt = SimpleNamespace(name="podman", image_digest="sha256:0abc", transport="unix")
    with pytest.raises(Untrusted, match=r"\+ image: sha256:0abc"), broker_endpoint(home, "model", rebuilt):
        pytest.fail("The listener opened.")


def test_only_what_was_reviewed_is_approved(home, model, steward):
    seen = json.loads(steward("policy", "review", "--json").output)["fingerprint"]
    edit_policy(home, ("daily_tokens = 5", "daily_tokens = 9"))
    assert "changed since" in steward("policy", "approve", "--fingerprint", seen, code=4).output
    assert not policy.review(home).approved


def test_an_edited_approval_counts_as_none(home, model):
    sealed = home.path / "broker/vault/approval"
    sealed.write_bytes(sealed.read_bytes()[:-1])
    assert policy.review(home).approved_at is None


def test_a_write_rule_cannot_be_approved(home, model, steward):
    steward("policy", "edit")
    edit_policy(home, ("/api/users.info", "/api/chat.postMessage"))
    assert "could write" in steward("policy", "approve", "--yes", code=4).output


def test_disconnecting_deletes_the_key_and_only_its_own_approval(home, model, steward):
    connect_model(home, model.url, key="sk-marmalade")
    approve(home)
    assert "revoke" in steward("disconnect", "model").output
    assert policy.review(home).approved and not (home.path / "broker/vault/model").exists()
    steward("disconnect", "model", code=2)
    connect_model(home, model.url, key="sk-marmalade")
    assert not policy.review(home).approved


def test_the_check_passes_only_while_all_is_as_approved(home, model, steward):
    steward("policy", "review", "--check")
    edit_policy(home, ("daily_tokens = 5", "daily_tokens = 9"))
    steward("policy", "review")
    assert "+ policy.judge.inference.daily_tokens" in steward("policy", "review", "--check", code=4).output
    (home.path / "broker/vault/approval").unlink()
    assert "Not approved" in steward("policy", "review", "--check", code=4).output


def test_the_review_lists_working_keys_and_what_they_reach(home, model, steward):
    keys.create(home, ["read"], name="scripts")
    keys.create(home, ["read", "export"], name="visitor", owner="guest")
    keys.revoke(home, keys.create(home, ["export"], name="retired")[0].id)
    shown = steward("policy", "review", "--check").output
    assert "scripts: reads all your mail" in shown and "visitor: reads only the notes and board of guest" in shown
    assert "retired" not in shown and "copy of everything" not in shown
    assert [key["id"] for key in json.loads(steward("policy", "review", "--json").stdout)["keys"]] == [1, 2]


def test_the_broker_puts_no_warning_on_the_owners_terminal(home):
    review = subprocess.run([sys.executable, "-m", "steward", "policy", "review"], capture_output=True, text=True)
    assert (review.returncode, review.stderr) == (0, "")
