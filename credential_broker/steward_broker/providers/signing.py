"""The broker's Ed25519 key, which never leaves the vault."""

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from steward_broker.refusal import Refusal
from steward_broker.state import State
from steward_protocol.receipts import Purpose, Signed, signed_bytes

_ENTRY = "signing-key"


class Signer:
    def __init__(self, private: Ed25519PrivateKey) -> None:
        self._private = private
        self.key = private.public_key().public_bytes_raw().hex()

    def sign(self, purpose: Purpose, payload: str) -> Signed:
        return Signed(payload=payload, key=self.key, signature=self._private.sign(signed_bytes(purpose, payload)).hex())


def load_signer(state: State, *, replace_lost: bool = False) -> Signer:
    """The key is made on first use. One that cannot be read is replaced only when the owner connects again."""
    with state.store.lock(_ENTRY):
        try:
            entry = state.vault.get(_ENTRY)
        except Refusal as refusal:
            if not (replace_lost and refusal.reason == "vault_unreadable"):
                raise
            entry = None
        if entry is None:
            entry = {"private": Ed25519PrivateKey.generate().private_bytes_raw().hex()}
            state.vault.put(_ENTRY, entry)
    return Signer(Ed25519PrivateKey.from_private_bytes(bytes.fromhex(entry["private"])))


def next_sequence(state: State) -> int:
    with state.store.changing("sequence") as counter:
        counter["last"] = sequence = int(counter.get("last", 0)) + 1
    return sequence


def skip_past(state: State, sequence: int) -> None:
    """Given the last number that the core took, so that a lost counter does not make new receipts look replayed."""
    with state.store.changing("sequence") as counter:
        counter["last"] = max(int(counter.get("last", 0)), sequence)
