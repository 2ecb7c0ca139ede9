"""The agent's only two connections, each named by its runtime in the environment."""

import http.client
import os
import select
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from steward_protocol.proposals import Link, OutageReason

if TYPE_CHECKING:
    import httpx

Post = Callable[[str, bytes], tuple[int, bytes]]
"""Sends a body to a path, and gives the status and body of the response."""

_MOST_IDLE_SECONDS = 5


class Outage(Exception):
    """Something that the agent depends on is down. The batch is not at fault."""

    def __init__(self, reason: OutageReason = "unreachable") -> None:
        super().__init__(reason)
        self.reason = reason


class Unanswerable(Exception):
    """This batch got no usable answer."""


def connect(to: Link, timeout: float | None = 600) -> "httpx.Client":
    """A client for `STEWARD_<TO>_URL`: `unix:PATH`, or an HTTP address with `STEWARD_<TO>_TOKEN`."""
    import httpx  # Slow to load, and the built-in judge on a socket does without it.

    url = os.environ[f"STEWARD_{to.upper()}_URL"]
    if url.startswith("unix:"):
        transport = httpx.HTTPTransport(uds=url.removeprefix("unix:"), verify=False)  # Plain HTTP: load no roots.
        return httpx.Client(transport=transport, base_url="http://steward", timeout=timeout)
    token = os.environ[f"STEWARD_{to.upper()}_TOKEN"]
    return httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, timeout=timeout)


@contextmanager
def posting_to_core() -> Iterator[Post]:
    """With no timeout: the core may be waiting for the owner's next question.

    An HTTP address may lie behind a proxy that the environment names, so that is left to httpx.
    """
    url = os.environ["STEWARD_PROPOSALS_URL"]
    if url.startswith("unix:"):
        with closing(_SocketConnection(url.removeprefix("unix:"))) as connection:
            yield connection.post
        return
    with connect("proposals", timeout=None) as client:

        def post(path: str, body: bytes) -> tuple[int, bytes]:
            response = client.post(path, content=body)
            return response.status_code, response.content

        yield post


class _SocketConnection(http.client.HTTPConnection):
    """HTTP on a Unix socket. It connects again whenever it has been closed."""

    def __init__(self, path: str) -> None:
        super().__init__("steward")
        self._path = path
        self._last_used = time.monotonic()

    def connect(self) -> None:
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.connect(self._path)

    def post(self, path: str, body: bytes) -> tuple[int, bytes]:
        if self.sock and self._may_be_dropped():
            self.close()
        self.request("POST", path, body)
        with self.getresponse() as response:
            content = response.read()
        self._last_used = time.monotonic()
        return response.status, content

    def _may_be_dropped(self) -> bool:
        """The core drops an idle connection. Between requests, there is nothing to read but its end."""
        return time.monotonic() - self._last_used > _MOST_IDLE_SECONDS or any(select.select([self.sock], [], [], 0))
