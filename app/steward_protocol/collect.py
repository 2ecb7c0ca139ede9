"""The collector's batch and its proposal."""

from typing import Literal

from steward_protocol.base import Closed
from steward_protocol.reads import Read
from steward_protocol.receipts import Signed

# Escaped as a JSON string, a body of this size still fits in an envelope.
MAX_BODY_BYTES = 6 * 1024 * 1024

Fault = Literal["credential_refused", "not_allowed", "unreachable", "too_large"]


class CollectBatch(Closed):
    read: Read
    wait_seconds: float = 0
    """How long the service asked to be left alone."""


class Page(Closed):
    body: str
    receipt: Signed


class CollectProposal(Closed):
    """A signed page, or why the broker gave none. A fault is unsigned, so it can delay a read and do no more."""

    page: Page | None = None
    fault: Fault | None = None
