"""Asking the model, through the broker, for one typed answer."""

import itertools
import json
import re
import time
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from steward_agent.link import Outage, Unanswerable, connect
from steward_protocol.inference import INFERENCE_PATH, Completion, Question
from steward_protocol.proposals import OutageReason

T = TypeVar("T", bound=BaseModel)

_MOST_RETRIES = 3
_MOST_WAITING_SECONDS = 65
_OPENING = re.compile(r'\{\s*["}]')
_REMINDER = "\n\nYour last reply was not the JSON that was asked for. Reply with that JSON object and nothing else."
_TRIFLE = Question(instructions="Reply with {}", content="{}", output_schema={"type": "object", "properties": {}})
# Either the endpoint is failing, or this one question makes it fail.
_IN_DOUBT: dict[str, OutageReason] = {"timeout": "timeout", "request_rejected": "server_error"}
_OUTAGES: dict[str, OutageReason] = {
    "unreachable": "unreachable",
    "bad_certificate": "unreachable",
    "busy": "rate_limited",
    "rate_limit": "rate_limited",
    "daily_cap": "daily_cap",
    "key_refused": "unauthorized",
}


class TooLong(Unanswerable):
    """The question or its answer does not fit. A smaller one might."""


def complete(instructions: str, content: str, output: type[T], schema: dict[str, Any] | None = None) -> T:
    """Keep `instructions` constant, for servers to cache, and describe the output in it: few show the schema.

    A `schema` narrower than that of `output` keeps a small model to the choices that make sense.
    """
    schema = schema or output.model_json_schema()
    for reminder in ("", _REMINDER):
        completion = _ask(Question(instructions=instructions, content=content + reminder, output_schema=schema))
        if (answer := read_answer(completion, output)) is not None:
            return answer
        if completion.cut_off:
            raise TooLong
    raise Unanswerable


def read_answer(completion: Completion, output: type[T]) -> T | None:
    """The last whole JSON object that fits `output`, past any reasoning, prose or code fence.

    Half an answer is never mended: what is missing from it would pass for "nothing to report".
    """
    text = completion.text.strip()
    if not text.startswith("{"):
        text = text.split("</think>", 1)[-1]
    if text.startswith("<think>") or (completion.cut_off and not text.lstrip().startswith(("{", "```"))):
        return None
    if not text.lstrip().startswith("{"):
        text = text.split("```json\n", 1)[-1]
    answer, end = None, 0
    for opening in _OPENING.finditer(text):
        if opening.start() < end:
            continue
        try:
            value, end = json.JSONDecoder(strict=False).raw_decode(text, opening.start())
            answer = output.model_validate_json(json.dumps(value))
        except ValidationError:
            continue
        except (ValueError, RecursionError):
            break  # What follows is inside a broken object, and a part must not pass for the whole.
    return answer


def _ask(question: Question) -> Completion:
    response = _post_patiently(question)
    if response.is_success:
        return Completion.model_validate_json(response.content)
    reason = _reason(response)
    if response.status_code == 413 or reason == "response_too_large":
        raise TooLong
    if reason in _IN_DOUBT:
        raise Unanswerable if _post_patiently(_TRIFLE).is_success else Outage(_IN_DOUBT[reason])
    raise Outage(_OUTAGES.get(reason, "denied" if response.status_code < 500 else "server_error"))


def _post_patiently(question: Question) -> httpx.Response:
    waited = 0.0
    for retries in itertools.count():
        try:
            with connect("broker", timeout=None) as broker:
                response = broker.post(INFERENCE_PATH, json=question.model_dump())
        except httpx.TransportError:
            raise Outage from None
        pause = float(response.headers.get("retry-after", 2**retries))
        waited += pause
        if response.status_code not in (429, 503) or retries == _MOST_RETRIES or waited > _MOST_WAITING_SECONDS:
            break
        time.sleep(pause)
    return response


def _reason(response: httpx.Response) -> str:
    try:
        return str(response.json()["reason"])
    except (ValueError, LookupError):
        return "unknown"  # OpenShell's proxy answers for itself.
