"""The policy in force, and the owner's review and approval of it."""

from pathlib import Path

from steward.base.errors import Refused, Untrusted
from steward.boundary.broker import running_broker
from steward.boundary.runtime.interface import Runtime
from steward.boundary.runtime.selection import choose_runtime
from steward.store import audit
from steward.store.home import Home
from steward_protocol.control import ApprovalRequest, Review, Sandbox
from steward_protocol.files import write_atomically
from steward_protocol.policy_file import NAME, SYSTEM_POLICY, BadPolicy, PolicyFile, load_policy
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
    """Who can reach what, and how that differs from what was approved. Drift is reported, not raised."""
    with running_broker(home) as broker:
        return Review.model_validate(broker.call("POST", "/review", sandbox_of(home, choose_runtime(home))))


def approve(home: Home, seen: Review) -> None:
    """Refused if anything has changed since `seen`."""
    with running_broker(home) as broker:
        broker.call("POST", "/approval", ApprovalRequest(sandbox=seen.sandbox, fingerprint=seen.fingerprint))
    audit.record(home, "policy_approved", fingerprint=seen.fingerprint)
