"""Asking the broker whether a credential is the pinned one. Every refusal goes into the audit trail."""

from contextlib import suppress

from steward.base.errors import BadInput, Untrusted
from steward.boundary.broker import Broker
from steward.evidence.owner.identity import declare_owner, load_owner
from steward.jobs.sources.registry import Connection
from steward.store import audit
from steward.store.home import Home
from steward_protocol.pins import Verdict
from steward_protocol.reads import Source


def check(home: Home, broker: Broker, connection: Connection) -> Verdict:
    """Live: the broker asks the service afresh."""
    source = connection.pin.source
    return _audited(home, source, broker.call("POST", f"/sources/{source}/check", connection.check))


def require_pinned(home: Home, broker: Broker, connection: Connection) -> None:
    """Also learns the mailbox's aliases. They come from the broker, so no message or collector has a say in them."""
    verdict = check(home, broker, connection)
    if verdict.problem:
        raise Untrusted(verdict.problem)
    for address in verdict.addresses:
        add_identity(home, address)


def add_identity(home: Home, identity: str) -> None:
    """The service says that this is the signed-in account, so it is the owner's."""
    owner = load_owner(home)
    if identity not in owner.identities:
        with suppress(BadInput):  # A sign-in name can be a telephone number.
            declare_owner(home, owner.name, [identity])


def refused_meanwhile(home: Home, broker: Broker, source: Source) -> str | None:
    """What the broker refused while the collector was reading, if anything."""
    return _audited(home, source, broker.call("POST", f"/sources/{source}/refusal")).problem


def _audited(home: Home, source: Source, answer: object) -> Verdict:
    verdict = Verdict.model_validate(answer)
    if verdict.refused:
        audit.record(home, "credential_refused", source=source, reason=verdict.refused)
    return verdict
