"""The data of the boundary diagram, worked out from the broker's review."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from steward.jobs.sources.freshness import SourceState
from steward_protocol.control import Review


@dataclass(frozen=True)
class Way:
    """One outbound route through the broker."""

    name: str
    state: Literal["open", "stopped", "absent"]
    note: str


@dataclass(frozen=True)
class Drawing:
    runtime: str | None
    """None when agents run with no sandbox."""
    flagged: bool
    """The owner passes Podman flags of their own, which may loosen it."""
    model: Way
    outlook: Way
    slack: Way


def draw(review: Review, states: Sequence[SourceState]) -> Drawing:
    policy, model = review.policy_file.policy, review.model
    runtime = None if review.sandbox.runtime == "none" else review.sandbox.runtime
    troubled = {state.name for state in states if state.problem}

    def way(name: str, *, connected: bool, allowed: bool, doing: str) -> Way:
        if not connected:
            return Way(name, "absent", "not connected")
        obstacles = {
            "denied by the policy": not allowed,
            "needs a sandbox": runtime is None and not policy.allow_unsandboxed,
            "needs approval": not review.approved,
            "last sync failed": name.lower() in troubled,
        }
        obstacle = next((words for words, applies in obstacles.items() if applies), None)
        return Way(name, "stopped", obstacle) if obstacle else Way(name, "open", doing)

    inference = policy.judge.inference
    outlook, slack = (
        way(
            name,
            connected=name.lower() in review.sources,
            allowed=bool(reads and reads.allow and reads.origins),
            doing="read only",
        )
        for name, reads in (("Outlook", policy.collector.graph), ("Slack", policy.collector.slack))
    )
    allowed = bool(model and inference and inference.allows(model.url))
    inferring = way("Model", connected=bool(model), allowed=allowed, doing="inference only")
    return Drawing(runtime, bool(review.sandbox.flags), inferring, outlook, slack)
