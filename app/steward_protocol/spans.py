"""What the agent and the broker tell the core about their own work. Only the core talks to a telemetry endpoint."""

from pydantic import Field

from steward_protocol.base import Closed
from steward_protocol.policy import Role, Service


class Timing(Closed):
    """Nanoseconds since 1970. Two numbers are all that an agent may say, so no text can leave in a span."""

    start: int = Field(ge=0)
    end: int = Field(ge=0)


class ServedRequest(Closed):
    timing: Timing
    role: Role
    service: Service | None
    rule: str | None
    allowed: bool
    reason: str
    status: int
    tokens: int


class ListenerReport(Closed):
    """What one of the broker's listeners saw."""

    refusals: dict[str, int] = {}
    """How many requests it refused, by reason."""
    tokens: int = 0
    requests: list[ServedRequest] = []
    """The latest, up to a limit."""
