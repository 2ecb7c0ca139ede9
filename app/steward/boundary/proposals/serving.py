"""Serving the internal API to one agent, on a thread of its own."""

import logging
import queue
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from functools import partial
from typing import Any, ParamSpec, TypeVar

import uvicorn

from steward.boundary.proposals.api import Lender, internal_api
from steward.boundary.runtime.listeners import Listener

_THREAD = "internal-api"
_SPARE_CONNECTIONS = 8

# uvicorn logs each malformed request, which would let an agent write to the owner's terminal without end.
logging.getLogger("uvicorn.error").addFilter(lambda record: record.threadName != _THREAD)


P = ParamSpec("P")
T = TypeVar("T")


class CallQueue(Executor):
    """Runs calls from the internal API's thread on the job's own.

    So a job's `Work` uses the job's database connection and locks, its errors reach the job, and Ctrl-C interrupts it.
    """

    def __init__(self) -> None:
        self._calls: queue.SimpleQueue[tuple[Future[Any], Callable[[], Any]]] = queue.SimpleQueue()
        self._is_postponed = False

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future: Future[T] = Future()
        self._calls.put((future, partial(fn, *args, **kwargs)))
        return future

    def serve_one(self, seconds: float) -> None:
        """Make the next call, if one comes within `seconds`. What it raises is raised here."""
        try:
            future, call = self._calls.get(timeout=seconds)
        except queue.Empty:
            return
        if future.running() or future.set_running_or_notify_cancel():
            self._is_postponed = False
            result = call()
            if self._is_postponed:
                self._calls.put((future, call))
            else:
                future.set_result(result)

    def postpone(self) -> None:
        """From within a call: drop its result, and queue it again."""
        self._is_postponed = True


@contextmanager
def serving(leases: Lender, listener: Listener) -> Iterator[CallQueue]:
    """Requests queue for the job's thread. Those still queued when the block ends are dropped."""
    calls = CallQueue()
    config = uvicorn.Config(
        internal_api(leases, calls, listener.token),
        loop="asyncio",
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        proxy_headers=False,
        limit_concurrency=leases.places + _SPARE_CONNECTIONS,
        timeout_keep_alive=60,
    )
    server = uvicorn.Server(config)
    threading.Thread(target=server.run, args=([listener.socket.dup()],), name=_THREAD, daemon=True).start()
    try:
        yield calls
    finally:
        # Not joined: uvicorn takes 0.2 s to notice and wind down, which every job and question would wait for.
        server.should_exit = server.force_exit = True
