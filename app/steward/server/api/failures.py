"""One shape for every failure: `{"error": {"code", "message"}}`."""

import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from steward.base.errors import BadInput, NotFound, Refused, StewardError, Untrusted
from steward.server.api.replies import reply
from steward.store.database import explain
from steward.store.keys import Forbidden, UnknownKey


class WrongPlace(Untrusted):
    """The request came from, or was meant for, somewhere other than this machine."""

    code = "wrong_place"


class TooLarge(BadInput):
    code = "too_large"


@dataclass(frozen=True)
class Fault:
    code: str
    message: str


@dataclass(frozen=True)
class Failure:
    error: Fault


_STATUSES: dict[type, tuple[int, str]] = {
    BadInput: (400, "bad_input: a value is wrong, or a parameter is unknown."),
    UnknownKey: (401, "unknown_key: the key is missing, wrong, expired or revoked."),
    Forbidden: (403, "forbidden: the key lacks the scope. wrong_place: Host or Origin is not allowed."),
    WrongPlace: (403, ""),
    NotFound: (404, "not_found: no such route, item, message or page."),
    Refused: (409, "refused: something else must happen first. untrusted: a credential or integrity check failed."),
    Untrusted: (409, ""),
    TooLarge: (413, "too_large: the body is over the limit."),
    StewardError: (503, "failure: the disk, the sandbox or an outside service failed. Try again."),
}
DOCUMENTED: dict[int | str, dict[str, Any]] = {
    status: {"model": Failure, "description": meaning} for status, meaning in _STATUSES.values() if meaning
}


def status_of(error: StewardError) -> int:
    return next(_STATUSES[kind][0] for kind in type(error).__mro__ if kind in _STATUSES)


def failure(status: int, code: str, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return reply(Failure(Fault(code, message)), status, headers)


def failure_for(error: StewardError) -> Response:
    challenge = {"WWW-Authenticate": "Bearer"} if isinstance(error, UnknownKey) else None
    return failure(status_of(error), error.code, str(error), challenge)


def handle_failures(app: FastAPI) -> None:
    for kind in (StewardError, RequestValidationError, HTTPException, sqlite3.Error, OSError):
        app.add_exception_handler(kind, _handle)


async def _handle(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException(status_code=404):
            return failure_for(NotFound("There is no such route. /v1/openapi.json lists them."))
        case HTTPException(status_code=405):
            advice = f"This route does not take {request.method}. /v1/openapi.json says what it takes."
            return failure(405, "method_not_allowed", advice, error.headers)
        case HTTPException():
            return failure(error.status_code, BadInput.code, error.detail, error.headers)
        case RequestValidationError():
            return failure_for(_invalid(error))
        case sqlite3.Error():
            return failure_for(explain(error))
        case OSError():
            return failure_for(StewardError(f"{error.strerror or error}. Check free space and permissions."))
        case StewardError():
            return failure_for(error)
    raise error


def _invalid(error: RequestValidationError) -> BadInput:
    faults = (f"{'.'.join(str(part)[:40] for part in fault['loc'])}: {fault['msg']}" for fault in error.errors()[:3])
    return BadInput(f"{'; '.join(faults)}. /v1/openapi.json describes each request.")
