"""`verify REF`: how one message came to be here."""

import sqlite3
from dataclasses import dataclass
from datetime import datetime

from steward.evidence import messages
from steward.jobs.sources import receipts, signatures
from steward.jobs.sources.registry import find_pin
from steward.jobs.sources.verification import Signature
from steward.store.home import Home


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


def trace(home: Home, ref: str) -> Arrival:
    message = messages.get(home, ref)
    rows = receipts.of_message(home, message.id)
    key = signatures.public_key(home) if rows else ""
    deliveries = [Delivery(row["change"], row["receipt"], _witnessed(home, row, key)) for row in rows]
    ok = all(each.receipt for each in deliveries) and (bool(deliveries) or not message.collected)
    return Arrival(message.ref, message.state, message.origin, message.collected, deliveries, ok)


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
