"""Which judge may see which message."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from steward.boundary.activity import connected_model
from steward.boundary.withheld import Withheld, load_withheld
from steward.evidence.message import StoredMessage
from steward.store.home import Home

if TYPE_CHECKING:
    from steward_protocol.proposals import Judge


@dataclass(frozen=True)
class Routing:
    judges: tuple[Judge, ...]
    """The judges in use, in the order that they run."""
    withheld: Withheld = field(default_factory=Withheld)

    def judge_for(self, message: StoredMessage) -> Judge:
        """A message that is not for the model never appears in its batches, not even as context."""
        if "model" not in self.judges or message.bulk or self.withheld.covers(message):
            return "builtin"
        return "model"

    def may_see(self, judge: Judge, message: StoredMessage) -> bool:
        """Whether a batch may hold this message, or a title, quote or claim that was drawn from it."""
        return judge == "builtin" or self.judge_for(message) == "model"


def load_routing(home: Home) -> Routing:
    """The built-in judge runs first, so that an outage of the model never holds up its share."""
    return Routing(("builtin", "model"), load_withheld(home)) if connected_model(home) else Routing(("builtin",))
