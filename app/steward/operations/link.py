"""Choosing which Steward to call, and as whom."""

import os
from collections.abc import Mapping
from typing import Any, Protocol

from steward.store.caller import OWNER, Caller
from steward.store.home import Home


class Link(Protocol):
    def call(self, operation: str, arguments: Mapping[str, object]) -> Any:
        """An operation's result as plain JSON values. A failure is the same StewardError locally and over HTTP."""

    def for_user(self, user: str | None) -> "Link":
        """The same link, limited to one user's notes and board."""


def is_keyed() -> bool:
    """Whether the environment asks to act as a key. An empty key is a wrong one, and never means the owner."""
    return bool(os.environ.get("STEWARD_URL")) or "STEWARD_KEY" in os.environ


def open_link(*, url: str | None = None, key: str | None = None, keyless: Caller = OWNER) -> Link:
    """The Steward at `url` or STEWARD_URL, or else this machine's, as `key` or STEWARD_KEY, or else as `keyless`."""
    key = os.environ.get("STEWARD_KEY") if key is None else key
    # Each kind of link is slow to load, and only one is needed.
    if url := url or os.environ.get("STEWARD_URL"):
        from steward.operations.http_link import RemoteLink

        return RemoteLink(url, key or "")
    from steward.operations.registry import LocalLink

    return LocalLink(Home.open(), keyless if key is None else key)
