import json
from dataclasses import replace
from datetime import timedelta

import pytest

from steward.store import audit, keys
from steward.store.home import Home
from steward.store.keys import Forbidden, UnknownKey


def test_a_key_is_shown_once_and_kept_only_as_a_hash(home, steward):
    made = json.loads(steward("key", "create", "--scope", "correct", "--scope", "read", "--json").stdout)
    assert keys.authenticate(home, made["key"]).scopes == ("read", "correct")
    assert made["key"] not in steward("key", "list", "--json").output + steward("key", "list").output
    assert not any(made["key"].encode() in path.read_bytes() for path in home.path.rglob("*") if path.is_file())


def test_revoking_works_at_once_and_a_repeat_changes_nothing(home, steward):
    (first, revoked), (_, kept) = keys.create(home, ["read"]), keys.create(home, ["read"])
    steward("key", "revoke", first.id)
    steward("key", "revoke", first.id)
    for secret in (revoked, "", "stw_\ud800", kept[:-1]):
        with pytest.raises(UnknownKey):
            keys.authenticate(home, secret)
    assert keys.authenticate(home, kept).revoked is False
    assert [event.action for event in audit.events(home, action="key")] == ["key_revoked", "key_created", "key_created"]


def test_a_key_needs_the_scope_and_for_mail_the_home_owner(home):
    key, _ = keys.create(home, ["read"], owner="Guest")
    key.require("read", of_home_owner=False)
    with pytest.raises(Forbidden, match="belongs to guest"):
        key.require("read")
    with pytest.raises(Forbidden, match="lacks the export scope"):
        key.require("export", of_home_owner=False)


def test_bad_input_makes_no_key(home, steward):
    steward("key", "create", code=2)
    steward("key", "create", "--scope", "admin", code=2)
    steward("key", "create", "--scope", "read", "--owner", "me/you", code=2)
    steward("key", "revoke", 10**30, code=2)
    assert keys.list_keys(home) == []


def later(home, **span):
    return Home(home.path, replace(home.settings, now=(home.now() + timedelta(**span)).isoformat()))


def test_a_key_stops_at_its_expiry(home, steward):
    secret = json.loads(steward("key", "create", "--scope", "read", "--expires", "3d", "--json").stdout)["key"]
    assert keys.authenticate(later(home, days=2), secret) and keys.working(later(home, days=2))
    with pytest.raises(UnknownKey, match="expired"):
        keys.authenticate(later(home, days=4), secret)
    assert keys.working(later(home, days=4)) == []
    for wrong in ("2001-01-01", "whenever", ""):
        steward("key", "create", "--scope", "read", "--expires", wrong, code=2)


def test_the_last_use_is_noted_while_another_holds_the_write_lock(home, steward):
    (_, secret), _ = keys.create(home, ["read"]), keys.create(home, ["read"])
    for hours in (1, 5):
        reader = later(home, hours=hours)
        reader.db.execute("PRAGMA busy_timeout = 0")
        with home.transaction():
            keys.authenticate(reader, secret)
        assert [key.last_used_at for key in keys.list_keys(home)] == [reader.now(), None]
    assert f"last used {reader.now():%Y-%m-%d %H:%M}" in steward("key", "list").output
