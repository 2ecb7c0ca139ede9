"""What the owner has approved, and how things differ from that now."""

import hashlib
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from steward_broker.facts import difference, facts_of
from steward_broker.inference.connection import connected_model
from steward_broker.providers.pins import pinned_sources
from steward_broker.refusal import Refusal
from steward_broker.state import State
from steward_protocol.control import ModelEndpoint, PinnedSource, Review, Sandbox
from steward_protocol.policy import Policy


def review(state: State, sandbox: Sandbox) -> Review:
    policy_file, model, sources = state.policy_file(), connected_model(state), pinned_sources(state)
    facts = _facts(policy_file.policy, sandbox, model, sources)
    approval = _approval(state)
    return Review(
        policy_file=policy_file,
        sandbox=sandbox,
        model=model,
        sources=sources,
        fingerprint=hashlib.sha256("\n".join(facts).encode()).hexdigest()[:32],
        approved_at=approval["at"] if approval else None,
        changes=difference(_approved_facts(approval, sources), facts) if approval else [],
    )


def approve(state: State, sandbox: Sandbox, fingerprint: str) -> None:
    """Approve what the owner was shown, and only if it is still so."""
    with state.store.lock("approval"):
        now = review(state, sandbox)
        if now.fingerprint != fingerprint:
            raise Refusal("changed_since_review", "Something changed since that review. Review it again.")
        facts = _facts(now.policy_file.policy, sandbox, now.model, now.sources)
        state.vault.put("approval", {"at": datetime.now(UTC).isoformat(timespec="seconds"), "facts": facts})


def withdraw(state: State, connection: str) -> None:
    """Disconnecting one thing takes back its approval, and leaves the rest running."""
    with state.store.lock("approval"):
        if approval := _approval(state):
            kept = [fact for fact in approval["facts"] if not fact.startswith(f"{connection}.")]
            state.vault.put("approval", approval | {"facts": kept})


def require_approval(state: State, sandbox: Sandbox) -> Review:
    """The check before a listener opens, and again before every request."""
    now = review(state, sandbox)
    if now.approved_at is None:
        raise Refusal("not_approved", "Nothing may leave this machine until you run `steward policy approve`.")
    if now.changes:
        raise Refusal(
            "drift",
            "Egress has stopped, because this differs from what was approved:\n"
            + "".join(f"  {change}\n" for change in now.changes)
            + "Undo the change, or accept it with `steward policy approve`.",
        )
    if sandbox.runtime == "none" and not now.policy_file.policy.allow_unsandboxed:
        raise Refusal(
            "unsandboxed",
            "The model judge and the collector need a container. Run `steward sandbox build`, or set "
            "allow_unsandboxed = true with `steward policy edit`. Then run `steward policy approve`.",
        )
    return now


def _approval(state: State) -> dict[str, Any] | None:
    """It is kept in the vault so that it cannot be edited. One that was counts as none."""
    try:
        return state.vault.get("approval")
    except Refusal as refusal:
        if refusal.reason != "vault_unreadable":
            raise
        return None


def _facts(
    policy: Policy, sandbox: Sandbox, model: ModelEndpoint | None, sources: Mapping[str, PinnedSource]
) -> list[str]:
    bound = {
        "policy": policy.model_dump(),
        "runtime": sandbox.runtime,
        "image": sandbox.image_digest or "none",
        "podman_flags": sandbox.flags or None,
        "model": model and model.model_dump(include={"url", "name", "has_key"}),
        **{name: {**source.identity, **source.hosts, "scope": source.scopes} for name, source in sources.items()},
    }
    return facts_of(bound)


def _approved_facts(approval: dict[str, Any], sources: Mapping[str, PinnedSource]) -> list[str]:
    """An approval by release 0.1 names no hosts. It names each profile's digest, which covers them."""
    facts: list[str] = approval["facts"]
    same = {
        name: each.hosts for name, each in sources.items() if f"{name}.profile: {each.identity['profile']}" in facts
    }
    return sorted({*facts, *facts_of(same)})
