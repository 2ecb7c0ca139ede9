"""Calls from the internal API's thread, made on the job's own.

So a job's `Work` uses the job's database connection and locks, its errors reach the job, and Ctrl-C interrupts it.
"""

import queue
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Inbox(Executor):
    def __init__(self) -> None:
        self._calls: queue.SimpleQueue[tuple[Future[Any], Callable[[], Any]]] = queue.SimpleQueue()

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
        if future.set_running_or_notify_cancel():
            future.set_result(call())
