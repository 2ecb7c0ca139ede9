"""Each refusal gives exit 4, an audit event and the remedy, and no message is read with the credential."""

import json

import pytest

from steward.jobs.sources import connecting
from steward.jobs.sources.freshness import source_states
from steward_broker.state import State
from tests.standins.entra import CLIENT, SOMEONE_ELSE, TENANT
from tests.standins.graph import error
from tests.standins.loopback import Reply

pytestmark = pytest.mark.provenance


def changing(**values):
    return lambda server: vars(server).update(values)


def consenting(scope):
    return lambda entra: entra.consented.append(scope)


def answering(**identity):
    return lambda slack: slack.identity.update(identity)


OUTLOOK = {
    "Mail.Send": (consenting("Mail.Send"), "extra_scope"),
    "Mail.ReadWrite": (consenting("https://graph.microsoft.com/Mail.ReadWrite"), "extra_scope"),
    "no Mail.Read": (changing(consented=["User.Read"]), "missing_scope"),
    "no scopes": (changing(spell=None), "no_scope_information"),
    "no id token": (changing(gives_id_token=False), "no_identity"),
    "client": (changing(client=SOMEONE_ELSE), "other_client"),
    "tenant": (changing(tenant=SOMEONE_ELSE), "other_tenant"),
    "user": (changing(user=SOMEONE_ELSE), "other_user"),
    "revoked": (changing(refresh_tokens=[]), "sign_in_needed"),
}
SLACK = {
    "chat:write": (lambda slack: slack.scopes.append("chat:write"), "extra_scope"),
    "no scopes": (changing(scope_header=None), "no_scope_information"),
    "workspace": (answering(team_id="T0OTHER"), "other_tenant"),
    "user": (answering(user_id="U0BEN"), "other_user"),
    "bot": (answering(bot_id="B0BOT"), "bot_token"),
    "revoked": (changing(token="xoxp-new"), "sign_in_needed"),
}


def assert_refused(services, steward, source, reason):
    result = steward("run", "collect", code=4)
    assert f"The {source.title()} credential was refused" in result.output
    assert "`steward " in result.output
    assert services.audited("credential_refused") == [{"source": source, "reason": reason}]
    assert "was refused" in next(each.problem for each in source_states(services.home) if each.name == source)


@pytest.mark.parametrize(("change", "reason"), OUTLOOK.values(), ids=OUTLOOK)
def test_an_outlook_token_unlike_its_pin_never_reaches_graph(services, graph, steward, change, reason):
    graph.calls.clear()
    change(services.entra)
    assert_refused(services, steward, "outlook", reason)
    assert graph.calls == []
    assert "Mail.Send" not in services.entra.asked("refresh_token")[-1].arguments["scope"]


@pytest.mark.parametrize(("change", "reason"), SLACK.values(), ids=SLACK)
def test_a_slack_token_unlike_its_pin_makes_no_read(services, slack, steward, change, reason):
    change(slack)
    assert_refused(services, steward, "slack", reason)
    assert {call.path for call in slack.calls} == {"/api/auth.test"}


def test_an_access_token_for_another_mailbox_is_refused_whatever_the_id_token_says(services, graph, steward):
    graph.calls.clear()
    graph.when("/me?", Reply({"id": SOMEONE_ELSE}))
    assert_refused(services, steward, "outlook", "other_user")
    assert not graph.asked("mailFolders")


@pytest.mark.parametrize("case", ["Mail.Send", "no scopes", "client", "tenant"])
def test_connecting_outlook_refuses_it_too_and_stores_nothing(services, steward, home, case):
    change, reason = OUTLOOK[case]
    change(services.entra)
    options = ["--client-id", CLIENT, "--tenant", TENANT, "--profile", services.profiles["outlook"]]
    assert "was refused" in steward("connect", "outlook", "--device-code", *options, code=4).output
    assert services.audited("broker_refused") == [{"reason": reason}]
    assert State(home.path).vault.get("outlook") is None
    assert source_states(home) == []


@pytest.mark.parametrize("case", ["chat:write", "no scopes", "bot"])
def test_connecting_slack_refuses_it_too_and_stores_nothing(services, steward, home, case):
    change, reason = SLACK[case]
    change(services.slack)
    steward(
        "connect", "slack", "--token-stdin", "--profile", services.profiles["slack"], stdin=services.slack.token, code=4
    )
    assert services.audited("broker_refused") == [{"reason": reason}]
    assert State(home.path).vault.get("slack") is None


def test_a_bot_token_is_refused_without_being_sent(services, steward):
    options = ["--token-stdin", "--profile", services.profiles["slack"]]
    assert "User OAuth Token" in steward("connect", "slack", *options, stdin="xoxb-1-bot", code=4).output
    assert services.slack.calls == []


