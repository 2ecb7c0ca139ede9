"""The collector's batch and its proposal."""

from typing import Annotated, Literal

from pydantic import Field

from steward_protocol.base import Closed
from steward_protocol.reads import Read
from steward_protocol.receipts import Signed

# Escaped as a JSON string, a body of this size still fits in an envelope.
MAX_BODY_BYTES = 5 * 1024 * 1024

Fault = Literal["refused", "not_allowed", "rate_limited", "unreachable", "too_large", "too_slow", "redirected"]
"""`refused` is about the credential or the approval, and `not_allowed` about this read alone."""


class CollectBatch(Closed):
    read: Read


class Page(Closed):
    body: str
    receipt: Signed


class CollectProposal(Closed):
    """A signed page, or why the broker gave none. A fault is unsigned, so it can delay a read and do no more."""

    page: Page | None = None
    fault: Fault | None = None
    retry_after: Annotated[int, Field(ge=0, le=3600)] | None = None
