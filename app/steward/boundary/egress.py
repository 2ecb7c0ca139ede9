"""An agent's way out."""

from collections.abc import Iterator
from contextlib import contextmanager

from steward.boundary.broker import running_broker
from steward.boundary.policy import sandbox_of
from steward.boundary.runtime.interface import Endpoint, Runtime
from steward.boundary.runtime.listeners import listening
from steward.store.home import Home
from steward_protocol.control import ListenerRequest
from steward_protocol.policy import Role
from steward_protocol.proposals import AgentName

ROLES: dict[AgentName, Role] = {"model": "judge", "collector": "collector"}
"""The built-in judge has no role, and so no way out at all."""


@contextmanager
def broker_endpoint(home: Home, agent: AgentName, runtime: Runtime) -> Iterator[Endpoint]:
    """The broker's listener for one run of an agent. Raises Untrusted, with the difference, unless all is approved."""
    with running_broker(home) as broker, listening(runtime.transport) as listener:
        request = ListenerRequest(role=ROLES[agent], sandbox=sandbox_of(home, runtime), token=listener.token)
        with broker.serving(listener.socket, request):
            yield listener.endpoint
