"""Keeping receipts, and checking the ones that were kept."""

import functools
import hashlib
import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import ValidationError

from steward.jobs.sources.registry import find_pin
from steward.store import audit, bindings
from steward.store.home import Home
from steward_protocol.pins import Pin
from steward_protocol.receipts import Receipt, Signed
from steward_protocol.signatures import is_signed_by

Change = Literal["arrived", "confirmed", "edited", "deleted", "restored", "attached"]
"""A message that was first imported from a file is `confirmed` when a source shows it too."""

PASSING_KEPT = 1000
"""Most polls bring nothing. Only this many of their receipts stay."""


@dataclass(frozen=True)
class ReceiptsState:
    kept: int
    invalid: list[int]
    missing: list[int]
    """Named in the audit trail, and gone or replaced."""
    keys: list[str]


def keep(
    home: Home, receipt: Receipt, signed: Signed, changes: Sequence[tuple[int, Change]], events: Sequence[int] = ()
) -> None:
    """In the transaction that applies the page."""
    source = receipt.request.source
    row_id = home.db.execute(
        "INSERT INTO receipts (pin, payload, signature, kept) VALUES (?, ?, ?, ?)",
        (receipt.request.pin, signed.payload, signed.signature, bool(changes or events)),
    ).lastrowid
    home.db.execute("UPDATE sources SET sequence = ? WHERE name = ?", (receipt.sequence, source))
    home.db.executemany(
        "INSERT OR IGNORE INTO arrivals VALUES (?, ?, ?)", [(message, row_id, change) for message, change in changes]
    )
    if total := len(changes) + len(events):
        audit.record(home, "page_taken", source=source, receipt=row_id, mark=_mark(signed.signature), changes=total)
        _bind(home, changes, row_id)
        bindings.bind(home.db, "events", dict.fromkeys(events, "arrived"), row_id)


def _bind(home: Home, changes: Sequence[tuple[int, Change]], receipt: int | None) -> None:
    """A page does not vouch for a stored message that was forged or altered before it came."""
    sound = bindings.intact(home.db, "messages", [message for message, _ in changes])
    bound: dict[int, str] = {}
    for message, change in changes:
        if message not in bound and (change == "arrived" or message in sound or _is_imported(home, message)):
            bound[message] = change
    bindings.bind(home.db, "messages", bound, receipt)


def _is_imported(home: Home, message_id: int) -> bool:
    """From a file, and shown by no source until now."""
    (collected,) = home.db.execute("SELECT collected FROM messages WHERE id = ?", (message_id,)).fetchone()
    return not collected and not bindings.history(home.db, "messages", message_id)


def drop_passing(home: Home) -> None:
    home.db.execute(
        "DELETE FROM receipts WHERE id IN (SELECT id FROM receipts WHERE NOT kept ORDER BY id DESC LIMIT -1 OFFSET ?)",
        (PASSING_KEPT,),
    )


def has_arrived(home: Home, message_id: int) -> bool:
    return home.db.execute("SELECT 1 FROM arrivals WHERE message = ?", (message_id,)).fetchone() is not None


def of_message(home: Home, message_id: int) -> list[sqlite3.Row]:
    """Each change with its receipt, oldest first. The receipt's columns are null if it has been removed."""
    return home.db.execute(
        "SELECT change, receipt, pin, payload, signature FROM arrivals LEFT JOIN receipts ON id = receipt "
        "WHERE message = ? ORDER BY receipt",
        (message_id,),
    ).fetchall()


def unlinked(home: Home) -> list[int]:
    """Messages that are bound to a receipt under which they are no longer listed."""
    rows = home.db.execute(
        "SELECT DISTINCT record FROM bindings JOIN messages ON messages.id = record WHERE kind = 'messages' "
        "AND receipt IS NOT NULL AND NOT EXISTS (SELECT 1 FROM arrivals AS listed "
        "WHERE (message, listed.receipt, listed.change) = (record, bindings.receipt, bindings.change))"
    )
    return [record for (record,) in rows]


def checked(row: sqlite3.Row, pin: Pin | None) -> Receipt | None:
    """A stored receipt's content, if its pin's key signed it for that pin."""
    if pin is None:
        return None
    try:
        signed = Signed(payload=row["payload"], key=pin.key, signature=row["signature"])
        receipt = Receipt.model_validate_json(signed.payload)
    except ValidationError:
        return None
    return receipt if is_signed_by(pin.key, "receipt", signed) and receipt.request.pin == pin.digest else None


def check_all(home: Home) -> ReceiptsState:
    pin_of = functools.cache(lambda digest: find_pin(home, digest))
    # Read first: a sync that runs meanwhile adds to both, and never removes a receipt that the trail names.
    named = [json.loads(details) for (details,) in home.db.execute(_NAMED)]
    marks, invalid, keys = {}, [], set()
    for row in home.db.execute("SELECT * FROM receipts ORDER BY id"):
        marks[row["id"]] = _mark(str(row["signature"]))
        if checked(row, pin := pin_of(row["pin"])) and pin:
            keys.add(pin.key)
        else:
            invalid.append(row["id"])
    missing = [each.get("receipt") for each in named if marks.get(each.get("receipt")) != each.get("mark")]
    return ReceiptsState(len(marks), invalid, missing, sorted(keys))


_NAMED = "SELECT details FROM audit WHERE action = 'page_taken' AND json_valid(details)"


def _mark(signature: str) -> str:
    return hashlib.sha256(signature.encode()).hexdigest()
