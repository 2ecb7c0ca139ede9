"""Middleware that checks every request before routing, and adds security headers to every response."""

import logging
import re
from urllib.parse import unquote

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from steward.base.errors import BadInput, StewardError
from steward.base.log import describe
from steward.server.api import origins
from steward.server.api.bodies import MAX_BODY_BYTES, check_json, check_text
from steward.server.api.failures import TooLarge, failure, failure_for

_ALWAYS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
_UPLOAD = re.compile(r"/web/\w+/setup/upload")
_MAX_UPLOAD_GIB = 2
_log = logging.getLogger(__name__)


class Guard:
    def __init__(self, app: ASGIApp, allowed_hosts: frozenset[str]) -> None:
        self._app = app
        self._allowed = allowed_hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started = False

        async def send_marked(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started, headers = True, MutableHeaders(scope=message)
                for name, value in _ALWAYS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            admitted = await self._admit(Request(scope, receive))
        except ClientDisconnect:
            return None
        except StewardError as refusal:
            return await failure_for(refusal)(scope, receive, send_marked)
        try:
            return await self._app(scope, admitted, send_marked)
        except Exception as error:
            _log.error("A request failed: %s", describe(error))
            if started:
                return None  # The server then cuts the connection, so the client knows that the body is short.
            fault = failure(500, "internal", "Steward has a fault. Its log says where; please report that.")
            return await fault(scope, receive, send_marked)

    async def _admit(self, request: Request) -> Receive:
        """Returns what gives the app the request's body."""
        host = ",".join(request.headers.getlist("host"))
        origins.check_peer(request.client.host if request.client else "")
        origins.check_host(host, self._allowed)
        for origin in request.headers.getlist("origin"):
            origins.check_origin(origin, host, self._allowed)
        check_text(request.scope["path"] + unquote(request.scope["query_string"].decode("latin-1")))
        if _UPLOAD.fullmatch(request.scope["path"]):
            _check_upload_size(request)
            return request.receive
        body = await _bounded_body(request)
        if body and request.scope["path"].startswith("/v1/"):
            if "json" not in request.headers.get("content-type", "").lower():
                raise BadInput("The body must be JSON. Send it with Content-Type: application/json.")
            check_json(body)
        return _replaying(body, request.receive)


def _check_upload_size(request: Request) -> None:
    """An upload is streamed. The server reads no more than the length that it declares."""
    length = request.headers.get("content-length", "")
    if "transfer-encoding" in request.headers or not length.isdecimal() or int(length) > _MAX_UPLOAD_GIB * 2**30:
        raise TooLarge(f"An upload must state its length, of at most {_MAX_UPLOAD_GIB} GiB. Use `steward import`.")


async def _bounded_body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise TooLarge(f"The body is over {MAX_BODY_BYTES:,} bytes. Send less.")
    return bytes(body)


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body, "more_body": False}]

    async def replay() -> Message:
        return unread.pop() if unread else await receive()

    return replay
