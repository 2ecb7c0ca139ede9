"""Optional capabilities, and the scratch workspace."""

import json

import pytest

from steward.base.errors import NotFound, Refused
from steward.memory import scratch
from steward.memory.notes import job
from steward.store import audit
from steward.store.keys import Forbidden
from tests.callers import agent, calling, later, new_key


@pytest.fixture
def key(home, steward):
    """A key that has scratch on for half an hour."""
    steward("capability", "allow", "scratch", "--max-minutes", 30)
    secret = new_key(home)
    calling(home, secret)("capabilities/enable", name="scratch", reason="Comparing two drafts")
    return secret


def test_a_capability_is_listed_and_off_and_only_the_operator_can_allow_it(home, steward, monkeypatch):
    coder = agent(home)
    assert [(each["name"], each["allowed"], each["on_until"]) for each in coder("capabilities/list")] == [
        ("scratch", False, None)
    ]
    with pytest.raises(Forbidden, match="not allowed"):
        coder("capabilities/enable", name="scratch", reason="please")
    with pytest.raises(Refused, match="is off"):
        coder("scratch/put", name="a", text="b")
    steward("capability", "allow", "telepathy", code=2)
    monkeypatch.setenv("STEWARD_KEY", new_key(home, "read", "remember", "correct"))
    steward("capability", "allow", "scratch", code=4)


def test_it_is_on_for_one_key_for_a_limited_time_with_an_audited_reason(home, steward, key):
    (grant,) = json.loads(steward("capability", "log", "--json").stdout)
    assert (grant["author"], grant["reason"]) == ("agent:coder", "Comparing two drafts")
    assert audit.events(home, action="capability_enabled")[0].details["grant"] == grant["id"]
    assert calling(later(home, minutes=29), key)("scratch/list") == []
    for call in (calling(later(home, minutes=30), key), agent(home)):
        with pytest.raises(Refused, match="is off"):
            call("scratch/list")
    with pytest.raises(Forbidden, match="30 minutes"):
        calling(home, key)("capabilities/enable", name="scratch", reason="more", minutes=31)


def test_denying_ends_it_at_once_and_allowing_does_not_bring_it_back(home, steward, key):
    steward("capability", "deny", "scratch")
    steward("capability", "allow", "scratch")
    with pytest.raises(Refused):
        calling(home, key)("scratch/list")


def test_entries_expire_and_never_become_memory(home, key):
    coder = calling(home, key)
    coder("scratch/put", name="draft", text="zebrafish", minutes=5)
    assert coder("scratch/get", name="draft")["text"] == "zebrafish"
    assert coder("recall/search", query="zebrafish") == coder("notes/list") == []
    with pytest.raises(NotFound):
        calling(later(home, minutes=5), key)("scratch/get", name="draft")
    job.run(later(home, minutes=5))
    assert "zebrafish" not in "".join(home.db.iterdump())


def test_the_workspace_is_bounded(home, key, monkeypatch):
    monkeypatch.setattr(scratch, "MAX_ENTRIES", 1)
    coder = calling(home, key)
    coder("scratch/put", name="a", text="one")
    coder("scratch/put", name="a", text="two")
    with pytest.raises(Refused, match="limit"):
        coder("scratch/put", name="b", text="three")
    coder("scratch/delete", name="a")
    assert coder("scratch/put", name="b", text="three")["text"] == "three"
