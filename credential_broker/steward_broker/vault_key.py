"""The vault's key, which is never in the home: a copy of the home holds no usable secret."""

import hashlib
import os
import secrets
from pathlib import Path
from typing import Literal

from steward_broker.refusal import Refusal
from steward_broker.store import Store
from steward_protocol.files import write_atomically

KeySource = Literal["systemd", "keyring", "file"]

_CREDENTIAL = "steward-vault-key"
_KEYRING_ENTRY = ("steward", "vault-key")
_SHORTEST_SECRET = 32


def find_key(source: KeySource, home: Path) -> bytes | None:
    """None when the key is gone. A key that is only out of reach is refused, so that it is never replaced."""
    secret = _from_systemd()
    if secret is None and source == "systemd":
        raise Refusal("vault_locked", f"The vault's key is the systemd credential {_CREDENTIAL}. Run with it loaded.")
    if secret is None:
        secret = _from_keyring() if source == "keyring" else _from_file(home)
    # Measured before it is stripped, as random bytes may begin or end with what looks like a space.
    if secret is not None and (len(secret) < _SHORTEST_SECRET or secret.isspace()):
        raise Refusal("vault_locked", f"The vault's key ({source}) needs at least {_SHORTEST_SECRET} random bytes.")
    return hashlib.sha256(secret.strip()).digest() if secret else None


def provide_key(home: Path) -> KeySource:
    """Make sure that there is a key, in the best place that this machine offers. One user's homes share it."""
    if _from_systemd() is not None:
        return "systemd"
    folder = _key_file(home).parent
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with Store(folder).lock("vault-key"):
        if _from_file(home) is not None:
            return "file"
        if _provide_in_keyring():
            return "keyring"
        write_atomically(_key_file(home), secrets.token_hex(32))
        return "file"


def _from_systemd() -> bytes | None:
    folder = os.environ.get("CREDENTIALS_DIRECTORY")
    return path.read_bytes() if folder and (path := Path(folder, _CREDENTIAL)).exists() else None


def _from_keyring() -> bytes | None:
    import keyring  # Slow to load, and not needed for a key that is kept elsewhere.

    try:
        secret = keyring.get_password(*_KEYRING_ENTRY)
    except Exception:  # Backends raise their own D-Bus errors.
        raise Refusal("vault_locked", "The vault's key is in your keyring. Unlock it and try again.") from None
    return secret.encode() if secret else None


def _provide_in_keyring() -> bool:
    import keyring  # Slow to load, and not needed for a key that is kept elsewhere.

    try:
        if _from_keyring() is None:
            keyring.set_password(*_KEYRING_ENTRY, secrets.token_hex(32))
        return _from_keyring() is not None
    except Exception:
        return False


def _key_file(home: Path) -> Path:
    path = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "steward" / "vault.key"
    if path.resolve().is_relative_to(home.resolve()):
        raise Refusal("vault_locked", f"The vault's key, {path}, would be inside the home. Move STEWARD_HOME.")
    return path


def _from_file(home: Path) -> bytes | None:
    path = _key_file(home)
    if not path.exists():
        return None
    if path.stat().st_mode & 0o077:
        raise Refusal("vault_locked", f"Other users can read the vault's key. Run: chmod 600 {path}")
    return path.read_bytes()
