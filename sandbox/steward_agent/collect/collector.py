"""Fetch one page and hand it on unchanged: any change would break its receipt."""

import functools
import time

import httpx

from steward_agent.link import Outage, connect
from steward_protocol.collect import CollectBatch, CollectProposal


def propose(batch: CollectBatch) -> CollectProposal:
    time.sleep(batch.wait_seconds)
    try:
        response = _broker().post("/v1/read", json=batch.read.model_dump(mode="json"))
    except httpx.TransportError as error:
        raise Outage from error
    if response.status_code == httpx.codes.FORBIDDEN:
        return CollectProposal(fault="not_allowed")
    return CollectProposal.model_validate_json(response.raise_for_status().content)


@functools.cache
def _broker() -> httpx.Client:
    return connect("broker")
