"""Asking the broker whether a credential is the pinned one. Every refusal goes into the audit trail."""

from steward.base.errors import Untrusted
from steward.boundary.broker import Broker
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
    if problem := check(home, broker, connection).problem:
        raise Untrusted(problem)


def refused_meanwhile(home: Home, broker: Broker, source: Source) -> str | None:
    """What the broker refused while the collector was reading, if anything."""
    return _audited(home, source, broker.call("POST", f"/sources/{source}/refusal")).problem


def _audited(home: Home, source: Source, answer: object) -> Verdict:
    verdict = Verdict.model_validate(answer)
    if verdict.refused:
        audit.record(home, "credential_refused", source=source, reason=verdict.refused)
    return verdict
