"""What the core and the broker say to each other on the control socket. No answer holds a secret."""

from typing import Literal

from pydantic import Field

from steward_protocol.base import Closed
from steward_protocol.inference import INFERENCE_PATH
from steward_protocol.policy import Role
from steward_protocol.policy_file import PolicyFile

ROUTES: dict[Role, list[tuple[str, str]]] = {"judge": [("POST", INFERENCE_PATH)], "collector": [("POST", "/v1/read")]}
"""All that the broker serves to each role."""

Dialect = Literal["json_schema", "json_object_with_schema", "json_object", "plain"]
Thinking = Literal["not_seen", "off", "off_in_template", "low", "unbounded"]


class Sandbox(Closed):
    """What the core will run agents in."""

    runtime: str
    image_digest: str | None
    flags: str = ""
    """The owner's own Podman flags, which could loosen the container."""


class ModelRequest(Closed):
    url: str = Field(max_length=2000)
    name: str | None = Field(default=None, max_length=300)
    key: str | None = Field(default=None, repr=False)
    context_tokens: int | None = None


class ModelEndpoint(Closed):
    url: str
    name: str
    has_key: bool
    context_tokens: int | None = None
    dialect: Dialect = "json_schema"
    """The strictest way of asking for JSON that the server took."""
    reasoning_parameters: bool = False
    """The server wants `max_completion_tokens`, and no `temperature`."""
    takes_store: bool = False
    """The server accepts `store: false`. Some reject any field that they do not know."""
    thinking: Thinking = "not_seen"
    """Whether the model reasons before it answers, and how the server lets that be bounded."""


class PinnedSource(Closed):
    """A connected account, as far as approval binds it."""

    account: str
    identity: dict[str, str]
    scopes: list[str]
    hosts: dict[str, str] = Field(default_factory=dict)
    """The addresses `sign_in` and `api` of its profile as pinned. Empty if it was edited before they were recorded."""
    profile_changes: list[str] = Field(default_factory=list)
    """How its profile differs from the pinned one. That stops this source alone, and no approval mends it."""


class Review(Closed):
    policy_file: PolicyFile
    sandbox: Sandbox
    model: ModelEndpoint | None
    sources: dict[str, PinnedSource]
    fingerprint: str
    """Of all that approval binds."""
    approved_at: str | None
    changes: list[str]
    """Lines that start with + or -. Empty when nothing was ever approved."""

    @property
    def approved(self) -> bool:
        return self.approved_at is not None and not self.changes

    @property
    def drift(self) -> list[str]:
        """All that differs from what the owner agreed to, by approving or by connecting."""
        return [*self.changes, *(line for source in self.sources.values() for line in source.profile_changes)]


class ApprovalRequest(Closed):
    sandbox: Sandbox
    fingerprint: str


class ListenerRequest(Closed):
    """Serve one role on the listening socket that the core has just handed over."""

    role: Role
    sandbox: Sandbox
    token: str = Field(repr=False)
    """The bearer token to demand. Empty for a Unix socket."""
