"""Lease a batch, answer it, and go on until the core has no more."""

import importlib
import sys
import typing

from steward_agent.link import Outage, Unanswerable, connect
from steward_protocol.proposals import Envelope, Lease


def work(agent: str) -> None:
    with connect("proposals") as core:
        while (response := core.post("/v1/proposals/lease").raise_for_status()).status_code == 200:
            lease = Lease.model_validate_json(response.content)
            core.post(f"/v1/proposals/{lease.id}", content=_answer(agent, lease).model_dump_json())


def _answer(agent: str, lease: Lease) -> Envelope:
    """`steward_agent.<kind>.<agent>` has `propose(batch)`, whose annotation says how to read the batch."""
    propose = importlib.import_module(f"steward_agent.{lease.kind}.{agent}").propose
    try:
        batch = typing.get_type_hints(propose)["batch"].model_validate(lease.batch)
        return Envelope(version=1, proposal=propose(batch).model_dump(mode="json"))
    except Outage:
        return Envelope(version=1, failure="outage")
    except Unanswerable:
        return Envelope(version=1, failure="unanswerable")
    except Exception as error:
        # Only the type: an exception's text may quote the message.
        print(f"A {lease.kind} batch raised {type(error).__name__}.", file=sys.stderr)
        return Envelope(version=1, failure="crashed")
