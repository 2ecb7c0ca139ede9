"""Calling a Steward over HTTP."""

import ipaddress
import json
import re
import ssl
from collections.abc import Mapping
from typing import Any

import httpx

from steward.base.errors import BadInput, NotFound, Refused, StewardError, Untrusted
from steward.memory.notes.checking import LooksSecret
from steward.store.keys import Forbidden, UnknownKey

_KINDS = (BadInput, NotFound, LooksSecret, Refused, Untrusted, Forbidden, UnknownKey)
_ERRORS = {kind.code: kind for kind in _KINDS} | {"too_large": BadInput, "wrong_place": Untrusted}
_TIMEOUT = httpx.Timeout(300, connect=10)  # An answer may wait on a model.


class RemoteLink:
    def __init__(self, url: str, key: str, user: str | None = None) -> None:
        self._url, self._key, self._user = checked_url(url), key.strip(), user
        if not re.fullmatch(r"[!-~]+", self._key):
            raise UnknownKey("A remote Steward needs a key. Set STEWARD_KEY to one from `steward key create`.")

    def for_user(self, user: str | None) -> "RemoteLink":
        return RemoteLink(str(self._url), self._key, user)

    def call(self, operation: str, arguments: Mapping[str, object]) -> Any:
        is_tls = self._url.scheme == "https"
        try:
            response = httpx.post(
                f"{str(self._url).rstrip('/')}/v1/{operation}",
                params=None if self._user is None else {"user": self._user},
                content=json.dumps(arguments),
                headers={"Authorization": f"Bearer {self._key}", "Content-Type": "application/json"},
                timeout=_TIMEOUT,
                verify=ssl.create_default_context() if is_tls else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
                trust_env=is_tls,  # A proxy would read a key that is sent without TLS.
            )
        except httpx.HTTPError as error:
            raise StewardError(
                f"Cannot reach Steward at {self._url}: {error}. Check that `steward serve` and any tunnel are running."
            ) from error
        try:
            body = response.json()
            if response.is_success:
                return body
            failure = _ERRORS.get(body["error"]["code"], StewardError)(body["error"]["message"])
        except (ValueError, KeyError, TypeError):
            failure = StewardError(
                f"{self._url} did not answer as Steward does (HTTP {response.status_code}). Check STEWARD_URL."
            )
        raise failure


def checked_url(text: str) -> httpx.URL:
    """An address to which a key may be sent: over TLS, or without leaving this machine."""
    try:
        url = httpx.URL(text.strip())
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or url.userinfo or url.query or url.fragment:
        raise BadInput("STEWARD_URL is not a plain address. Write it like http://127.0.0.1:8737.")
    if url.scheme == "http" and not _is_loopback(url.host):
        raise Untrusted(f"A key is never sent to {url.host} over plain HTTP. Use https, or an SSH tunnel to 127.0.0.1.")
    return url


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
