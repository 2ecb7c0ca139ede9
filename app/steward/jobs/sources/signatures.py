"""The broker's signature on things other than pages: checkpoints of the audit trail, and digests."""

from datetime import UTC, datetime
from pathlib import Path

from pydantic import ValidationError

from steward.base.errors import Untrusted
from steward.base.files import read_edited
from steward.boundary.broker import running_broker
from steward.store.audit import ChainState
from steward.store.home import Home
from steward_protocol.receipts import Checkpoint, DigestToSign, Signed
from steward_protocol.signatures import is_signed_by

LAST_CHECKPOINT = "checkpoint.json"


def public_key(home: Home) -> str:
    with running_broker(home) as broker:
        return str(broker.call("GET", "/signatures/key"))


def sign_digest(home: Home, sha256: str) -> Signed:
    """Check it with `is_signed_by(key, "digest", signed)`. Its payload is the digest itself."""
    with running_broker(home) as broker:
        return Signed.model_validate(broker.call("POST", "/signatures/digest", DigestToSign(digest=sha256)))


def sign_checkpoint(home: Home, chain: ChainState) -> Signed:
    checkpoint = Checkpoint(length=chain.length, head=chain.head, at=datetime.now(UTC))
    with running_broker(home) as broker:
        return Signed.model_validate(broker.call("POST", "/signatures/checkpoint", checkpoint))


def hold_to_last_checkpoint(home: Home) -> Checkpoint | None:
    last = home.path / LAST_CHECKPOINT
    return hold_to_checkpoint(home, last, public_key(home)) if last.exists() else None


def hold_to_checkpoint(home: Home, path: Path, key: str | None = None) -> Checkpoint:
    """Raises Untrusted unless the audit trail still begins with all that it held then, as signed by `key` if given."""
    try:
        signed = Signed.model_validate_json(read_edited(path))
        checkpoint = Checkpoint.model_validate_json(signed.payload)
    except ValidationError:
        raise Untrusted(f"{path} is not a checkpoint. Use a file that `steward verify --save` wrote.") from None
    if not is_signed_by(signed.key, "checkpoint", signed):
        raise Untrusted(f"The checkpoint {path} was altered: its signature does not hold. Use another copy.")
    if key not in (None, signed.key):
        raise Untrusted(
            f"The checkpoint {path} was not signed by this broker. If the vault's key was lost and you have connected "
            "again, remove the file. Otherwise find out who replaced it."
        )
    row = home.db.execute("SELECT hash FROM audit WHERE id = ?", (checkpoint.length,)).fetchone()
    if (row[0] if row else "") != checkpoint.head:
        raise Untrusted(
            f"The audit trail was {'rewritten' if row else 'cut short'}: it had {checkpoint.length:,} events at the "
            f"checkpoint of {checkpoint.at:%Y-%m-%d %H:%M} UTC. If you put back an older ledger.db yourself, "
            f"remove {path}. Otherwise find out who changed it."
        )
    return checkpoint
