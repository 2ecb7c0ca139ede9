"""Asking the model one question, within the day's tokens."""

import json
from dataclasses import dataclass

from steward_broker import upstream
from steward_broker.inference import chat
from steward_broker.limits import spending
from steward_broker.refusal import Refusal
from steward_broker.store import Store
from steward_protocol.control import Dialect, ModelEndpoint
from steward_protocol.inference import Completion, Question
from steward_protocol.policy import Inference, Policy

_LEAST_ROOM_TO_ANSWER = 256


@dataclass(frozen=True)
class ModelReply:
    completion: Completion
    dialect: Dialect
    tokens: int
    thought: bool


def limits_for(policy: Policy, url: str) -> Inference:
    """The limits for a model at `url`, if the policy allows one there."""
    limits = policy.judge.inference
    if limits is None:
        raise Refusal("service_not_allowed", "The policy allows no model. See `steward policy review`.")
    if not limits.allows(url):
        allowed = ", ".join(limits.origins) or "no address"
        raise Refusal("host_not_allowed", f"The policy allows a model at {allowed} only. See `steward policy review`.")
    return limits


def authorization(key: str | None) -> dict[str, str]:
    return {"Authorization": f"Bearer {key}"} if key else {}


def ask(store: Store, limits: Inference, model: ModelEndpoint, key: str | None, question: Question) -> ModelReply:
    """A server that rejects one way of asking for JSON is asked in the next, looser one."""
    *stricter, loosest = chat.DIALECTS[chat.DIALECTS.index(model.dialect) :]
    for dialect in stricter:
        try:
            return ask_in(dialect, store, limits, model, key, question)
        except Refusal as refusal:
            if refusal.reason != "request_rejected":
                raise
    return ask_in(loosest, store, limits, model, key, question)


def ask_in(
    dialect: Dialect, store: Store, limits: Inference, model: ModelEndpoint, key: str | None, question: Question
) -> ModelReply:
    messages = chat.request_body(model, dialect, question, 0)["messages"]
    prompt_tokens = sum(chat.estimate_tokens(message["content"]) for message in messages)
    room = limits.max_output_tokens
    if model.context_tokens:
        if model.context_tokens - prompt_tokens < _LEAST_ROOM_TO_ANSWER:
            raise Refusal("too_long", "The request does not fit the model's context window.", 413)
        room = min(room, model.context_tokens - prompt_tokens)
    body = json.dumps(chat.request_body(model, dialect, question, room)).encode()
    headers = {"Content-Type": "application/json", **authorization(key)}

    # Some servers bill for the schema, which is the agent's to fill.
    schema_tokens = chat.estimate_tokens(json.dumps(question.output_schema))
    with spending(store, prompt_tokens + schema_tokens + room, limits.daily_tokens) as spend:
        try:
            reply = upstream.fetch("POST", f"{model.url}/chat/completions", limits, headers=headers, content=body)
            if reply.status != 200:
                raise chat.failure(reply.status, reply.body, reply.headers.get("retry-after", ""))
            untrusted = reply.json()
            completion, usage = chat.read_completion(untrusted)
        except Refusal as refusal:
            # An answer that was too slow or too large was still worked on, and may be billed in full.
            if refusal.reason not in ("timeout", "response_too_large"):
                spend.tokens = 0
            raise
        counted = usage or chat.Usage(prompt_tokens, chat.estimate_tokens(completion.text))
        spend.tokens = counted.prompt_tokens + counted.completion_tokens
    if usage and chat.was_cut("\n".join(message["content"] for message in messages), usage.prompt_tokens):
        raise Refusal("prompt_cut", "The server read only a part of the request, so its answer is not used.", 413)
    return ModelReply(completion, dialect, spend.tokens, chat.shows_thinking(untrusted, completion))
