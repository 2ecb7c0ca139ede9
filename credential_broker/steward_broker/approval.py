"""Approval. All that it binds is written out as facts, one to a line, so that drift is a plain difference of lines."""

import hashlib
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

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
        changes=_changes(approval["facts"], facts) if approval else [],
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
        **{name: {**source.identity, "scope": source.scopes} for name, source in sources.items()},
    }
    return sorted({fact for name, value in bound.items() for fact in _flatten(name, value)})


def _flatten(name: str, value: object) -> Iterator[str]:
    match value:
        case {"method": method, "path": path, "query": list(query)}:
            yield f"{name}: {method} {path}{'?' if query else ''}{'&'.join(sorted(query))}"
        case dict():
            for key, entry in value.items():
                yield from _flatten(f"{name}.{key}", entry)
        case list():
            for entry in value:
                yield from _flatten(name, entry)
        case bool():
            yield f"{name}: {str(value).lower()}"
        case str() | int():
            yield f"{name}: {value}"


def _changes(approved: list[str], now: list[str]) -> list[str]:
    lines = [f"- {fact}" for fact in approved if fact not in now] + [
        f"+ {fact}" for fact in now if fact not in approved
    ]
    return sorted(lines, key=lambda line: line[2:].partition(": ")[0])
