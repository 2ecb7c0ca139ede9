"""Lease a batch, answer it, and go on until the core has no more."""

import sys
import time
import typing
from collections.abc import Callable
from functools import cache

from pydantic import BaseModel

from steward_agent.link import Outage, Post, Unanswerable, posting_to_core
from steward_protocol.proposals import Envelope, Lease
from steward_protocol.spans import Timing


def work(agent: str, places: int) -> None:
    """Keep up to `places` batches in hand. An answer may free more, so ask again after each."""
    with posting_to_core() as post:
        if places > 1:
            _work_in_threads(agent, places, post)
        else:
            while lease := _lease(post):
                _hand_in(post, lease, _envelope_json(agent, lease))


def _work_in_threads(agent: str, places: int, post: Post) -> None:
    from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait  # One place needs none of it.

    in_hand: dict[Future[str], Lease] = {}
    with ThreadPoolExecutor(places) as pool:
        while True:
            while len(in_hand) < places and (lease := _lease(post)):
                in_hand[pool.submit(_envelope_json, agent, lease)] = lease
            if not in_hand:
                return
            for answered in wait(in_hand, return_when=FIRST_COMPLETED).done:
                _hand_in(post, in_hand.pop(answered), answered.result())


def _lease(post: Post) -> Lease | None:
    status, body = post("/v1/proposals/lease", b"")
    if not 200 <= status < 300:
        raise ConnectionError(f"A request for a lease got the status {status}.")
    return Lease.model_validate_json(body) if status == 200 else None


def _hand_in(post: Post, lease: Lease, envelope: str) -> None:
    post(f"/v1/proposals/{lease.id}", envelope.encode())


def _envelope_json(agent: str, lease: Lease) -> str:
    start = time.time_ns()
    try:
        envelope = _answer(agent, lease)
        return envelope.model_copy(update={"timing": Timing(start=start, end=time.time_ns())}).model_dump_json()
    except Exception as error:
        # Only the type: an exception's text may quote the message.
        print(f"A {lease.kind} batch raised {type(error).__name__}.", file=sys.stderr)
        return Envelope(version=1, failure="crashed").model_dump_json()


def _answer(agent: str, lease: Lease) -> Envelope:
    propose = proposer(lease.kind, agent)
    batch = _batch_model(propose).model_validate(lease.batch)
    try:
        return Envelope(version=1, proposal=propose(batch).model_dump(mode="json"))
    except Outage as outage:
        return Envelope(version=1, failure="outage", outage=outage.reason)
    except Unanswerable:
        return Envelope(version=1, failure="unanswerable")


@cache
def _batch_model(propose: Callable[..., BaseModel]) -> type[BaseModel]:
    """The annotation of `propose(batch)` says how to read the batch."""
    model: type[BaseModel] = typing.get_type_hints(propose)["batch"]
    return model


def proposer(kind: str, agent: str) -> Callable[..., BaseModel]:
    """The function that answers one kind of batch. It is imported late, so that a role loads only its own code."""
    propose: Callable[..., BaseModel]
    match kind, agent:
        case "triage", "builtin":
            from steward_agent.triage.builtin import propose
        case "triage", "model":
            from steward_agent.triage.model import propose
        case "memory", "builtin":
            from steward_agent.memory.builtin import propose
        case "memory", "model":
            from steward_agent.memory.model import propose
        case "answer", "builtin":
            from steward_agent.answer.builtin import propose
        case "answer", "model":
            from steward_agent.answer.model import propose
        case "draft", "model":
            from steward_agent.draft.model import propose
        case "about", "model":
            from steward_agent.about.model import propose
        case "collect", "collector":
            from steward_agent.collect.collector import propose
        case "extract", "extractor":
            from steward_agent.extract.extractor import propose
        case _:
            raise LookupError(f"{agent} does not answer {kind} batches")
    return propose
