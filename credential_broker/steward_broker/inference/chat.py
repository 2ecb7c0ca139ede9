"""The chat-completions wire format. Every request is built here from nothing; none of the agent's is forwarded."""

import json
import re
from dataclasses import dataclass
from typing import Any, get_args
from urllib.parse import urlsplit

from pydantic import JsonValue

from steward_broker.refusal import Refusal
from steward_protocol.control import Dialect, ModelEndpoint, Thinking
from steward_protocol.inference import Completion, Question

DIALECTS: tuple[Dialect, ...] = get_args(Dialect)
THINKING_BOUNDS: dict[Thinking, dict[str, Any]] = {
    "off": {"reasoning_effort": "none"},
    "off_in_template": {"chat_template_kwargs": {"enable_thinking": False}},
    "low": {"reasoning_effort": "low"},
}
"""Tightest first."""

_STORES_BY_DEFAULT = "api.openai.com"  # Told not to, even if it was connected before `takes_store` was tested.
_LEAST_CUT_PROMPT = 1000  # Below this, a low count is likelier to leave out cached tokens.
_USUAL_WINDOWS = [2**power for power in range(10, 21)]
_MAX_SCHEMA_DEPTH = 12
_LOCAL_REFERENCE = re.compile(r"#/\$defs/[\w-]+")
_SCALAR_KEYWORDS = {"type", "enum", "const", "required", "format", "minimum", "maximum", "minItems", "maxItems"}
_MAX_GRAMMAR_REPEATS = 1000
_ABOUT_CONTEXT = re.compile(
    r"context[ _-]?(length|size|window)|maximum context|too many tokens|(prompt|input) is too long|max_model_len", re.I
)


@dataclass(frozen=True)
class Usage:
    prompt_tokens: int
    completion_tokens: int


def was_cut(prompt: str, tokens_read: int) -> bool:
    """Whether the server read less than it was sent, which Ollama does without saying so.

    A word takes at least one token. A smaller cut shows as a count that just fills a window of a usual size.
    """
    if tokens_read < _LEAST_CUT_PROMPT:
        return False
    fills_a_window = any(abs(tokens_read - window) <= 4 for window in _USUAL_WINDOWS)
    return tokens_read < 0.9 * len(re.findall(r"\w+", prompt)) or (
        fills_a_window and tokens_read < estimate_tokens(prompt)
    )


def estimate_tokens(text: str) -> int:
    """On the high side for English, and about right for scripts that take three bytes a character."""
    return len(text.encode(errors="replace")) // 3 + 1


def plain_schema(untrusted: JsonValue, depth: int = 0) -> dict[str, Any]:
    """A schema rebuilt from known keywords. A server may fetch a `$ref`, so only local ones pass."""
    if not isinstance(untrusted, dict) or depth > _MAX_SCHEMA_DEPTH:
        raise Refusal("bad_schema", status=400)
    schema: dict[str, Any] = {}
    for keyword, value in untrusted.items():
        if keyword in ("properties", "$defs") and isinstance(value, dict):
            schema[keyword] = {name: plain_schema(each, depth + 1) for name, each in value.items()}
        elif keyword in ("anyOf", "prefixItems") and isinstance(value, list):
            schema[keyword] = [plain_schema(each, depth + 1) for each in value]
        elif keyword in ("items", "additionalProperties"):
            schema[keyword] = value if isinstance(value, bool) else plain_schema(value, depth + 1)
        elif keyword == "$ref":
            if not _LOCAL_REFERENCE.fullmatch(str(value)):
                raise Refusal("bad_schema", status=400)
            schema[keyword] = value
        elif keyword in ("minLength", "maxLength") and isinstance(value, int) and value <= _MAX_GRAMMAR_REPEATS:
            schema[keyword] = value
        elif keyword in _SCALAR_KEYWORDS:
            if any(isinstance(each, dict | list) for each in (value if isinstance(value, list) else [value])):
                raise Refusal("bad_schema", status=400)
            schema[keyword] = value
    return schema


def request_body(model: ModelEndpoint, dialect: Dialect, question: Question, max_tokens: int) -> dict[str, Any]:
    schema = question.output_schema
    instructions = question.instructions
    if dialect in ("json_object", "plain"):
        instructions += f"\n\nReply with one JSON object of this schema: {json.dumps(schema, separators=(',', ':'))}"
    formats = {
        "json_schema": {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}},
        "json_object_with_schema": {"type": "json_object", "schema": schema},
        "json_object": {"type": "json_object"},
    }
    usual = {"max_tokens": max_tokens, "temperature": 0}
    may_store = model.takes_store or urlsplit(model.url).hostname == _STORES_BY_DEFAULT
    return {
        "model": model.name,
        "messages": [{"role": "system", "content": instructions}, {"role": "user", "content": question.content}],
        **({"max_completion_tokens": max_tokens} if model.reasoning_parameters else usual),
        **({"response_format": formats[dialect]} if dialect in formats else {}),
        **({"store": False} if may_store else {}),
        **THINKING_BOUNDS.get(model.thinking, {}),
    }


def read_completion(untrusted: Any) -> tuple[Completion, Usage | None]:
    """The text alone, without tool calls or reasoning, and the tokens that the server says it took."""
    try:
        choice = untrusted["choices"][0]
        content = choice["message"].get("content") or ""
        text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
        completion = Completion(
            text=text.encode(errors="replace").decode(), cut_off=choice.get("finish_reason") == "length"
        )
    except (LookupError, TypeError, AttributeError):
        raise Refusal("not_a_model", "The endpoint's answer is not a chat completion.", 502) from None
    match untrusted.get("usage"):
        case {"prompt_tokens": int(prompt), "completion_tokens": int(written)} if prompt > 0 and written >= 0:
            return completion, Usage(prompt, written)
    return completion, None


def shows_thinking(untrusted: dict[str, Any], completion: Completion) -> bool:
    """For an answer that `read_completion` has accepted."""
    match untrusted:
        case {"usage": {"completion_tokens_details": {"reasoning_tokens": int(tokens)}}} if tokens > 0:
            return True
    message = untrusted["choices"][0]["message"]
    before, closed, _ = completion.text.partition("</think>")
    inline = before.replace("<think>", "") if closed or "<think>" in before else ""
    return any(str(each or "").strip() for each in (message.get("reasoning"), message.get("reasoning_content"), inline))


def failure(status: int, untrusted_body: bytes, retry_after: str) -> Refusal:
    """What an error from the server means. Its text may quote the prompt or the key, so none is passed on."""
    text = untrusted_body[:4000].decode(errors="replace")
    if status in (401, 402, 403):
        return Refusal("key_refused", f"The endpoint refused the API key (HTTP {status}).", 502)
    if status in (404, 405):
        return Refusal("model_not_found", f"The endpoint has no such model or route (HTTP {status}).", 502)
    if status in (408, 429, 502, 503, 504, 529):
        wait = int(retry_after) if re.fullmatch(r"[0-9]{1,6}", retry_after) else None
        return Refusal("busy", f"The endpoint is busy (HTTP {status}).", 503, retry_after=wait)
    if status == 413 or _ABOUT_CONTEXT.search(text):
        return Refusal("too_long", "The request does not fit the model's context window.", 413)
    if "max_completion_tokens" in text or ("temperature" in text and "support" in text):
        return Refusal("parameters_refused", "The endpoint refused the sampling parameters.", 502)
    return Refusal("request_rejected", f"The endpoint rejected the request (HTTP {status}).", 502)
