"""The routes that each agent has, on the core and on the broker."""

from dataclasses import dataclass

from steward_protocol.inference import INFERENCE_PATH
from steward_protocol.policy import Policy
from steward_protocol.proposals import AgentName, Link


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    """A `*` stands for one segment."""


PROPOSALS = Route("POST", "/v1/proposals/*")
INFERENCE = Route("POST", INFERENCE_PATH)
FETCH = Route("POST", "/v1/fetch")


def routes_for(agent: AgentName, policy: Policy) -> dict[Link, Route]:
    """An agent whose role the policy gives no service has no route to the broker at all."""
    if agent == "model" and policy.judge.inference:
        return {"proposals": PROPOSALS, "broker": INFERENCE}
    if agent == "collector" and (policy.collector.graph or policy.collector.slack):
        return {"proposals": PROPOSALS, "broker": FETCH}
    return {"proposals": PROPOSALS}
