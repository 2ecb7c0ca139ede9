"""The decision is a pure function: nothing here opens a connection."""

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from steward_broker.decision import decide
from steward_protocol.policy_file import read_policy
from steward_protocol.shipped import shipped

HOST = "https://graph.example"
GRAPH = read_policy(shipped("policies") / "egress.toml").collector.graph.model_copy(update={"origins": [HOST]})
MAIL = f"{HOST}/v1.0/me/messages"


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        (f"{MAIL}/AAk-_x%3D?$select=parentFolderId", "allowed"),
        (f"{HOST}/v1.0/me/mailfolders('AQ==')/messages/delta?%24skipToken=a%2Fb", "allowed"),
        ("https://GRAPH.example:443/v1.0/me/mailFolders/inbox", "allowed"),
        ("https://graph.example.other.example/v1.0/me/messages/1", "host_not_allowed"),
        ("http://graph.example/v1.0/me/messages/1", "host_not_allowed"),
        (f"{HOST}:8443/v1.0/me/messages/1", "host_not_allowed"),
        (f"{HOST}/v1.0/me/sendMail", "path_not_allowed"),
        (f"{MAIL}/1/attachments", "path_not_allowed"),
        (f"{MAIL}/1?$expand=attachments", "query_not_allowed"),
        (f"{MAIL}/1?_method", "query_not_allowed"),
        (f"{MAIL}/1?$select=a&$SELECT=b", "malformed_url"),
        (f"{MAIL}/1?$select=a;$expand=b", "malformed_url"),
        ("https://someone@graph.example/v1.0/me/messages/1", "malformed_url"),
        *((f"{MAIL}/{tail}", "malformed_url") for tail in ("..", "%2e%2e", "1%2Fsend", "1%252Fsend", "$value", "")),
        *((f"{MAIL}/{tail}", "malformed_url") for tail in ("1#x", "1\\x", "1\n", "1;x", "é", "a" * 20_000)),
        (f"{MAIL}('..')", "malformed_url"),
    ],
    ids=lambda value: value[-30:],
)
def test_reads_are_decided_by_host_path_and_query(url, reason):
    decision = decide(GRAPH, "GET", url)
    assert (decision.reason, decision.rule is not None) == (reason, reason == "allowed")


@pytest.mark.parametrize("method", ["POST", "PATCH", "DELETE", "HEAD", "get"])
def test_only_get_passes(method):
    assert decide(GRAPH, method, f"{MAIL}/1").reason == "method_not_allowed"


def test_a_service_that_the_policy_leaves_out_is_denied():
    assert decide(None, "GET", f"{MAIL}/1").reason == "service_not_allowed"


@given(st.lists(st.sampled_from(["a", "1", "=", "/", ".", "..", "%2f", "%2e", "%", "?", "@", "\\", "#"]), max_size=4))
def test_the_http_client_reads_an_allowed_address_as_the_decision_did(pieces):
    url = f"{MAIL}/a{''.join(pieces)}"
    if decide(GRAPH, "GET", url).rule:
        sent = httpx.URL(url)
        assert sent.host == "graph.example"
        assert sent.path.rpartition("/")[0] == "/v1.0/me/messages"
