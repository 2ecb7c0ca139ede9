"""Secrets at rest: a file for each entry, sealed with AES-GCM under its own name so that two cannot be exchanged."""

import json
import os
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from steward_broker.refusal import Refusal
from steward_broker.store import Store
from steward_broker.vault_key import find_key, provide_key
from steward_protocol.files import write_atomically

_NONCE_BYTES = 12


class Vault:
    """Entries are read from disk each time. Hold `store.lock(...)` around a read that leads to a write."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._home = store.folder.parent
        self._folder = store.folder / "vault"
        self._key: bytes | None = None

    def get(self, name: str) -> dict[str, Any] | None:
        try:
            sealed = (self._folder / name).read_bytes()
        except FileNotFoundError:
            return None
        try:
            cipher = AESGCM(self._existing_key() or b"")
            return dict(json.loads(cipher.decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], name.encode())))
        except (InvalidTag, ValueError):
            raise Refusal(
                "vault_unreadable",
                f"The vault's entry for {name} was altered, or its key is lost. Disconnect, then connect again.",
            ) from None

    def put(self, name: str, value: dict[str, Any]) -> None:
        with self._store.lock("vault"):
            if self._existing_key() is None:
                self._store.write("vault-key", {"source": provide_key(self._home)})
        nonce = os.urandom(_NONCE_BYTES)
        sealed = AESGCM(self._existing_key() or b"").encrypt(nonce, json.dumps(value).encode(), name.encode())
        write_atomically(self._folder / name, nonce + sealed)

    def delete(self, name: str) -> bool:
        """Whether there was such an entry. It needs no key."""
        existed = (self._folder / name).exists()
        (self._folder / name).unlink(missing_ok=True)
        return existed

    def _existing_key(self) -> bytes | None:
        if self._key is None and (source := self._store.read("vault-key").get("source")):
            self._key = find_key(source, self._home)
        return self._key
