"""The internal API's messages: a lease, the envelope that answers it, and a refusal."""

from typing import Literal

from pydantic import JsonValue

from steward_protocol.base import Closed
from steward_protocol.spans import Timing

MAX_ENVELOPE_BYTES = 16 * 1024 * 1024

BatchKind = Literal["triage", "memory", "answer", "draft", "about", "collect", "extract"]
Judge = Literal["builtin", "model"]
AgentName = Literal["builtin", "model", "collector", "extractor"]
Link = Literal["proposals", "broker"]
OutageReason = Literal["unreachable", "timeout", "rate_limited", "daily_cap", "unauthorized", "denied", "server_error"]


class Lease(Closed):
    version: Literal[1] = 1
    id: str
    kind: BatchKind
    batch: dict[str, JsonValue]


class Envelope(Closed):
    """A proposal, or why there is none. An `outage` is not the batch's fault and costs it no try."""

    version: Literal[1]
    proposal: dict[str, JsonValue] | None = None
    failure: Literal["outage", "unanswerable", "crashed"] | None = None
    outage: OutageReason = "unreachable"
    """What kind of outage, when that is the failure."""
    timing: Timing | None = None
    """When the agent worked on it, for the core to pass on as a span."""


class Refused(Closed):
    refused: str
    """The reason, as the audit trail has it."""
