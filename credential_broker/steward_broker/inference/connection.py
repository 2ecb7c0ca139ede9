"""Which model is connected. Its address is in a plain file that the core can read; its key is in the vault."""

import re
from typing import Any
from urllib.parse import urlsplit

from pydantic import ValidationError

from steward_broker import upstream
from steward_broker.inference.asking import authorization, limits_for
from steward_broker.inference.chat import failure
from steward_broker.inference.probing import Probe
from steward_broker.refusal import Refusal
from steward_broker.state import State
from steward_protocol.control import ModelEndpoint, ModelRequest
from steward_protocol.policy import Inference, origin_of

_REMEDIES = {
    "unreachable": "Start the server, or correct the address.",
    "key_refused": "Give a valid key with --ask-key or --key-stdin.",
    "model_not_found": "Check --model, and that the address is the API's base, which usually ends in /v1.",
    "not_a_model": "Check that the address is the API's base, which usually ends in /v1.",
    "too_long": "Give the size of the window with --context-tokens.",
    "redirect": "Give the address that it redirects to.",
}


def connected_model(state: State) -> ModelEndpoint | None:
    try:
        return ModelEndpoint.model_validate(stored) if (stored := state.store.read("model")) else None
    except ValidationError:
        raise Refusal("state_damaged", "The model's record is damaged. Run `steward connect model` again.") from None


def key_for(state: State, model: ModelEndpoint) -> str | None:
    """A key goes only to the address that it was given for, even if another is approved."""
    if not model.has_key:
        return None
    entry = state.vault.get("model")
    if entry is None or entry["url"] != model.url:
        raise Refusal("key_not_for_endpoint", "There is no key for this endpoint. Run `steward connect model` again.")
    return str(entry["key"])


def connect_model(state: State, request: ModelRequest) -> ModelEndpoint:
    """Test the endpoint with a fixed question that holds nothing of the owner's. A failure changes nothing."""
    url = _base_url(request.url)
    if request.key and not re.fullmatch(r"[!-~]{1,8000}", request.key):
        raise Refusal("bad_key", "An API key is one word of plain ASCII. Copy it again.", 400)
    limits = limits_for(state.policy_file().policy, url)
    try:
        model = Probe(state.store, limits, request.key).run(_described(url, request, limits))
    except Refusal as refusal:
        remedy = _REMEDIES.get(refusal.reason, "")
        raise Refusal(refusal.reason, f"{refusal} {remedy}".strip(), refusal.status) from None
    with state.store.lock("model"):
        if request.key:
            state.vault.put("model", {"url": url, "key": request.key})
        else:
            state.vault.delete("model")
        state.store.write("model", model.model_dump())
    return model


def disconnect_model(state: State) -> str | None:
    with state.store.lock("model"):
        was_connected = state.store.delete("model")
        revoke = " Its key is deleted here; revoke it with its provider too." if state.vault.delete("model") else ""
    return f"The built-in judge takes over.{revoke}" if was_connected else None


def _base_url(text: str) -> str:
    text = text.strip()
    try:
        origin, parts = origin_of(text), urlsplit(text)
        if parts.query or parts.fragment or not re.fullmatch(r"[!-~]*", parts.path):
            raise ValueError("it must have no query, and no spaces")
    except ValueError as error:
        example = "http://127.0.0.1:11434/v1"
        raise Refusal("bad_url", f"That address cannot be used: {error}. One looks like {example}", 400) from None
    return origin + (parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1")


def _described(url: str, request: ModelRequest, limits: Inference) -> ModelEndpoint:
    """The name and window that the owner gave, or else what the server lists."""
    reply = upstream.fetch("GET", f"{url}/models", limits, headers=authorization(request.key))
    if reply.status in (401, 403) and not request.name:
        raise failure(reply.status, reply.body, "")
    served: dict[str, Any] = {}
    match reply.json():
        case {"data": list(entries)}:
            served = {str(each["id"]): each for each in entries if isinstance(each, dict) and each.get("id")}
    if not request.name and len(served) != 1:
        choices = f"It serves: {', '.join(sorted(served)[:20])}" if served else "The endpoint lists none."
        raise Refusal("model_not_named", f"Name the model with --model. {choices}", 400)
    name = request.name or next(iter(served))
    if not name.isprintable():
        raise Refusal("model_not_named", "The model's name must be one line of text. Give it with --model.", 400)
    window = request.context_tokens
    match served.get(name):
        case {"max_model_len": int(size)} | {"context_length": int(size)} | {"meta": {"n_ctx": int(size)}}:
            window = window or size
    return ModelEndpoint(url=url, name=name, has_key=bool(request.key), context_tokens=window)
