"""The stated limits, on a real socket."""

import json
import socket
import threading
from contextlib import ExitStack
from http.client import HTTPResponse

import pytest
from fastapi import Response

from steward.recall.query import MAX_QUERY_CHARACTERS
from steward.server.api.bodies import MAX_BODY_BYTES, MAX_VALUES
from steward.server.service import connections
from tests.local_api import fault
from tests.waiting import wait_until

HEAD = b"POST /v1/ask HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
MCP = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}


@pytest.fixture
def connect(api):
    """Opens a connection and sends these bytes on it."""
    with ExitStack() as held:

        def connect(sent=b""):
            connection = held.enter_context(socket.create_connection(("127.0.0.1", api.port), timeout=30))
            connection.sendall(sent)
            return connection

        yield connect


def refusal(connection):
    with HTTPResponse(connection) as response:
        response.begin()
        return response.status, json.loads(response.read())["error"]["code"]


@pytest.mark.parametrize(
    "query",
    [
        {"q": "a" * (MAX_QUERY_CHARACTERS + 1)},
        {"project": "the " * 100},
        {"person": "ben " * 100},
        {"q": "a", "limit": 1001},
        {"q": "a", "offset": 1000},
        {"q": "a", "offset": -1},
    ],
)
def test_a_search_past_a_limit_is_refused(api, query):
    assert fault(api.get("/v1/search", params=query)) == (400, "bad_input")


def test_the_longest_query_fits_in_a_url_in_any_script(api, connect):
    request = f"GET /v1/search?q={'%E9%A2%84' * MAX_QUERY_CHARACTERS} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
    with connect(f"{request}Authorization: {api.headers['Authorization']}\r\n\r\n".encode()).makefile("rb") as answer:
        assert answer.readline().split()[1] == b"200"


def test_a_body_with_too_many_values_is_refused_before_it_is_validated(api):
    answer = api.post("/v1/ask", json=dict.fromkeys(map(str, range(MAX_VALUES))))
    assert fault(answer) == (400, "bad_input") and "names and values" in answer.text


def test_mcp_refuses_what_is_too_large_too_deep_or_too_long(api):
    def call(**arguments):
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "search", "arguments": arguments}}
        return api.post("/mcp", json=body, headers=MCP)

    assert fault(call(query="a" * MAX_BODY_BYTES)) == (413, "too_large")
    assert api.post("/mcp", content="[" * 100_000, headers=MCP).json()["error"]["code"] == -32700
    for arguments in ({"query": "a" * 10_001}, {"project": "the 1 " * 100_000}, {"limit": 1001}, {"budget": 10**30}):
        result = call(**{"query": "a"} | arguments).json()["result"]
        assert result["isError"] and result["content"][0]["text"].startswith("bad_input")


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        (HEAD + b"X: " + b"a" * (connections.MAX_HEAD_BYTES + 2048) + b"\r\n\r\n", (431, "too_large")),
        (b"hello\r\n\r\n", (400, "bad_input")),
        (HEAD, (408, "too_slow")),
        (HEAD + b"Content-Length: 50\r\n\r\n{", (408, "too_slow")),
    ],
    ids=["long head", "not HTTP", "unfinished head", "unfinished body"],
)
def test_a_request_that_is_malformed_or_never_ends_is_refused(connect, monkeypatch, sent, expected):
    monkeypatch.setattr(connections, "REQUEST_SECONDS", 0.3 if expected[0] == 408 else 30)
    assert refusal(connect(sent)) == expected


def test_a_trickle_earns_no_time_and_a_silent_connection_is_closed(connect, monkeypatch):
    monkeypatch.setattr(connections, "REQUEST_SECONDS", 0.5)
    silent, trickling = connect(), connect(HEAD + b"X: ")

    def is_cut_off():
        try:
            trickling.sendall(b"a")
        except ConnectionError:
            return True

    wait_until(is_cut_off)
    assert silent.recv(1) == b""


def test_a_slow_answer_is_not_the_clients_fault_but_an_unread_one_is(api, connect, monkeypatch):
    monkeypatch.setattr(connections, "REQUEST_SECONDS", 0.5)
    monkeypatch.setattr(connections, "UNREAD_SECONDS", 0.1)
    api.app.add_api_route("/slow", lambda: threading.Event().wait(1))
    api.app.add_api_route("/large", lambda: Response(b" " * 30_000_000))
    unread = connect(b"GET /large HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
    unread.recv(1)
    assert api.get("/slow").status_code == 200
    assert sum(map(len, iter(lambda: unread.recv(2**20), b""))) < 30_000_000


def test_idle_connections_make_room_and_only_busy_ones_fill_the_service(api, connect, monkeypatch):
    monkeypatch.setattr(connections, "MAX_CONNECTIONS", 4)
    idle = [connect() for _ in range(8)]
    assert api.get("/v1/priorities").status_code == 200
    assert refusal(idle[0]) == (503, "busy")
    entered, released = [], threading.Event()
    api.app.add_api_route("/held", lambda: entered.append(1) or released.wait(30))
    for _ in range(4):
        connect(b"GET /held HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
    wait_until(lambda: len(entered) == 4)
    assert refusal(connect()) == (503, "busy")
    released.set()
