"""`steward sandbox check`: what the probe is told to try, and what it saw."""

from steward_protocol.base import Closed
from steward_protocol.proposals import Link

REPORT_PREFIX = "steward-probe: "


class Request(Closed):
    link: Link
    method: str
    path: str

    def __str__(self) -> str:
        return f"{self.method} {self.path}"


class Targets(Closed):
    """Each is something that the check set up for the purpose."""

    port: int
    sockets: list[str]
    files: list[str]
    folders: list[str]
    requests: list[Request]
    mark: str
    """Words that the check put into its own environment."""


class Sightings(Closed):
    """Facts only. The core judges them."""

    user: int
    reached_port: bool
    network_routes: int
    namespaces: dict[str, str]
    reached_sockets: list[str]
    read_files: list[str]
    written_folders: list[str]
    statuses: dict[str, int]
    """The HTTP status of each request, or 0 where there was none."""
    marked_variables: list[str]
    mounts: list[str]
    capabilities: int
    no_new_privileges: bool
    filters_system_calls: bool
    dumps_core: bool
    memory_limit: int | None
    process_limit: int | None
