"""Serving the app on loopback, from a thread of its own."""

import errno
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from fastapi import FastAPI

from steward.base.errors import Refused, StewardError
from steward.server.service.connections import MAX_HEAD_BYTES, LimitedConnection

_GRACE_SECONDS = 5


@contextmanager
def serving(app: FastAPI, port: int) -> Iterator[int]:
    """Gives the port once requests are being answered. Those under way at the end get a few seconds to finish."""
    config = uvicorn.Config(
        app,
        loop="asyncio",
        http=LimitedConnection,
        h11_max_incomplete_event_size=MAX_HEAD_BYTES,
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,  # A request line holds the query.
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=60,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    server = uvicorn.Server(config)
    with _listening(port) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), name="local-api", daemon=True)
        thread.start()
        try:
            while not server.started:
                thread.join(0.01)
                if not thread.is_alive():
                    raise StewardError("The local API did not start. The lines above say where it failed.")
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            thread.join(2 * _GRACE_SECONDS)


def _listening(port: int) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = "another program is using it" if error.errno == errno.EADDRINUSE else "this user may not use it"
        raise Refused(f"Cannot listen on port {port}: {cause}. Choose another with --port or the setting.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
