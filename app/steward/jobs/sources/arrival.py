"""`verify REF`: how one message came to be here."""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import NoReturn

from steward.base.errors import Untrusted
from steward.base.text import count
from steward.boundary.broker import running_broker
from steward.evidence import messages
from steward.jobs.sources import integrity, receipts, signatures
from steward.jobs.sources.registry import find_pin
from steward.jobs.sources.verification import Signature
from steward.store import audit, bindings
from steward.store.bindings import Binding
from steward.store.database import reading
from steward.store.home import Home

_COLUMNS = """
    SELECT id, collected != 0 AS collected, CAST(state AS BLOB) AS state, CAST(origin AS BLOB) AS origin
    FROM messages WHERE ref = ?"""
_SINCE = {
    bindings.UPGRADED: "bound at the upgrade; nothing vouches for its content before that",
    bindings.ACCEPTED: "found ALTERED, and accepted as it then was",
    "confirmed": "bound as the file gave it",
    "rewritten": "updated from another copy, or quoted text was moved or erased",
    "rethreaded": "joined another thread",
    "migrated": "converted to a new format",
    "cleared": "cleared by retention",
    "deleted": "deleted at its source",
}


@dataclass(frozen=True)
class Witnessed:
    """What a receipt says, once its signature has held."""

    source: str
    request: str
    account: str
    account_name: str
    scopes: list[str]
    policy: str
    sequence: int
    at: datetime
    body_sha256: str
    key_is_current: bool
    """False for a receipt from before a restore, which another broker signed."""
    signed: Signature


@dataclass(frozen=True)
class Delivery:
    change: str
    receipt_id: int
    receipt: Witnessed | None
    """None when the receipt is gone or does not match its signature."""


@dataclass(frozen=True)
class Arrival:
    ref: str
    state: str
    origin: str
    collected: bool
    deliveries: list[Delivery]
    ok: bool
    """A message from a file has no receipt and needs none."""
    bindings: list[Binding] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def history(self) -> list[str]:
        return [
            f"{each.at.astimezone():%Y-%m-%d %H:%M}, event {each.event}: {_SINCE.get(each.change, each.change)}"
            for each in self.bindings
            if each.at
        ]


def trace(home: Home, ref: str) -> Arrival:
    """It reads only a few columns, as an altered row may not be a valid message."""
    with reading(home.db) as db:
        row = db.execute(_COLUMNS, (ref,)).fetchone() or _refuse_absent(home, ref)
        rows, history = receipts.of_message(home, row["id"]), bindings.history(db, "messages", row["id"])
        held = bindings.check(db, "messages", only=row["id"])
        problems = list(integrity.trail_problems(home, audit.check_chain(home)))
        problems += _faults_of_parts(db, row["id"])
        is_unlinked = row["id"] in receipts.unlinked(home)
    if held.altered:
        problems.append("It was ALTERED after it was collected.")
    if is_unlinked or held.unbound or (row["collected"] and not rows):
        problems.append("It is marked as collected, but has NO RECEIPT for what it holds.")
    key = ""
    if rows or history:
        with running_broker(home):
            key = signatures.public_key(home)
            try:
                signatures.hold_to_last_checkpoint(home)
            except Untrusted as error:
                problems.append(str(error))
    deliveries = [Delivery(each["change"], each["receipt"], _witnessed(home, each, key)) for each in rows]
    ok = all(each.receipt for each in deliveries) and not problems
    state, origin = (row[name].decode(errors="replace") for name in ("state", "origin"))
    return Arrival(ref, state, origin, bool(row["collected"]), deliveries, ok, history, problems)


def _faults_of_parts(db: sqlite3.Connection, message: int) -> Iterator[str]:
    for kind in ("attachments", "events"):
        parts = db.execute(f"SELECT id FROM {kind} WHERE message = ?", (message,)).fetchall()
        if any(bindings.check(db, kind, only=part).faulty for (part,) in parts):
            yield f"One of its {kind} was ALTERED or planted."


def _refuse_absent(home: Home, ref: str) -> NoReturn:
    """Steward never removes a message's row. A row that is gone, or has another ref, may have been this one."""
    held = bindings.check(home.db, "messages")
    if lost := len(held.missing + held.altered):
        raise Untrusted(
            f"There is no message {ref!r}, but it may be among {count(lost, 'collected message')} that something "
            "removed or altered. Run `steward verify`."
        )
    raise messages.not_found(ref)


def _witnessed(home: Home, row: sqlite3.Row, current_key: str) -> Witnessed | None:
    pin = find_pin(home, row["pin"])
    if pin is None or (receipt := receipts.checked(row, pin)) is None:
        return None
    return Witnessed(
        source=pin.source,
        request=receipt.request.target,
        account_name=pin.identity.name,
        key_is_current=pin.key == current_key,
        signed=Signature(row["payload"], pin.key, row["signature"]),
        **receipt.model_dump(include={"account", "scopes", "policy", "sequence", "at", "body_sha256"}),
    )
