import json
import re
import time

from fastapi.routing import APIRoute

from steward.server.web import app, sign_in
from steward.store import audit
from steward.store.instance import announce, only_instance
from tests.server.web.scenes import requests, statuses
from tests.server.web.visitor import Page, Visitor

ROUTES = [
    (method, re.sub(r"\{.*?\}", "1", route.path.removeprefix("/{base}/")))
    for part in app.PARTS
    for route in part.router.routes
    if isinstance(route, APIRoute) and route.path != "/sign-in"
    for method in route.methods
]


def travel(monkeypatch, seconds):
    now = time.time()
    monkeypatch.setattr(sign_in.time, "time", lambda: now + seconds)


def test_a_link_works_once(home, client):
    link = sign_in.link(home, 8737)
    assert client.get(link).status_code == 200
    client.cookies.clear()
    assert "used or too old" in Page(client.get(link), 401).text()
    assert len(audit.events(home, action="web_signed_in")) == 1


def test_a_link_and_then_a_session_run_out(home, visitor, monkeypatch):
    link = sign_in.link(home, 8737)
    travel(monkeypatch, sign_in.LINK_SECONDS + 1)
    assert visitor.client.get(link).status_code == 401
    visitor.open()
    travel(monkeypatch, sign_in.SESSION_SECONDS)
    assert "steward web" in visitor.open(status=401).text()


def test_the_cookie_is_strict_and_only_for_a_path_that_no_public_page_gives_away(home, client):
    answer = client.get(sign_in.link(home, 8737), follow_redirects=False)
    base = answer.headers["location"]
    assert {"HttpOnly", "SameSite=strict", f"Path={base}"} <= set(answer.headers["set-cookie"].split("; "))
    client.cookies.clear()
    for path in ("/", "/web", "/web/", "/web/wrong/", "/web/wrong/list", "/web/sign-in"):
        public = client.get(path)
        assert base.split("/")[2] not in f"{public.text} {public.headers} {public.url}"


def test_no_secret_is_stored_or_exported(home, visitor, steward, tmp_path):
    token, session = sign_in.link(home, 8737).split("=")[1], visitor.client.cookies["steward_session"]
    steward("export", tmp_path / "export")
    for path in filter(lambda each: each.is_file(), tmp_path.rglob("*")):
        stored = str(path).encode() + path.read_bytes()
        assert token.encode() not in stored and session.encode() not in stored
    assert not list((tmp_path / "export").rglob("web"))


def test_no_route_answers_without_a_session_even_with_a_key(home, client, steward):
    key = json.loads(steward("key", "create", "--scope", "read", "--scope", "correct", "--json").stdout)["key"]
    assert len(ROUTES) > 25
    for method, path in ROUTES:
        for headers in ({}, {"Authorization": f"Bearer {key}"}, {"Cookie": f"steward_session={key}"}):
            assert client.request(method, sign_in.base_path(home) + path, headers=headers).status_code == 401, path


def test_a_session_is_no_key_and_a_link_is_no_session(home, visitor):
    session, token = visitor.client.cookies["steward_session"], sign_in.link(home, 8737).split("=")[1]
    for headers in ({"Cookie": f"steward_session={session}"}, {"Authorization": f"Bearer {session}"}):
        assert visitor.client.get("/v1/obligations", headers=headers).status_code == 401
    assert visitor.client.get(visitor.base, headers={"Cookie": f"steward_session={token}"}).status_code == 401


def test_every_form_needs_its_own_sessions_csrf_token(home, visitor):
    requests(home, "Send the figures.")
    earlier = visitor.csrf
    visitor = Visitor(home, visitor.client)
    for path in (path for method, path in ROUTES if method == "POST"):
        for wrong in ("", "é", earlier):
            assert "nothing was changed" in visitor.post(path, 403, csrf=wrong, do="done").text()
    assert statuses(home) == {"Send the figures.": "open"}


def test_a_form_leads_back_only_to_one_of_its_own_pages(visitor):
    for back in ("//elsewhere/", "http://elsewhere/", "../../v1/keys", "list\r\nX: y", "\\x"):
        fields = {"csrf": visitor.csrf, "text": "Harbour", "back": back}
        answer = visitor.client.post(f"{visitor.base}priorities", data=fields, follow_redirects=False)
        assert answer.headers["location"] == visitor.base


def test_every_answer_has_the_strict_headers(visitor):
    for path in ("/", visitor.base, f"{visitor.base}nowhere", "/web/sign-in", "/web/static/steward.js"):
        headers = visitor.client.get(path).headers
        assert headers["cache-control"] == "no-store"
        assert headers["content-security-policy"].startswith("default-src 'none'")
        assert "unsafe" not in headers["content-security-policy"]


def test_the_page_is_not_in_the_openapi_document(client):
    assert all(path.startswith("/v1/") for path in client.get("/openapi.json").json()["paths"])


def test_signing_out_ends_the_session_on_the_server(visitor):
    cookie = {"Cookie": f"steward_session={visitor.client.cookies['steward_session']}"}
    assert "Sign in" in visitor.press("Sign out", status=401).text()
    assert visitor.client.get(visitor.base, headers=cookie).status_code == 401


def test_the_command_signs_every_browser_out(home, visitor, steward):
    unused = sign_in.link(home, 8737)
    assert "Signed out 1 browser." in steward("web", "--sign-out").output
    visitor.open(status=401)
    assert visitor.client.get(unused).status_code == 401


def test_the_command_needs_the_service_and_opens_a_browser_only_on_a_display(home, client, steward, monkeypatch):
    assert "steward serve" in steward("web", code=3).output
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with only_instance(home):
        announce(home, 8737)
        assert "http://127.0.0.1:8737/" in steward("web").output
        monkeypatch.setenv("DISPLAY", ":99")
        steward("web", "--no-open")
        assert client.get(json.loads(steward("web", "--json").stdout)["link"]).status_code == 200
        assert not opened
        assert steward("web").output.split()[-1] == opened[0]
