"""No data route answers without the right scope. The routes come from the app, so a new one is held to this too."""

import re

import pytest
from fastapi.routing import iter_route_contexts

from steward.store import audit, keys
from steward.store.keys import SCOPES
from tests.local_api import fault

WITHOUT_A_KEY = {"/openapi.json", "/v1/openapi.json", "/", "/web"}  # The web page has a sign-in of its own.
READS_BY_POST = {"/v1/ask", "/v1/verify", "/v1/obligations/{id}/draft"}
WALLED_READS = {"/v1/search", "/v1/messages/{ref}"}
pytestmark = pytest.mark.usefixtures("filled_home")


def data_routes(api):
    """Each method and path, with the scopes that open it, and whether another owner's key may use it."""
    described = api.get("/openapi.json").json()["paths"]
    for route in iter_route_contexts(api.app.routes):
        if route.path in WITHOUT_A_KEY:
            continue
        for method in route.methods:
            if (path := route.path_format) == "/mcp":
                yield method, path, {"read", "remember"}, True
                continue
            operation = described[path][method.lower()]
            declared = {scope for requirement in operation["security"] for scope in requirement["key"]}
            is_for_agents = operation["tags"] == ["agents"]
            assert declared == (declared - {"export"} if is_for_agents else {scope_of(method, path)}) != set(), path
            yield method, path, declared, is_for_agents or path in WALLED_READS


def scope_of(method, path):
    if path == "/v1/export":
        return "export"
    return "read" if method == "GET" or path in READS_BY_POST else "correct"


def call(api, method, path, headers):
    return api.request(method, re.sub(r"\{\w+\}", "1", path), headers=headers, json=None if method == "GET" else {})


def test_no_data_route_answers_without_a_good_key_that_has_its_scope(api, home):
    revoked = api.key(*SCOPES)
    keys.revoke(home, keys.list_keys(home)[-1].id)
    unknown = [revoked, {"Authorization": ""}, {"Authorization": "Bearer stw_guess"}, {"Authorization": "Basic YTpi"}]
    routes = list(data_routes(api))
    openings = {frozenset(scopes) for _, _, scopes, _ in routes}
    all_but = {scopes: api.key(*set(SCOPES) - scopes) for scopes in openings}
    guest, before = api.key(*SCOPES, owner="guest"), audit.check_chain(home)
    for method, path, scopes, is_walled in routes:
        for headers in unknown:
            assert fault(call(api, method, path, headers)) == (401, "unknown_key"), path
        assert fault(call(api, method, path, all_but[frozenset(scopes)])) == (403, "forbidden"), path
        if not is_walled:
            assert fault(call(api, method, path, guest)) == (403, "forbidden"), path
    assert len(routes) > 40 and audit.check_chain(home) == before


def test_its_scope_alone_opens_each_route(api):
    only = {scope: api.key(scope) for scope in SCOPES}
    for method, path, scopes, _ in data_routes(api):
        for scope in scopes if (method, path) != ("POST", "/v1/verify") else ():
            assert call(api, method, path, only[scope]).status_code in (200, 400, 404, 406, 409), (path, scope)


def test_another_owners_key_finds_no_mail_or_claim(api):
    guest = api.key("read", owner="guest")
    for query in ("budget", "quay"):
        hit = api.get("/v1/search", params={"q": query}).json()[0]
        assert api.get("/v1/search", params={"q": query}, headers=guest).json() == []
        path = "/v1/messages/" + hit["ref"].replace("?", "%3F").replace("#", "%23")
        assert api.get(path).status_code == 200 and api.get(path, headers=guest).status_code in (403, 404)
    assert fault(api.get("/v1/search?person=ben", headers=guest)) == (403, "forbidden")


def test_every_route_refuses_a_parameter_that_it_does_not_take(api, home):
    before = audit.check_chain(home)
    for method, path, _, _ in [*data_routes(api), ("GET", "/v1/openapi.json", None, None)]:
        answer = call(api, method, f"{path}?colour=red", None)
        assert fault(answer) == (400, "bad_input") and "colour" in answer.text, path
    assert fault(api.get("/v1/audit?limit=1&limit=2")) == (400, "bad_input")
    assert audit.check_chain(home) == before
