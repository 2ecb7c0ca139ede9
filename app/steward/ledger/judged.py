"""Writing what triage found. The owner's corrections are read again here, inside the envelope's transaction."""

import json
from dataclasses import dataclass, replace
from datetime import date

from steward.evidence.message import StoredMessage
from steward.ledger import rows
from steward.ledger.obligation import Kind, Signal
from steward.ledger.transitions import chased, closed
from steward.store import audit
from steward.store.home import Home


@dataclass(frozen=True)
class Finding:
    kind: Kind
    title: str
    quote: str
    due: date | None
    counterparty: str | None
    priority: int | None
    maybe: bool = False
    confidence: float | None = None
    signals: tuple[Signal, ...] = ()
    occasion: date | None = None


def anchored(home: Home, message: int, kind: Kind) -> int | None:
    row = home.db.execute("SELECT id FROM obligations WHERE message = ? AND kind = ?", (message, kind)).fetchone()
    return int(row["id"]) if row else None


def record_verdict(home: Home, message: StoredMessage, findings: list[Finding]) -> list[int]:
    """Store what a message raises. Judged again, an item gets new words and keeps its id and its state."""
    raised = [_raise(home, message, finding) for finding in findings if not _is_chaser(home, message, finding.kind)]
    for row in home.db.execute("SELECT id FROM obligations WHERE message = ?", (message.id,)).fetchall():
        state = rows.state_of(home, row["id"])
        if row["id"] not in raised and state.status == "open" and not _is_corrected(home, row["id"]):
            rows.save_state(home, row["id"], replace(state, status="lapsed"))
            audit.record(home, "item_lapsed", item=row["id"], reason="no_longer_raised")
    return raised


def record_chase(home: Home, item_id: int, message: StoredMessage, quote: str, due: date | None) -> None:
    if not _record_follow_up(home, item_id, message, "chase", quote):
        return
    home.db.execute(
        "UPDATE obligations SET active_at = max(active_at, ?), due = coalesce(?, due) WHERE id = ?",
        (message.at.timestamp(), due and due.isoformat(), item_id),
    )
    live = rows.live_id(home, item_id)
    rows.save_state(home, live, chased(rows.state_of(home, live)))
    audit.record(home, "item_chased", item=live, message=message.id)


def record_closure(home: Home, item_id: int, message: StoredMessage, quote: str, *, sure: bool = True) -> bool:
    """Close an item, or suggest it, unless the owner has settled it or reopened it since this message was stored."""
    live = rows.live_id(home, item_id)
    before = rows.state_of(home, live)
    after = closed(before, message.id, sure=sure)
    overruled = home.db.execute("SELECT settled_through >= ? FROM obligations WHERE id = ?", (message.id, live))
    if after == before or overruled.fetchone()[0] or not _record_follow_up(home, live, message, "close", quote):
        return False
    rows.save_state(home, live, after)
    done = after.status == "done"
    audit.record(home, "item_closed" if done else "item_closure_suggested", item=live, message=message.id)
    return done


def _raise(home: Home, message: StoredMessage, finding: Finding) -> int:
    values = {
        **vars(finding),
        "due": finding.due and finding.due.isoformat(),
        "occasion": finding.occasion and finding.occasion.isoformat(),
        "signals": json.dumps([(each.name, each.weight) for each in finding.signals]),
        "message": message.id,
        "at": message.at.timestamp(),
        "id": anchored(home, message.id, finding.kind),
    }
    (item_id,) = home.db.execute(
        """INSERT INTO obligations (id, message, kind, title, quote, due, counterparty, priority, raised_at, active_at,
            maybe, confidence, signals, occasion)
        VALUES (:id, :message, :kind, :title, :quote, :due, :counterparty, :priority, :at, :at,
            :maybe, :confidence, :signals, :occasion)
        ON CONFLICT DO UPDATE SET title = :title, quote = :quote, due = :due, priority = :priority,
            maybe = :maybe, confidence = :confidence, signals = :signals, occasion = :occasion
        RETURNING id""",
        values,
    ).fetchone()
    if values["id"] is None:
        audit.record(home, "item_raised", item=item_id, message=message.id, kind=finding.kind)
    return int(item_id)


def _is_corrected(home: Home, item_id: int) -> bool:
    """A merge is recorded on the item that was folded in, and is just as much a correction of the one kept."""
    found = home.db.execute(
        "SELECT 1 FROM corrections WHERE obligation = ?1 UNION SELECT 1 FROM obligations WHERE merged_into = ?1",
        (item_id,),
    )
    return found.fetchone() is not None


def _is_chaser(home: Home, message: StoredMessage, kind: Kind) -> bool:
    """Whether the message already joined an item of this kind, which a second judging must not split off."""
    joined = home.db.execute(
        "SELECT 1 FROM follow_ups f JOIN obligations ON id = obligation "
        "WHERE f.message = ? AND action = 'chase' AND kind = ?",
        (message.id, kind),
    )
    return joined.fetchone() is not None and anchored(home, message.id, kind) is None


def _record_follow_up(home: Home, item_id: int, message: StoredMessage, action: str, quote: str) -> bool:
    row = (item_id, message.id, action, quote, home.now().timestamp())
    return bool(home.db.execute("INSERT OR IGNORE INTO follow_ups VALUES (?, ?, ?, ?, ?, NULL)", row).rowcount)
