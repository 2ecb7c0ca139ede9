import shutil
from concurrent.futures import ThreadPoolExecutor

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.errors import KeyringLocked

from steward_broker.limits import spending
from steward_broker.refusal import Refusal
from steward_broker.state import State

SECRET = {"key": "sk-marmalade"}


class MemoryKeyring(KeyringBackend):
    priority = 0

    def __init__(self):
        self.secrets, self.locked = {}, False

    def get_password(self, service, username):
        if self.locked:
            raise KeyringLocked
        return self.secrets.get((service, username))

    def set_password(self, service, username, password):
        self.secrets[service, username] = password


@pytest.fixture
def key_file(tmp_path):
    return tmp_path / "config/steward/vault.key"


def refusal_of(action):
    with pytest.raises(Refusal) as caught:
        action()
    return caught.value


def test_the_home_holds_neither_secret_nor_key(home, key_file):
    State(home.path).vault.put("model", SECRET)
    assert State(home.path).vault.get("model") == SECRET
    assert key_file.stat().st_mode & 0o777 == 0o600
    everything = b"".join(path.read_bytes() for path in home.path.rglob("*") if path.is_file())
    assert b"marmalade" not in everything and key_file.read_bytes() not in everything


def test_an_entry_copied_over_another_does_not_open(home):
    vault = State(home.path).vault
    vault.put("model", SECRET)
    shutil.copy(home.path / "broker/vault/model", home.path / "broker/vault/slack")
    assert refusal_of(lambda: vault.get("slack")).reason == "vault_unreadable"


def test_a_key_that_others_can_read_is_refused(home, key_file):
    State(home.path).vault.put("model", SECRET)
    key_file.chmod(0o644)
    assert "chmod 600" in str(refusal_of(lambda: State(home.path).vault.get("model")))


def test_a_key_is_never_made_inside_the_home(home, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home.path / "config"))
    assert "inside the home" in str(refusal_of(lambda: State(home.path).vault.put("model", SECRET)))


def test_after_the_key_is_lost_connecting_again_works(home, key_file):
    State(home.path).vault.put("model", SECRET)
    key_file.unlink()
    vault = State(home.path).vault
    assert refusal_of(lambda: vault.get("model")).reason == "vault_unreadable"
    vault.put("model", SECRET)
    assert vault.get("model") == SECRET


def test_the_keyring_is_preferred_and_a_locked_one_is_never_replaced(home, key_file, monkeypatch):
    ring = MemoryKeyring()
    monkeypatch.setattr(keyring.core, "_keyring_backend", ring)
    State(home.path).vault.put("model", SECRET)
    ring.locked = True
    assert refusal_of(lambda: State(home.path).vault.put("slack", SECRET)).reason == "vault_locked"
    ring.locked = False
    assert State(home.path).vault.get("model") == SECRET
    assert ring.secrets and not key_file.exists()


def test_a_systemd_credential_is_the_key(home, tmp_path, key_file, monkeypatch):
    (tmp_path / "steward-vault-key").write_text("0123456789abcdef" * 4)
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(tmp_path))
    State(home.path).vault.put("model", SECRET)
    assert State(home.path).vault.get("model") == SECRET and not key_file.exists()
    monkeypatch.delenv("CREDENTIALS_DIRECTORY")
    assert "systemd credential" in str(refusal_of(lambda: State(home.path).vault.get("model")))


def test_a_credential_of_32_raw_bytes_is_enough_whatever_they_are(home, tmp_path, monkeypatch):
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(tmp_path))
    for too_little in (b"short", b"\n" * 32):
        (tmp_path / "steward-vault-key").write_bytes(too_little)
        assert "32 random bytes" in str(refusal_of(lambda: State(home.path).vault.put("model", SECRET)))
    (tmp_path / "steward-vault-key").write_bytes(bytes(range(9, 41)))  # It begins with a tab.
    State(home.path).vault.put("model", SECRET)
    assert State(home.path).vault.get("model") == SECRET


def test_brokers_at_once_cannot_pass_the_daily_cap_together(home):
    def spend(_):
        try:
            with spending(State(home.path).store, 100, daily_cap=1000):
                return True
        except Refusal:
            return False

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(spend, range(30))) == 10
