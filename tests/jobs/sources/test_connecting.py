import json
import threading
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest
import yaml

from steward.evidence.owner.identity import load_owner
from steward.jobs.sources.freshness import source_states
from steward_broker.providers.profiles import load_profile
from steward_broker.state import State
from tests.standins.entra import CLIENT, PERSONAL, SOMEONE_ELSE, TENANT, USER
from tests.standins.graph import error
from tests.standins.loopback import Reply
from tests.standins.slack import CLIENT_SECRET

pytestmark = pytest.mark.provenance


def connect_outlook(steward, services, *options, **checks):
    profile = services.profiles["outlook"]
    return steward("connect", "outlook", "--client-id", CLIENT, "--profile", profile, *options, **checks)


def connect_slack(steward, services, *options, **checks):
    return steward("connect", "slack", "--profile", services.profiles["slack"], *options, **checks)


def files_holding(home, secret):
    return [path for path in home.path.rglob("*") if path.is_file() and secret.encode() in path.read_bytes()]


def test_the_browser_sign_in_uses_pkce_and_pins_the_account(services, steward, home, monkeypatch):
    def sign_in(url):
        with httpx.Client(trust_env=False) as browser:
            page = browser.get(url).json()
            browser.post(page["action"].replace("localhost", "127.0.0.1"), data=page["form"])

    def open_browser(url):
        opened.append(parse_qs(urlsplit(url).query))
        threading.Thread(target=sign_in, args=(url,)).start()

    opened = []
    monkeypatch.setattr("webbrowser.open", open_browser)
    pin = json.loads(connect_outlook(steward, services, "--tenant", "Firm.Example", "--json").stdout)
    assert [pin["identity"][part] for part in ("client", "tenant", "user")] == [CLIENT, TENANT, USER]
    assert set(opened[0]["scope"][0].split()) == {"Mail.Read", "User.Read", "openid", "profile", "offline_access"}
    assert services.entra.asked("code_verifier")
    assert not files_holding(home, services.entra.refresh_tokens[-1])

    assert "policy approve" in steward("run", "collect", code=4).output
    assert "policy approve" in source_states(home)[0].problem
    assert [str(each) for each in services.graph.asked("/me/")] == ["GET /v1.0/me/mailFolders/inbox?$select=id"]


def test_each_refresh_uses_the_token_that_the_last_one_stored(services, steward):
    services.entra.spell = lambda scopes: "%20".join(f"{services.graph.url}/{each}".lower() for each in scopes)
    assert "WXYZ1234" in connect_outlook(steward, services, "--tenant", TENANT, "--device-code").output
    for _ in range(2):
        del services.entra.refresh_tokens[:-1]
        steward("verify")


def test_a_personal_account_is_pinned_to_the_id_that_graph_gives_it(services, steward):
    entra, graph = services.entra, services.graph
    entra.tenant, entra.user = PERSONAL, "00000000-0000-0000-1234-56789abcdef0"
    graph.when("/me?", Reply({"id": "123456789abcdef0"}), times=2)
    connect_outlook(steward, services, "--tenant", "consumers", "--device-code")
    steward("verify")
    assert entra.asked("refresh_token")[-1].path.startswith(f"/{PERSONAL}/")
    assert "its mailbox is" in steward("verify", code=4).output


def test_a_failed_sign_in_says_what_to_do(services, steward):
    denied = {"error": "invalid_grant", "error_description": "AADSTS65001: No consent.\r\nTrace ID: 1"}
    services.entra.when("/token", Reply(denied, 400))
    output = connect_outlook(steward, services, "--tenant", TENANT, "--device-code", code=4).output
    assert "(AADSTS65001: No consent). An administrator must grant consent" in output
    services.entra.when("openid-configuration", Reply({"error": "invalid_tenant"}, 400))
    assert "Check the tenant" in connect_outlook(steward, services, "--tenant", "typo.example", code=1).output
    assert "not a tenant" in connect_outlook(steward, services, "--tenant", "a/b", code=2).output


def test_a_sign_in_service_that_is_down_is_an_outage_and_not_a_refusal(services, graph, steward):
    for answer in (
        Reply({}, 503),
        Reply({"error": "temporarily_unavailable", "error_description": "AADSTS90055: Too many requests."}, 400),
        Reply({"error": "invalid_grant", "error_description": "AADSTS90033: Try again.", "error_codes": [90033]}, 400),
        Reply({}, 408),
        Reply(b"<html>Sign in to the hotel's network</html>"),
    ):
        services.entra.when("/token", answer)
        assert json.loads(steward("verify", "--json", code=1).stdout)["sources"][0]["state"] == "unchecked"
    assert services.audited("credential_refused") == []
    steward("verify")


