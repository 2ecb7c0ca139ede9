"""One request from an agent, from the moment that it passes the gate to its line in the log."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import Depends, Request

from steward_broker.decision import decide
from steward_broker.limits import count_request
from steward_broker.log import Line
from steward_broker.refusal import Refusal
from steward_broker.state import State
from steward_protocol.control import Review
from steward_protocol.policy import Reads


@dataclass(frozen=True)
class Exchange:
    state: State
    approved: Review
    line: Line

    def permit_read(self, service: Literal["graph", "slack"], method: str, untrusted_url: str) -> Reads:
        """The limits for a read that the policy allows. Any other is refused."""
        self.line.service = service
        collector = self.approved.policy_file.policy.collector
        reads = collector.graph if service == "graph" else collector.slack
        decision = decide(reads, method, untrusted_url)
        if reads is None or decision.rule is None:
            raise Refusal(decision.reason, "The policy does not allow this request. See `steward policy review`.")
        count_request(self.state.store, service, reads.requests_per_minute)
        self.line.rule, self.line.allowed = decision.rule.path, True
        return reads


def _current(request: Request) -> Exchange:
    exchange: Exchange = request.state.exchange
    return exchange


CurrentExchange = Annotated[Exchange, Depends(_current)]
