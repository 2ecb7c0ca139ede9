"""Serving the internal API to one agent, on a thread of its own."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from steward.boundary.proposals.api import internal_api
from steward.boundary.proposals.job_thread import Inbox
from steward.boundary.proposals.leases import Desk
from steward.boundary.runtime.listeners import Listener

_THREAD = "internal-api"
_SPARE_CONNECTIONS = 8

# uvicorn logs each malformed request, which would let an agent write to the owner's terminal without end.
logging.getLogger("uvicorn.error").addFilter(lambda record: record.threadName != _THREAD)


@contextmanager
def serving(desk: Desk, listener: Listener) -> Iterator[Inbox]:
    """Requests wait in the inbox. Those still there when the block ends never reach the desk."""
    inbox = Inbox()
    config = uvicorn.Config(
        internal_api(desk, inbox, listener.token),
        loop="asyncio",
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        proxy_headers=False,
        limit_concurrency=desk.places + _SPARE_CONNECTIONS,
        timeout_keep_alive=60,
    )
    server = uvicorn.Server(config)
    threading.Thread(target=server.run, args=([listener.socket.dup()],), name=_THREAD, daemon=True).start()
    try:
        yield inbox
    finally:
        # Not joined: uvicorn takes 0.2 s to notice and wind down, which every job and question would wait for.
        server.should_exit = server.force_exit = True