def test_an_account_with_no_mailbox_is_not_connected(services, steward, home):
    services.graph.has_mailbox = False
    assert "no mailbox" in connect_outlook(steward, services, "--tenant", TENANT, "--device-code", code=3).output
    services.graph.when("/mailFolders", error(404, "MailboxNotEnabledForRESTAPI"))
    assert "no mailbox" in connect_outlook(steward, services, "--tenant", TENANT, "--device-code", code=3).output
    services.graph.when("/mailFolders", error(503, "ServiceUnavailable"))
    assert "Try again" in connect_outlook(steward, services, "--tenant", TENANT, "--device-code", code=1).output
    assert source_states(home) == []


def test_an_app_that_may_send_through_exchange_is_refused_though_its_graph_token_only_reads(services, steward, home):
    entra = services.entra
    entra.exchange_consented = ["Mail.Read", "SMTP.Send"]
    output = connect_outlook(steward, services, "--tenant", TENANT, "--device-code", code=4).output
    assert "Exchange Online" in output and "smtp.send" in output
    entra.when("office365", Reply({"error": "temporarily_unavailable"}, 400))
    connect_outlook(steward, services, "--tenant", TENANT, "--device-code", code=1)
    assert source_states(home) == []

    entra.exchange_consented = ["Mail.Read"]
    connect_outlook(steward, services, "--tenant", TENANT, "--device-code")
    assert list(entra.access_tokens)[-1] not in State(home.path).vault.get("outlook")["secret"]


def test_connecting_again_keeps_the_place_unless_it_is_another_account(services, graph):
    services.collect()
    services.connect_outlook()
    assert source_states(services.home)[0].synced_at
    services.entra.user = SOMEONE_ELSE
    services.connect_outlook()
    assert source_states(services.home)[0].synced_at is None


def test_slack_is_connected_and_its_channels_are_chosen(services, steward, home):
    slack = services.slack
    slack.scope_header, slack.identity["user_id"] = "X-OAuth-Scopes", "U0ADA2"
    slack.add_conversation("C0PLANS", "public_channel", name="plans")
    typo = connect_slack(
        steward, services, "--token-stdin", "--channel", "plnas", stdin=f"\ufeff{slack.token}\r\n", code=2
    )
    assert "Did you mean #plans?" in typo.output
    assert "and #plans." in connect_slack(steward, services, "--keep-token", stdin="#plans\n").output
    assert "and #plans." in connect_slack(steward, services, stdin=f"{slack.token}\n").output
    assert "no channel" in connect_slack(steward, services, "--keep-token", "--no-channels").output
    assert "U0ADA2" in load_owner(home).identities
    assert not files_holding(home, slack.token)


def test_a_rotating_token_is_renewed_once_however_many_ask(services, steward):
    slack = services.slack
    slack.turn_on_rotation()
    assert "--client-id" in connect_slack(steward, services, "--token-stdin", stdin=slack.token, code=2).output
    slack.lifetime = 60
    secrets = f"{slack.token}\n{slack.refresh_token}\n{CLIENT_SECRET}\n"
    connect_slack(steward, services, "--token-stdin", "--client-id", "1000.2000", stdin=secrets)
    slack.lifetime = 43_200
    others = [services.run_in_a_new_process("verify") for _ in range(2)]
    assert [each.wait() for each in others] == [0, 0]
    assert len(slack.asked("oauth.v2.access")) == 1

    services.approve()
    slack.post("chat")
    slack.when("conversations.history", lambda call: slack.expired.add(slack.token))
    assert services.collect().problems == []
    assert (services.texts(), len(slack.asked("oauth.v2.access"))) == (["chat"], 2)


def test_disconnecting_removes_the_secret_keeps_the_evidence_and_says_how_to_revoke(services, slack, steward, home):
    message = slack.post("chat")
    services.collect()
    assert "Revoke Tokens" in steward("disconnect", "slack").output
    assert State(home.path).vault.get("slack") is None
    assert source_states(home) == []
    assert "is valid" in steward("verify", f"slack:D0BEN:{message['ts']}").output
    assert "not connected" in steward("disconnect", "slack", code=2).output


def test_a_profile_cannot_allow_a_write_or_name_a_host_that_the_policy_does_not(services, steward):
    profile, options = services.profiles["slack"], {"stdin": services.slack.token}
    text = profile.read_text()
    profile.write_text(text.replace('"identify"', '"chat:write"'))
    assert "chat:write is not among" in connect_slack(steward, services, "--token-stdin", code=2, **options).output
    profile.write_text(text.replace(services.slack.url, services.entra.url))
    assert "does not let Steward reach" in connect_slack(steward, services, "--token-stdin", code=4, **options).output
    assert services.entra.calls == []


def test_the_manifest_asks_for_what_the_profile_needs_and_no_more(steward):
    oauth = yaml.safe_load(steward("connect", "slack", "--manifest").output)["oauth_config"]["scopes"]
    profile = load_profile("slack", "slack")
    assert oauth.keys() == {"user"}
    assert set(profile.required_scopes) <= set(oauth["user"]) <= set(profile.allowed_scopes)
