from dataclasses import replace

import pytest
from fastapi.testclient import TestClient

from steward.base.errors import BadInput
from steward.base.log import logging_to_stderr
from steward.ledger.listing import list_items
from steward.server.api import origins
from steward.server.api.app import build_app
from steward.server.api.bodies import MAX_BODY_BYTES
from steward.server.api.failures import WrongPlace
from steward.store.home import Home
from tests.local_api import fault, served

JSON = {"Content-Type": "application/json"}
ALLOWED = origins.parse_allowed_hosts("https://Desk.example/, other.example:8443")


def passes(check, *arguments):
    try:
        check(*arguments, ALLOWED)
    except WrongPlace:
        return False
    return True


def test_only_loopback_names_and_allowed_hosts_pass():
    good = ["127.0.0.1:8737", "LOCALHOST:9", "[::1]:80", "localhost", "desk.example:444", "other.example:8443"]
    bad = ["", "site.example", "localhost.site.example", "127.0.0.1@site.example", "other.example", "localhost,a"]
    assert [host for host in good + bad if passes(origins.check_host, host)] == good


def test_an_origin_must_be_the_page_itself_or_the_proxy():
    good = ["http://127.0.0.1:8737", "https://desk.example"]
    bad = ["null", "", "http://127.0.0.1:3000", "127.0.0.1:8737", "https://site.example", "https://desk.example.a"]
    assert [origin for origin in good + bad if passes(origins.check_origin, origin, "127.0.0.1:8737")] == good


def test_a_wildcard_is_not_an_allowed_host():
    with pytest.raises(BadInput, match="allowed_hosts"):
        origins.parse_allowed_hosts("*")


def test_host_and_origin_are_checked_on_every_path_even_with_a_key(home):
    with served(Home(home.path, replace(home.settings, allowed_hosts="desk.example"))) as api:
        for path in ("/v1/obligations", "/openapi.json", "/", "/web/", "/mcp"):
            for headers in ({"Host": "site.example"}, {"Origin": "https://site.example"}):
                assert fault(api.get(path, headers=headers)) == (403, "wrong_place")
        answer = api.get("/v1/obligations", headers={"Host": "desk.example", "Origin": "https://desk.example"})
    assert answer.json() == []
    assert answer.headers["Cache-Control"] == "no-store" and "Access-Control-Allow-Origin" not in answer.headers


def test_a_peer_that_is_not_loopback_is_refused(home):
    in_process = TestClient(build_app(home), base_url="http://127.0.0.1", client=("192.0.2.1", 1))
    assert fault(in_process.get("/openapi.json")) == (403, "wrong_place")


def test_a_body_over_the_limit_is_refused_however_it_is_sent(api):
    body = b" " * (MAX_BODY_BYTES + 1)
    for content in (body, iter([body[:100], body[100:]])):
        assert fault(api.post("/v1/obligations", content=content, headers=JSON)) == (413, "too_large")


def test_bad_input_gets_a_stable_error_and_changes_nothing(api, home):
    bodies = [
        rb'{"text": "a\u0000b"}',
        rb'{"text": "\ud800"}',
        rb'{"\udfff": 1}',
        b'{"text": "\xff"}',
        b'{"text": NaN}',
        b'{"text": "a", "dew": "friday"}',
        b'{"text": "a", "due": "9999-12-31"}',
        b'{"text": ' + b"9" * 5000 + b"}",
        b"[" * 40 + b"]" * 40,
        b"[" * 200_000,
        b"{",
        b"",
    ]
    for body in bodies:
        assert fault(api.post("/v1/obligations", content=body, headers=JSON)) == (400, "bad_input"), body[:40]
    assert "Content-Type" in api.post("/v1/obligations", data={"text": "a"}).json()["error"]["message"]
    huge = "9" * 30
    for path in (f"audit?before={huge}", f"obligations?offset={huge}", "search?q=a%00", "pages/%00", "search"):
        assert fault(api.get(f"/v1/{path}")) == (400, "bad_input"), path
    for path in (f"obligations/{huge}", f"messages/claim:{huge}", "messages/%ED%A0%80", "pages/..%2Fledger.db", "no"):
        assert fault(api.get(f"/v1/{path}")) == (404, "not_found"), path
    assert fault(api.put("/v1/today")) == (405, "method_not_allowed")
    assert list_items(home, everything=True) == []


def test_a_database_failure_is_explained(api, home):
    home.db.execute("ALTER TABLE priorities RENAME TO elsewhere")
    assert fault(api.get("/v1/priorities")) == (503, "failure")


def test_a_fault_keeps_the_shape_and_logs_no_text(api, capsys):
    @api.app.get("/v1/faulty")
    def faulty(q: str):
        raise ValueError(q)

    with logging_to_stderr():
        answer = api.get("/v1/faulty?q=ben@firm.example")
    log = capsys.readouterr().err
    assert fault(answer) == (500, "internal")
    assert "ValueError at api/test_guard.py" in log and "firm.example" not in log + answer.text
