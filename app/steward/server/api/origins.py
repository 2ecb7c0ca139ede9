"""Where a request may come from. These rules stop DNS rebinding, and requests made by another site's page."""

import ipaddress
import re

from steward.base.errors import BadInput
from steward.server.api.failures import WrongPlace

_LOOPBACK = frozenset({"127.0.0.1", "localhost", "[::1]"})
_AUTHORITY = re.compile(r"([a-z0-9._-]{1,253}|\[[0-9a-f:.]{2,45}\])(?::[0-9]{1,5})?")
_SCHEME = re.compile(r"^https?://")


def parse_allowed_hosts(setting: str) -> frozenset[str]:
    """Names separated by commas or spaces, each with or without a port."""
    hosts = frozenset(_SCHEME.sub("", each).rstrip("/") for each in setting.lower().replace(",", " ").split())
    for host in hosts:
        if not _AUTHORITY.fullmatch(host):
            raise BadInput(f"The setting allowed_hosts cannot hold {host!r}. Give whole names, like desk.example.org.")
    return hosts


def check_peer(address: str) -> None:
    try:
        is_local = ipaddress.ip_address(address).is_loopback
    except ValueError:
        return  # Not a network peer: the app is being called in this process.
    if not is_local:
        raise WrongPlace("Steward answers only on loopback. Reach it through an SSH tunnel.")


def check_host(host: str, allowed: frozenset[str]) -> None:
    """Loopback names pass on any port, since a tunnel's near end has a port of its own."""
    if not _is_among(host.lower(), _LOOPBACK | allowed):
        raise WrongPlace("This Host is not allowed. Use 127.0.0.1, or add the name to the setting allowed_hosts.")


def check_origin(origin: str, host: str, allowed: frozenset[str]) -> None:
    """A page on another loopback port is another site. A proxy may have rewritten Host, so its own name passes."""
    authority, has_scheme = _SCHEME.subn("", origin.lower())
    if not has_scheme or not (authority == host.lower() or _is_among(authority, allowed - _LOOPBACK)):
        raise WrongPlace("This Origin is not allowed. Pages of other sites cannot call Steward.")


def _is_among(authority: str, hosts: frozenset[str]) -> bool:
    found = _AUTHORITY.fullmatch(authority)
    return found is not None and (authority in hosts or found[1] in hosts)
