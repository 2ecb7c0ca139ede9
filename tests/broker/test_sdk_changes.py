"""If a new slack-sdk or msal stops using the broker's transport, no secret goes out unchecked."""

import msal
import pytest
from slack_sdk import WebClient

from steward_broker.providers import entra, slack_api
from steward_broker.providers.profiles import Profile
from steward_broker.refusal import Refusal
from steward_protocol.policy_file import read_policy
from steward_protocol.shipped import shipped
from tests.standins.entra import CLIENT, TENANT, Entra
from tests.standins.slack import Slack

pytestmark = pytest.mark.provenance

LIMITS = read_policy(shipped("policies") / "egress.toml").collector.graph
SCOPES = ["Mail.Read"]


@pytest.fixture
def slack():
    server = Slack()
    yield server
    server.close()


@pytest.fixture
def authority():
    server = Entra()
    yield server
    server.close()


def application(authority, cache=""):
    profile = Profile(source="outlook", api=authority.url, authority=authority.url, required_scopes=SCOPES)
    return entra.application(profile, LIMITS, CLIENT, TENANT, cache)


def test_slack_sdk_sends_nothing_if_it_stops_calling_the_override(slack, monkeypatch):
    def call():
        return slack_api.call(f"{slack.url}/api", slack.token, lambda method, url: LIMITS, "auth.test", {})

    assert call().error is None
    slack.calls.clear()
    monkeypatch.delattr(slack_api._Client, "_perform_urllib_http_request_internal")
    with pytest.raises(Refusal, match="slack-sdk"):
        call()
    monkeypatch.setattr(WebClient, "_urllib_api_call", lambda self, **asked: seen.append((vars(self), asked)))
    seen = []
    with pytest.raises(Refusal, match="slack-sdk"):
        call()
    assert slack.calls == [] and seen and slack.token not in str(seen)


def test_msal_is_given_no_secret_if_it_ignores_the_brokers_client(authority, monkeypatch):
    caches = []
    monkeypatch.setattr(msal, "PublicClientApplication", lambda *_, token_cache, **__: caches.append(token_cache))
    with pytest.raises(Refusal, match="msal"):
        application(authority, '{"RefreshToken": {"one": {"secret": "kept-back"}}}')
    assert "kept-back" not in caches[0].serialize()


def test_a_token_that_msal_did_not_just_fetch_through_the_broker_is_not_used(authority, monkeypatch):
    app = application(authority)
    first = app.acquire_token_by_device_flow(app.initiate_device_flow(SCOPES))
    assert entra.renew(app, SCOPES)["access_token"] != first["access_token"]
    monkeypatch.setattr(app, "acquire_token_silent_with_error", lambda *_, **__: first)
    with pytest.raises(Refusal, match="msal"):
        entra.renew(app, SCOPES)
