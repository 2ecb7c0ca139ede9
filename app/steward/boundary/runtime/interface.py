"""What every runtime does: start the agent's Python, with access to the given endpoints only."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

from steward.boundary.runtime.process import AgentProcess
from steward_protocol.proposals import AgentName, Link

RuntimeName = Literal["none", "podman", "openshell"]
Transport = Literal["unix", "tcp"]

AGENT_USER = 1500
RUN_SECONDS = 3600
"""An agent gets no lease after this long, and a new one takes over. So a container can have a hard time limit."""


@dataclass(frozen=True)
class SocketEndpoint:
    """A Unix socket, alone in its folder."""

    path: Path


@dataclass(frozen=True)
class PortEndpoint:
    """A loopback port, and the bearer token that it demands."""

    port: int
    token: str = field(repr=False)


Endpoint = SocketEndpoint | PortEndpoint
Endpoints = Mapping[Link, Endpoint]


class Runtime(Protocol):
    @property
    def name(self) -> RuntimeName: ...

    @property
    def image_digest(self) -> str | None: ...

    @property
    def transport(self) -> Transport:
        """The kind of endpoint that its agents can reach."""

    def start(
        self, agent: AgentName, arguments: Sequence[str], endpoints: Endpoints
    ) -> AbstractContextManager[AgentProcess]:
        """Run `python ARGUMENTS`. Nothing of it is left when the block ends, or when this process is killed."""
