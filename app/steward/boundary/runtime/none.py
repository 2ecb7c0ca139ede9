"""No sandbox: the agent is a plain child process, with all the owner's rights."""

import functools
import os
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager

from steward.boundary.runtime.interface import Endpoints, RuntimeName, SocketEndpoint, Transport
from steward.boundary.runtime.process import AgentProcess, running
from steward_protocol.proposals import AgentName

_NEEDED_BY_PYTHON = ("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "LD_LIBRARY_PATH")


class NoSandbox:
    name: RuntimeName = "none"
    image_digest = None
    transport: Transport = "unix"

    def start(
        self, agent: AgentName, arguments: Sequence[str], endpoints: Endpoints
    ) -> AbstractContextManager[AgentProcess]:
        environment = {name: os.environ[name] for name in _NEEDED_BY_PYTHON if name in os.environ}
        for link, endpoint in endpoints.items():
            assert isinstance(endpoint, SocketEndpoint)
            environment[f"STEWARD_{link.upper()}_URL"] = f"unix:{endpoint.path}"
        # -P: a file in the current folder must not stand in for a module.
        return running([sys.executable, "-P", *arguments], environment)


@functools.cache
def announce_once() -> None:
    print(
        "Note: the agent runs as a plain process (sandbox: none). `steward sandbox build` gives it a container.",
        file=sys.stderr,
    )
