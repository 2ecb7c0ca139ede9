"""What Outlook and Slack have in common: a token is used only after it has been verified."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

from steward_broker.providers.pins import Pinned
from steward_broker.providers.profiles import Profile
from steward_broker.refusal import Refusal
from steward_broker.state import State
from steward_protocol.pins import Identity, Verdict
from steward_protocol.policy import Limits, origin_of
from steward_protocol.reads import Read

Permit = Callable[[str, str], Limits]
"""Given a method and a URL: the limits for that request, or a Refusal."""


@dataclass(frozen=True)
class ProviderResponse:
    status: int
    body: str
    retry_after: int | None
    identity: Identity
    """As verified for the token that made this request."""


class Session(Protocol):
    """A source's verified token, which is held in memory only. Both calls raise CredentialRefused."""

    def verify(self, pinned: Pinned) -> Verdict:
        """Ask the service afresh, whatever was verified before."""

    def read(self, pinned: Pinned, untrusted_read: Read, permit: Permit) -> ProviderResponse: ...


def own_limits(state: State, profile: Profile) -> Limits:
    """For the broker's own calls. A profile cannot send a token to a host that the policy does not list."""
    collector = state.policy_file().policy.collector
    reads = collector.graph if profile.source == "outlook" else collector.slack
    if reads is None or origin_of(profile.api) not in reads.origins:
        message = f"The policy does not let Steward reach {origin_of(profile.api)}. See `steward policy review`."
        raise Refusal("host_not_allowed", message)
    return reads


def seconds_to_wait(headers: Mapping[str, str]) -> int | None:
    text = headers.get("retry-after", "").strip()
    return int(text) if text.isdecimal() and len(text) < 10 else None


def unsupported_library(name: str) -> Refusal:
    message = f"This version of {name} does not send its requests through the broker, so it is not used."
    return Refusal("unsupported_library", f"{message} Install the version in requirements/runtime.lock.")
