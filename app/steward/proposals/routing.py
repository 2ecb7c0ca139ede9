"""Which judge may see which message."""

from dataclasses import dataclass

from steward.evidence.message import StoredMessage
from steward.home import Home
from steward_protocol.proposals import Judge


@dataclass(frozen=True)
class Routing:
    judges: tuple[Judge, ...]
    """The judges in use, in the order that they run."""

    def judge_for(self, message: StoredMessage) -> Judge:
        """A message that is not for the model never appears in its batches, not even as context."""
        return "builtin"


def load_routing(home: Home) -> Routing:
    return Routing(("builtin",))