def put_in_another_token(services, vault):
    entry = vault.get("slack")
    vault.put("slack", entry | {"secret": json.dumps({"token": "xoxp-someone-elses"})})


def put_back_an_earlier_entry(services, vault):
    earlier = vault.get("slack")
    services.connect_slack()
    vault.put("slack", earlier)


def put_back_an_earlier_entry_and_its_pin(services, vault):
    pin = services.home.path / "broker" / "pin-slack.json"
    earlier = pin.read_bytes()
    put_back_an_earlier_entry(services, vault)
    pin.write_bytes(earlier)


def copy_another_entrys_file(services, vault):
    folder = services.home.path / "broker" / "vault"
    (folder / "slack").write_bytes((folder / "approval").read_bytes())


@pytest.mark.parametrize(
    "swap",
    [put_in_another_token, put_back_an_earlier_entry, put_back_an_earlier_entry_and_its_pin, copy_another_entrys_file],
)
def test_a_swapped_vault_entry_is_never_used(services, slack, steward, home, swap):
    swap(services, State(home.path).vault)
    slack.calls.clear()
    assert_refused(services, steward, "slack", "swapped_secret")
    assert slack.calls == []


def test_an_edited_profile_is_refused_and_a_resaved_one_is_not(services, graph, steward):
    profile = services.profiles["outlook"]
    text = profile.read_text()
    profile.write_bytes(f"# Mine.\n{text}".replace("\n", "\r\n").encode("utf-16"))
    steward("verify")
    profile.write_text(text.replace('"email", ', ""))
    services.entra.calls.clear()
    assert_refused(services, steward, "outlook", "edited_profile")
    assert services.entra.calls == []


def test_a_scope_consented_in_mid_sync_is_caught_at_the_next_refresh(services, graph, steward):
    graph.largest_page = 1
    for text in ("second", "first"):
        graph.deliver(text)

    def expire_and_widen(call):
        services.entra.consented.append("Mail.Send")
        return error(401, "InvalidAuthenticationToken")

    graph.when("$skiptoken", expire_and_widen)
    assert_refused(services, steward, "outlook", "extra_scope")
    assert services.texts() == ["first"]
    assert list(services.entra.access_tokens)[-1] not in {call.token for call in graph.calls}

    services.entra.consented.remove("Mail.Send")
    services.collect()
    assert services.texts() == ["first", "second"]


def test_every_token_that_expires_is_verified_again(services, graph):
    services.entra.lifetime = 60  # Less than the margin, so each read needs a new one.
    services.collect()
    reads = graph.asked("mailFolders")
    assert len({call.token for call in reads}) == len(reads) > 1
    assert {call.token for call in reads} <= {call.token for call in graph.asked("/me?")}


def test_a_vault_entry_swapped_in_mid_sync_stops_that_source_alone(services, graph, slack, steward, home):
    graph.deliver("mail")
    slack.post("chat")
    slack.when("users.list", lambda call: put_in_another_token(services, State(home.path).vault))
    assert_refused(services, steward, "slack", "swapped_secret")
    assert services.texts() == ["mail"]
    assert {call.token for call in slack.calls} == {slack.token}


def test_a_pin_swapped_in_mid_sync_is_refused(services, slack, steward, home):
    pin = home.path / "broker" / "pin-slack.json"
    earlier = pin.read_bytes()
    services.connect_slack()
    slack.when("users.list", lambda call: pin.write_bytes(earlier) and None)
    assert_refused(services, steward, "slack", "swapped_secret")


@pytest.mark.parametrize("case", ["chat:write", "no scopes"])
def test_the_slack_response_that_shows_a_change_is_itself_dropped(services, slack, steward, case):
    change, reason = SLACK[case]
    slack.post("chat")
    slack.when("conversations.history", lambda call: change(slack))
    assert_refused(services, steward, "slack", reason)
    assert services.texts() == []


def test_a_token_in_the_environment_is_never_used(services, slack, steward, home, monkeypatch):
    for name in ("SLACK_USER_TOKEN", "SLACK_BOT_TOKEN", "SLACK_TOKEN", "STEWARD_SLACK_TOKEN"):
        monkeypatch.setenv(name, slack.token)
    State(home.path).vault.delete("slack")
    slack.calls.clear()
    finished = services.run_in_a_new_process("run", "collect")
    assert (finished.wait(), slack.calls) == (4, [])
    connecting.disconnect(home, "slack")
    steward("connect", "slack", "--token-stdin", "--profile", services.profiles["slack"], stdin="", code=2)
    assert slack.calls == []
