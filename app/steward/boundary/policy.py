"""The policy in force, the owner's review and approval of it, and the broker endpoint that enforces it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from steward.base.errors import Refused, Untrusted
from steward.boundary.broker import running_broker
from steward.boundary.runtime.interface import Endpoint, Runtime
from steward.boundary.runtime.listeners import listening
from steward.boundary.runtime.selection import choose_runtime
from steward.store import audit
from steward.store.home import Home
from steward_protocol.control import ApprovalRequest, ListenerRequest, Review, Sandbox
from steward_protocol.files import write_atomically
from steward_protocol.policy import Role
from steward_protocol.policy_file import NAME, SYSTEM_POLICY, BadPolicy, PolicyFile, load_policy
from steward_protocol.proposals import AgentName
from steward_protocol.shipped import shipped


def effective_policy(home: Home) -> PolicyFile:
    try:
        return load_policy(home.path)
    except BadPolicy as error:
        raise Untrusted(str(error)) from None


def own_copy(home: Home) -> Path:
    """The user's policy, made from the shipped one if there is none yet."""
    if SYSTEM_POLICY.exists():
        raise Refused(f"{SYSTEM_POLICY} overrides any policy of yours. Ask your administrator to change it.")
    path = home.path / NAME
    if not path.exists():
        write_atomically(path, (shipped("policies") / NAME).read_bytes())
    return path


def sandbox_of(home: Home, runtime: Runtime) -> Sandbox:
    flags = f"{home.settings.podman_flags} {home.settings.podman_run_flags}".strip()
    return Sandbox(
        runtime=runtime.name, image_digest=runtime.image_digest, flags=flags if runtime.name == "podman" else ""
    )


def review(home: Home) -> Review:
    """Who can reach what, and how that differs from what was approved. A difference is reported, not raised."""
    with running_broker(home) as broker:
        return Review.model_validate(broker.call("POST", "/review", sandbox_of(home, choose_runtime(home))))


def approve(home: Home, seen: Review) -> None:
    """Refused if anything has changed since `seen`."""
    with running_broker(home) as broker:
        broker.call("POST", "/approval", ApprovalRequest(sandbox=seen.sandbox, fingerprint=seen.fingerprint))
    audit.record(home, "policy_approved", fingerprint=seen.fingerprint)


ROLES: dict[AgentName, Role] = {"model": "judge", "collector": "collector"}
"""The built-in judge and the extractor have no role, so they get no broker endpoint."""


@contextmanager
def broker_endpoint(home: Home, agent: AgentName, runtime: Runtime) -> Iterator[Endpoint]:
    """The broker's listener for one run of an agent. Raises Untrusted, with the difference, unless all is approved."""
    with running_broker(home) as broker, listening(runtime.transport) as listener:
        request = ListenerRequest(role=ROLES[agent], sandbox=sandbox_of(home, runtime), token=listener.token)
        with broker.serving(listener.socket, request):
            yield listener.endpoint
