"""What every request from an agent passes through, whatever its route: token, approval, size, then one log line."""

import hmac
import time
from collections import Counter, deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from steward_broker import log
from steward_broker.approval import require_approval
from steward_broker.exchange import Exchange
from steward_broker.refusal import Refusal
from steward_broker.state import State
from steward_protocol.control import ListenerRequest
from steward_protocol.spans import ListenerReport, ServedRequest, Timing

_MAX_COLLECTOR_REQUEST_BYTES = 64 * 1024
_REQUESTS_REPORTED = 1000


@dataclass
class Gate:
    state: State
    opened_for: ListenerRequest
    refusals: Counter[str] = field(default_factory=Counter)
    """For the audit trail, which only the core writes."""
    tokens: int = 0
    served: deque[ServedRequest] = field(default_factory=lambda: deque(maxlen=_REQUESTS_REPORTED))
    closed: bool = False

    def report(self) -> ListenerReport:
        return ListenerReport(refusals=dict(self.refusals), tokens=self.tokens, requests=list(self.served))

    def guarding(self, routes: APIRouter) -> FastAPI:
        app = FastAPI(openapi_url=None, redirect_slashes=False)
        app.include_router(routes)
        app.middleware("http")(self._pass_through)
        app.exception_handler(HTTPException)(_refuse_unroutable)
        app.exception_handler(RequestValidationError)(_refuse_unroutable)
        return app

    async def _pass_through(self, request: Request, route: Callable[[Request], Awaitable[Response]]) -> Response:
        line, start = log.Line(self.opened_for.role), time.time_ns()
        try:
            request.state.exchange = await run_in_threadpool(self._admit, request, line)
            response = await route(request)
        except Exception as error:
            # Any other error is reported by its type alone, as its text may quote a message.
            refusal = error if isinstance(error, Refusal) else Refusal("broker_error", type(error).__name__, 500)
            line.reason, response = refusal.reason, refusal_response(refusal)
            line.allowed &= refusal.status != 403
            if not line.allowed:
                self.refusals[refusal.reason] += 1
        line.status = response.status_code
        self.tokens += line.tokens
        self.served.append(ServedRequest(timing=Timing(start=start, end=time.time_ns()), **vars(line)))
        await run_in_threadpool(log.append, self.state.store, line)
        return response

    def _admit(self, request: Request, line: log.Line) -> Exchange:
        offered = request.headers.get("authorization", "").encode()
        token = self.opened_for.token
        if self.closed or (token and not hmac.compare_digest(offered, f"Bearer {token}".encode())):
            raise Refusal("bad_token", status=401)
        approved = require_approval(self.state, self.opened_for.sandbox)
        inference = approved.policy_file.policy.judge.inference
        most = inference.max_request_bytes if inference and line.role == "judge" else _MAX_COLLECTOR_REQUEST_BYTES
        # The server holds a body to its stated length, so one that states none is the only way round this.
        if "transfer-encoding" in request.headers or int(request.headers.get("content-length", 0)) > most:
            raise Refusal("request_too_large", f"A request must state its length, of at most {most} bytes.", 413)
        return Exchange(self.state, approved, line)


def refusal_response(refusal: Refusal) -> Response:
    headers = {} if refusal.retry_after is None else {"Retry-After": str(refusal.retry_after)}
    return JSONResponse({"reason": refusal.reason, "message": str(refusal)}, refusal.status, headers)


async def _refuse_unroutable(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException) and error.status_code in (404, 405):
        raise Refusal("route_not_allowed", "This role has no such route.")
    raise Refusal("malformed_request", status=400)
