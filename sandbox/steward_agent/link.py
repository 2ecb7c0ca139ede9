"""The agent's only two connections, each named by its runtime in the environment."""

import os

import httpx

from steward_protocol.proposals import Link, OutageReason


class Outage(Exception):
    """Something that the agent depends on is down. The batch is not at fault."""

    def __init__(self, reason: OutageReason = "unreachable") -> None:
        super().__init__(reason)
        self.reason = reason


class Unanswerable(Exception):
    """This batch got no usable answer."""


def connect(to: Link, timeout: float | None = 600) -> httpx.Client:
    """A client for `STEWARD_<TO>_URL`: `unix:PATH`, or an HTTP address with `STEWARD_<TO>_TOKEN`."""
    url = os.environ[f"STEWARD_{to.upper()}_URL"]
    if url.startswith("unix:"):
        transport = httpx.HTTPTransport(uds=url.removeprefix("unix:"), verify=False)  # Plain HTTP: load no roots.
        return httpx.Client(transport=transport, base_url="http://steward", timeout=timeout)
    token = os.environ[f"STEWARD_{to.upper()}_TOKEN"]
    return httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, timeout=timeout)
