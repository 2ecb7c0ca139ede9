import json

import httpx
import pytest
from fastapi.testclient import TestClient

from steward.boundary.proposals.api import internal_api
from steward.boundary.proposals.leases import Leases
from steward.boundary.proposals.serving import serving
from steward.boundary.runtime.listeners import listening
from steward.store import audit
from steward_protocol.proposals import MAX_ENVELOPE_BYTES
from tests.agents import Numbers

RIGHT = json.dumps({"version": 1, "proposal": {"number": 2}})


@pytest.fixture
def work():
    return Numbers(2)


@pytest.fixture
def api(home, work):
    with TestClient(internal_api(Leases(home, work, "builtin"))) as client:
        yield client


def answer_path(api):
    return "/v1/proposals/" + api.post("/v1/proposals/lease").json()["id"]


def test_the_api_has_two_routes_and_does_not_serve_its_description(api):
    described = api.app.openapi()
    assert {path: list(methods) for path, methods in described["paths"].items()} == {
        "/v1/proposals/lease": ["post"],
        "/v1/proposals/{lease_id}": ["post"],
    }
    for reference in json.dumps(described).split('"#/components/schemas/')[1:]:
        assert reference.partition('"')[0] in described["components"]["schemas"]
    assert {api.get(path).status_code for path in ("/openapi.json", "/docs", "/v1/obligations")} == {404}


def test_a_lease_is_answered_once(api, work):
    path = answer_path(api)
    assert api.post(path, content=RIGHT).status_code == 204
    assert api.post(path, content=RIGHT).json() == {"refused": "unknown_lease"}
    assert work.answers == {1: 2}


def test_an_agent_holds_no_more_leases_than_it_has_places(api):
    assert [api.post("/v1/proposals/lease").status_code for _ in range(2)] == [200, 204]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        pytest.param(b"\xff", "malformed", id="not JSON"),
        pytest.param('{"version": 2, "proposal": {"number": 2}}', "malformed", id="another version"),
        pytest.param('{"version": 1, "proposal": {"number": 2}, "pin": 1}', "malformed", id="unknown field"),
        pytest.param('{"version": 1, "failure": "outage", "outage": "Call me"}', "malformed", id="free text"),
        pytest.param('{"version": 1, "proposal": {"number": ' + "[" * 99_999, "malformed", id="deep"),
        pytest.param('{"version": 1, "proposal": {"number": 3}}', "wrong", id="against a rule"),
        pytest.param(RIGHT + " " * MAX_ENVELOPE_BYTES, "too_large", id="large"),
    ],
)
def test_a_bad_envelope_is_refused_and_audited(home, api, work, body, reason):
    response = api.post(answer_path(api), content=body)
    assert (response.status_code, response.json()) == (422, {"refused": reason})
    assert (work.answers, work.failures) == ({}, [(1, reason)])
    assert audit.events(home, action="envelope_refused")[0].details["reason"] == reason


def test_a_port_is_on_loopback_and_demands_its_token(home, work):
    with listening("tcp") as listener, serving(Leases(home, work, "builtin"), listener):
        host, port = listener.socket.getsockname()
        assert host == "127.0.0.1"
        with httpx.Client(base_url=f"http://{host}:{port}", trust_env=False) as client:
            for path in ("/v1/proposals/lease", "/v1/proposals/any"):
                for offered in (b"", b"Bearer wrong", b"Bearer \xe9", listener.token):
                    assert client.post(path, headers={"Authorization": offered}).status_code == 401
