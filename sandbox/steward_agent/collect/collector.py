"""Fetch one page and hand it on unchanged: any change would break its receipt."""

import functools

import httpx

from steward_agent.link import Outage, connect
from steward_protocol.collect import CollectBatch, CollectProposal, Fault

_BY_REASON: dict[str, Fault] = {
    "credential_refused": "refused",
    "drift": "refused",
    "not_approved": "refused",
    "bad_policy": "refused",
    "vault_locked": "refused",
    "response_too_large": "too_large",
    "timeout": "too_slow",
    "redirect": "redirected",
}
_BY_STATUS: dict[int, Fault] = {403: "not_allowed", 429: "rate_limited"}


def propose(batch: CollectBatch) -> CollectProposal:
    try:
        response = _broker().post("/v1/read", json=batch.read.model_dump(mode="json"))
    except httpx.TransportError as error:
        raise Outage("unreachable") from error
    if response.is_success:
        return CollectProposal.model_validate_json(response.content)
    fault = _BY_REASON.get(response.json()["reason"]) or _BY_STATUS.get(response.status_code, "unreachable")
    return CollectProposal(fault=fault, retry_after=response.headers.get("retry-after"))


@functools.cache
def _broker() -> httpx.Client:
    return connect("broker")
