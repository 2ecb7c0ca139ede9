import json

import pytest

from steward.store import audit, keys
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
