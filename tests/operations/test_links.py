"""The commands as a client of a Steward elsewhere, over a real socket."""

import json

import httpx
import pytest

from steward.base.errors import BadInput, Untrusted
from steward.operations.http_link import checked_url
from tests.callers import calling, new_key
from tests.standins.loopback import Loopback, Reply
from tests.world import store


@pytest.fixture
def laptop(home, url, monkeypatch, tmp_path):
    """From here on the commands run with no home of their own."""
    monkeypatch.setenv("STEWARD_KEY", new_key(home, name="laptop"))
    monkeypatch.setenv("STEWARD_URL", url)
    monkeypatch.setenv("STEWARD_HOME", str(tmp_path / "nowhere"))


def test_the_same_key_reaches_the_same_memory_from_any_machine(home, steward, laptop, monkeypatch):
    mail = store(home, "The kiln is cold.")
    steward("remember", "The kiln takes a day to heat", "--name", "kiln")
    steward("notes", "question", "kiln", "Even in summer?")
    steward("board", "post", "firing", "goal", "Heat it")
    steward("board", "claim", 1)
    commands = [
        ["search", "kiln"],
        ["get", mail.ref],
        ["notes"],
        ["notes", "show", "kiln"],
        ["board", "read", "firing"],
    ]

    def outputs():
        return [steward(*command, *flags).stdout for command in commands for flags in ([], ["--json"])]

    far = outputs()
    assert "agent:laptop (unconfirmed)" in far[0] and mail.ref in far[0]
    monkeypatch.delenv("STEWARD_URL")
    monkeypatch.setenv("STEWARD_HOME", str(home.path))
    assert outputs() == far


def test_failures_keep_their_exit_codes(home, steward, laptop):
    calling(home)("remember", text="Mine", name="mine")
    assert "There is no note" in steward("notes", "show", "missing", code=2).stderr
    assert "limit" in steward("search", "x", "--json", "--since", "3d", "x" * 10_001, code=2).stderr
    steward("remember", "Theirs", "--name", "mine", code=3)
    steward("notes", "adopt", "mine", code=4)


def test_a_user_is_walled_off_within_the_key(steward, laptop):
    steward("remember", "Likes tea", "--user", "ü/&x")
    assert json.loads(steward("notes", "--json").stdout) == []
    assert "Likes tea" in steward("notes", "--user", "ü/&x", "list").stdout


@pytest.mark.parametrize("is_remote", [True, False])
@pytest.mark.parametrize("key", ["stw_wrong", "", "naïve\nkey"])
def test_a_wrong_key_is_an_error_and_never_an_empty_result(url, steward, monkeypatch, key, is_remote):
    monkeypatch.setenv("STEWARD_KEY", key)
    monkeypatch.setenv("STEWARD_URL", url * is_remote)
    for command in (["search", "x"], ["get", "note:x"], ["notes"], ["board"], ["remember", "x"], ["mcp"]):
        assert steward(*command, code=4).stdout == ""


@pytest.mark.parametrize("address", ["http://desk.example", "http://192.0.2.1:8737", "http://127.0.0.1.example"])
def test_a_key_is_not_sent_in_the_clear_to_another_host(address):
    with pytest.raises(Untrusted, match="plain HTTP"):
        checked_url(address)
    assert checked_url(address.replace("http", "https")).scheme == "https"


@pytest.mark.parametrize(
    "address", ["desk:8737", "ftp://localhost", "http://", "http://localhost@desk.example", "http://localhost:port"]
)
def test_an_address_that_is_none_is_explained(address):
    with pytest.raises(BadInput, match="Write it like"):
        checked_url(address)


def test_the_key_goes_to_no_proxy_and_follows_no_redirect(steward, monkeypatch):
    server, other = Loopback(), Loopback()
    server.when("/v1/", Reply(b"moved", 307, {"Location": other.url}))
    for name, value in {"STEWARD_URL": server.url, "STEWARD_KEY": "k", "http_proxy": other.url, "no_proxy": ""}.items():
        monkeypatch.setenv(name, value)
    try:
        assert "did not answer as Steward does (HTTP 307)" in steward("notes", code=1).stderr
        assert (len(server.calls), other.calls) == (1, [])
    finally:
        server.close()
        other.close()


def test_a_route_needs_a_body_only_if_it_needs_arguments(home, url):
    with httpx.Client(base_url=url, headers={"Authorization": f"Bearer {new_key(home)}"}, trust_env=False) as client:
        assert [client.post(f"/v1/notes/{action}").status_code for action in ("list", "show")] == [200, 400]
