"""Checking the broker's signatures. The agent never does, so its image needs no cryptography."""

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from steward_protocol.receipts import Purpose, Signed, signed_bytes


def is_signed_by(key: str, purpose: Purpose, signed: Signed) -> bool:
    """Whether the holder of `key`, a public key in hex, signed this payload for this purpose."""
    try:
        public = Ed25519PublicKey.from_public_bytes(bytes.fromhex(key))
        public.verify(bytes.fromhex(signed.signature), signed_bytes(purpose, signed.payload))
    except (InvalidSignature, ValueError):
        return False
    return signed.key == key
