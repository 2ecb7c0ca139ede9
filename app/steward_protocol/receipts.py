"""What the broker signs. A signature covers a label and the exact text, so checking needs no canonical form."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from steward_protocol.base import Closed
from steward_protocol.reads import Read

Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Purpose = Literal["receipt", "checkpoint", "digest", "secret"]


class Signed(Closed):
    payload: Annotated[str, Field(max_length=64_000)]
    key: Digest
    """The signer's Ed25519 public key, in hex. It proves nothing until it is compared with a key that is trusted."""
    signature: Annotated[str, Field(pattern=r"^[0-9a-f]{128}$")]


class Receipt(Closed):
    """The broker's word that this response answered this request, made with a credential that matched its pin."""

    request: Read
    account: str
    scopes: list[str]
    policy: str
    sequence: int
    at: AwareDatetime
    status: int
    retry_after: int | None
    body_sha256: Digest


class Checkpoint(Closed):
    """How long the audit trail was, and its last hash. A trail that was cut or rewritten since cannot match."""

    length: Annotated[int, Field(ge=0, lt=2**63)]
    head: Annotated[str, Field(max_length=64)]
    at: AwareDatetime


class DigestToSign(Closed):
    digest: Digest


def signed_bytes(purpose: Purpose, payload: str) -> bytes:
    """The label keeps a signature made for one purpose from passing as another."""
    return f"steward/{purpose}/v1\n{payload}".encode()
