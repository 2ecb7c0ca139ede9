"""Limits on connections, so that slow, silent or numerous clients cannot keep the owner out."""

import asyncio
import time
from http import HTTPStatus

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

from steward.server.api.failures import failure

MAX_CONNECTIONS = 256
MAX_HEAD_BYTES = 128 * 1024
"""The request line and headers. The longest query fits, in any script."""
REQUEST_SECONDS = 10.0
LEAST_BYTES_PER_SECOND = 100_000
"""A request earns more time at this rate, so that an upload can be as large as it may be."""
UNREAD_SECONDS = 60.0

_PIECE_BYTES = 1024


class LimitedConnection(H11Protocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._timer: asyncio.TimerHandle | None = None
        self._unread_timer: asyncio.TimerHandle | None = None
        self._heard_at = time.monotonic()
        self._await_request()
        if len(self.connections) > MAX_CONNECTIONS:
            self._make_room()

    def connection_lost(self, exc: Exception | None) -> None:
        for timer in (self._timer, self._unread_timer):
            if timer:
                timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._heard_at = time.monotonic()
        if not self._timer:
            self._await_request()
        self._received += len(data)
        # h11 measures only a head that is still incomplete, so a long one must not reach it in one piece.
        while len(data) > _PIECE_BYTES and self.conn.their_state is h11.IDLE and not self.transport.is_closing():
            super().data_received(data[:_PIECE_BYTES])
            data = data[_PIECE_BYTES:]
        if not self.transport.is_closing():
            super().data_received(data)
        if self._timer and self.conn.their_state is not h11.SEND_BODY and not self._has_partial_head():
            self._timer.cancel()
            self._timer = None

    def pause_writing(self) -> None:
        super().pause_writing()
        self._unread_timer = self.loop.call_later(UNREAD_SECONDS, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._unread_timer:
            self._unread_timer.cancel()

    def send_400_response(self, msg: str) -> None:
        if len(self.conn.trailing_data[0]) > MAX_HEAD_BYTES:
            self._refuse(431, "too_large", f"The URL and headers are over {MAX_HEAD_BYTES:,} bytes. Send less.")
        else:
            self._refuse(400, "bad_input", "This is not an HTTP/1.1 request. Use an http:// URL, percent-encoded.")

    def _await_request(self) -> None:
        self._began, self._received = time.monotonic(), 0
        self._timer = self.loop.call_later(REQUEST_SECONDS, self._check_pace)

    def _check_pace(self) -> None:
        now = time.monotonic()
        allowed = self._began + self._received / LEAST_BYTES_PER_SECOND
        if (left := min(allowed, self._heard_at) + REQUEST_SECONDS - now) > 0:
            self._timer = self.loop.call_later(left, self._check_pace)
        elif self._received:
            self._refuse(
                408, "too_slow", f"The request did not arrive within {REQUEST_SECONDS:g} seconds. Send it again."
            )
        else:  # A browser opens connections that it may never use.
            self.transport.close()

    def _has_partial_head(self) -> bool:
        return self.conn.their_state is h11.IDLE and bool(self.conn.trailing_data[0])

    def _make_room(self) -> None:
        """Drop the quietest connection that awaits no answer. That is this one if all the others do."""
        waiting = (
            each
            for each in self.connections
            if isinstance(each, LimitedConnection) and each.conn.their_state in (h11.IDLE, h11.SEND_BODY)
        )
        quietest = min(waiting, key=lambda each: each._heard_at)
        self.connections.discard(quietest)
        if quietest is self or quietest._timer:
            quietest._refuse(503, "busy", f"Steward has {MAX_CONNECTIONS} connections open. Close some and try again.")
        else:  # Between requests, a client expects this and connects again.
            quietest.transport.close()

    def _refuse(self, status: int, code: str, message: str) -> None:
        if self.conn.our_state in (h11.IDLE, h11.SEND_RESPONSE):
            answer = failure(status, code, message, {"Connection": "close"})
            head = b"".join(b"%s: %s\r\n" % header for header in answer.raw_headers)
            phrase = HTTPStatus(status).phrase.encode()
            self.transport.write(b"HTTP/1.1 %d %s\r\n%s\r\n%s" % (status, phrase, head, answer.body))
        self.transport.close()
