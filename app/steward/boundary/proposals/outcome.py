"""How a run of an agent ended."""

from dataclasses import dataclass
from typing import Literal

from steward_protocol.proposals import OutageReason

Outage = OutageReason | Literal["agent_failing"]

_EXPLANATIONS: dict[Outage, str] = {
    "unreachable": "{service} cannot be reached. Check that it is running, then run again.",
    "timeout": "{service} did not answer in time. Run again when it is less busy.",
    "rate_limited": "{service} asked Steward to slow down. Run again later.",
    "daily_cap": "Today's token cap is used up. Run again tomorrow, or raise the cap and approve the policy.",
    "unauthorized": "{service} refused the credential. Run `steward connect` again.",
    "denied": "The broker refused the request. See `steward policy review`.",
    "server_error": "{service} is answering with errors. Check it, then run again.",
    "agent_failing": "The agent keeps crashing or hanging. Run `steward doctor`.",
}


@dataclass
class Outcome:
    applied: int = 0
    failed: int = 0
    outage: Outage | None = None
    """Why the run ended with work still pending."""
    stopped: bool = False
    """Whether `home.stopping` ended it."""


def explain_outage(outage: Outage, service: str = "The model endpoint") -> str:
    """The cause and the next step, for the owner."""
    return _EXPLANATIONS[outage].format(service=service)
