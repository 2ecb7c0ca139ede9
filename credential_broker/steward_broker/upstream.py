"""Requests that leave the broker: bounded in size and time, and never redirected."""

import functools
import json
import ssl
import time
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from http.cookiejar import DefaultCookiePolicy
from typing import Any

import httpx

from steward_broker.refusal import Refusal
from steward_protocol.policy import Limits, is_loopback


@dataclass(frozen=True)
class Reply:
    status: int
    headers: httpx.Headers
    body: bytes

    def json(self) -> Any:
        """None when the body is not JSON."""
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            return None


def fetch(
    method: str, url: str, limits: Limits, *, headers: Mapping[str, str] | None = None, content: bytes | None = None
) -> Reply:
    """Any status but a redirect is returned. Errors name no more than the host, as an address may hold a cursor."""
    address = httpx.URL(url)
    client = _client(proxied=not is_loopback(address.host), tls=address.scheme == "https")
    deadline = time.monotonic() + limits.timeout_seconds
    headers = {**(headers or {}), "Accept-Encoding": "gzip"}
    try:
        with client.stream(method, address, headers=headers, content=content, timeout=limits.timeout_seconds) as reply:
            if 300 <= reply.status_code < 400:
                raise Refusal("redirect", f"{address.host} answered with a redirect, which is never followed.", 502)
            if reply.status_code == 503:
                _client.cache_clear()  # The connection is tied to a failing server, so the retry needs a new one.
            return Reply(reply.status_code, reply.headers, _read(reply, limits.max_response_bytes, deadline))
    except httpx.ReadTimeout:
        raise Refusal("timeout", f"{address.host} took more than {limits.timeout_seconds} s to answer.", 504) from None
    except (httpx.HTTPError, zlib.error) as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            cause = str(error).partition("verify failed: ")[2].partition(" (_ssl")[0].rstrip(".")
            advice = "For a private CA, add it to the system's certificates or name its file in SSL_CERT_FILE."
            raise Refusal("bad_certificate", f"{address.host} is not trusted: {cause}. {advice}", 502) from None
        cause = f": {error}" if isinstance(error, httpx.ConnectError) else ""
        raise Refusal("unreachable", f"Cannot reach {address.netloc.decode()}{cause}.", 502) from None


def _read(reply: httpx.Response, most: int, deadline: float) -> bytes:
    inflater = zlib.decompressobj(31) if reply.headers.get("content-encoding") == "gzip" else None
    body = bytearray()
    for chunk in reply.iter_raw():
        body += inflater.decompress(chunk, most + 1) if inflater else chunk
        if len(body) > most:
            raise Refusal("response_too_large", f"An answer was over the policy's limit of {most} bytes.", 502)
        if time.monotonic() > deadline:
            raise httpx.ReadTimeout("")
    return bytes(body)


@functools.cache
def _client(*, proxied: bool, tls: bool) -> httpx.Client:
    """The usual proxy variables apply, except on loopback. Loading root certificates is slow, so only for https."""
    client = httpx.Client(trust_env=proxied, verify=_roots() if tls or proxied else False, follow_redirects=False)
    client.cookies.jar.set_policy(DefaultCookiePolicy(allowed_domains=[]))
    return client


def _roots() -> ssl.SSLContext:
    """The public roots, and the system's own or SSL_CERT_FILE's: a private CA adds to them and replaces none."""
    context = httpx.create_ssl_context(trust_env=False)
    context.load_default_certs()
    return context
