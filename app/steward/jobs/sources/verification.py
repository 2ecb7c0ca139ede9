"""`verify`: the credentials against their pins, the policy and image, and the integrity of the store."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal

from steward.base.errors import StewardError, Untrusted
from steward.boundary import policy
from steward.boundary.broker import Broker, running_broker
from steward.jobs.sources import credentials, integrity, registry, signatures
from steward.jobs.sources.freshness import source_states
from steward.jobs.sources.receipts import ReceiptsState
from steward.jobs.sources.signatures import LAST_CHECKPOINT
from steward.store.audit import ChainState
from steward.store.bindings import BindingsState
from steward.store.home import Home
from steward_protocol.files import write_atomically
from steward_protocol.pins import Identity
from steward_protocol.reads import Source


@dataclass(frozen=True)
class Account:
    name: str
    client: str
    tenant: str
    user: str
    scopes: list[str]


@dataclass(frozen=True)
class SourceProof:
    name: str
    state: Literal["matches", "refused", "unchecked"]
    reason: str | None
    profile: str
    pinned_at: datetime
    pinned: Account
    allowed_scopes: list[str]
    channels: list[str]
    actual: Account | None
    """None when the credential was refused before the service was asked, or the service did not answer."""
    synced_at: datetime | None


@dataclass(frozen=True)
class BoundaryProof:
    policy: Path
    policy_digest: str
    approved: bool
    runtime: str
    image_digest: str | None


@dataclass(frozen=True)
class Signature:
    payload: str
    key: str
    signature: str


@dataclass(frozen=True)
class Verification:
    ok: bool
    sources: list[SourceProof]
    boundary: BoundaryProof | None
    receipts: ReceiptsState
    audit: ChainState
    held_to: list[datetime]
    """When each earlier checkpoint that the trail still matches was made."""
    checkpoint: Signature | None
    """None when the store is not sound: a new checkpoint would hide what the old one shows."""
    key: str | None
    problems: list[str]
    exit_code: int
    collected: dict[str, BindingsState] = field(default_factory=dict)


@dataclass
class _Findings:
    errors: list[StewardError] = field(default_factory=list)

    @contextmanager
    def noting(self) -> Iterator[None]:
        """One check that fails does not keep the others from being made."""
        try:
            yield
        except StewardError as error:
            self.errors.append(error)


def verify(home: Home, *, against: Path | None = None) -> Verification:
    """Asks Microsoft and Slack, if they are connected. `against` is a checkpoint that was kept outside the home."""
    findings = _Findings()
    sources, boundary, key, checkpoint = [], None, None, None
    with running_broker(home) as broker:
        for source in registry.connected(home):
            with findings.noting():
                sources.append(_prove_source(home, broker, source, findings))
        with findings.noting():
            boundary = _prove_boundary(home, findings)
        before = len(findings.errors)
        stored, held_to = _prove_store(home, findings), _hold_to_checkpoints(home, against, findings)
        with findings.noting():
            key = signatures.public_key(home)
            if len(findings.errors) == before:
                signed = signatures.sign_checkpoint(home, stored.audit)
                write_atomically(home.path / LAST_CHECKPOINT, signed.model_dump_json())
                checkpoint = Signature(**signed.model_dump())
    return Verification(
        ok=not findings.errors,
        sources=sources,
        boundary=boundary,
        receipts=stored.receipts,
        audit=stored.audit,
        collected=stored.collected,
        held_to=held_to,
        checkpoint=checkpoint,
        key=key,
        problems=list(dict.fromkeys(map(str, findings.errors))),
        exit_code=max((error.exit_code for error in findings.errors), default=0),
    )


def _prove_source(home: Home, broker: Broker, source: Source, findings: _Findings) -> SourceProof:
    connection, verdict = registry.connection(home, source), None
    with findings.noting():
        verdict = credentials.check(home, broker, connection)
        if verdict.problem:
            registry.set_problem(home, source, verdict.problem)
            raise Untrusted(verdict.problem)
    pin = connection.pin
    return SourceProof(
        name=source,
        state="unchecked" if verdict is None else "refused" if verdict.refused else "matches",
        reason=verdict.refused if verdict else None,
        profile=pin.profile,
        pinned_at=pin.at,
        pinned=account_of(pin.identity),
        allowed_scopes=pin.allowed_scopes,
        channels=sorted(pin.channels.values()),
        actual=account_of(verdict.actual) if verdict and verdict.actual else None,
        synced_at=next((each.synced_at for each in source_states(home) if each.name == source), None),
    )


def account_of(identity: Identity) -> Account:
    return Account(**identity.model_dump(exclude={"mailbox"}))


def _prove_boundary(home: Home, findings: _Findings) -> BoundaryProof:
    review = policy.review(home)
    if review.changes:
        changes = "".join(f"  {change}\n" for change in review.changes)
        findings.errors.append(
            Untrusted(f"This differs from what was approved:\n{changes}Undo it, or run `steward policy approve`.")
        )
    in_force, sandbox = review.policy_file, review.sandbox
    return BoundaryProof(in_force.path, in_force.policy.digest, review.approved, sandbox.runtime, sandbox.image_digest)


def _prove_store(home: Home, findings: _Findings) -> integrity.Integrity:
    found = integrity.check(home)
    if found.problems:
        remedy = f" {integrity.REMEDY}" if any(each.faulty for each in found.collected.values()) else ""
        findings.errors.append(Untrusted("\n".join([*found.problems, integrity.ADVICE + remedy])))
    return found


def _hold_to_checkpoints(home: Home, against: Path | None, findings: _Findings) -> list[datetime]:
    held_to = []
    with findings.noting():
        if last := signatures.hold_to_last_checkpoint(home):
            held_to.append(last.at)
    if against:  # The owner vouches for this file, and it may date from before a restore, under another key.
        with findings.noting():
            held_to.append(signatures.hold_to_checkpoint(home, against).at)
    return held_to
