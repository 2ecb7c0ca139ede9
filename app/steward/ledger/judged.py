"""Writing what triage found. The owner's corrections are read again here, inside the envelope's transaction."""

import json
import re
from dataclasses import dataclass, replace
from datetime import date

from steward.evidence.message import StoredMessage
from steward.ledger import rows
from steward.ledger.obligation import Kind, Signal
from steward.ledger.transitions import chased, closed
from steward.store import audit
from steward.store.home import Home

_OPENING = 300
_NOT_RAISED = json.dumps([("the judge no longer reads it as a request or promise", -1.0)])
_ACCEPTS = re.compile(
    r"\b(?:will do|(?:i'm|am) on it|leave (?:it|this|that) with me|consider it done|i(?:'ll| will| shall)(?! not\b)"
    r"(?! be (?:out|away|off)\b)(?! (?:have to )?pass\b))\b|^\W*(?:on it|can do)\b",
    re.IGNORECASE | re.MULTILINE,
)
_CHASERS_DATE = """(
    SELECT f.due FROM follow_ups f JOIN messages m ON m.id = f.message
    WHERE obligation = :id AND f.due IS NOT NULL ORDER BY m.at DESC, m.id DESC LIMIT 1)"""
_RAISE = f"""
    INSERT INTO obligations (id, message, kind, title, quote, due, counterparty, priority, raised_at, active_at,
        maybe, confidence, signals, occasion)
    VALUES (:id, :message, :kind, :title, :quote, :due, :counterparty, :priority, :at, :at,
        :maybe, :confidence, :signals, :occasion)
    ON CONFLICT DO UPDATE SET title = :title, quote = :quote, due = coalesce({_CHASERS_DATE}, :due),
        priority = :priority, maybe = :maybe, confidence = :confidence, signals = :signals, occasion = :occasion,
        invitation = NULL
    RETURNING id"""
# What a reply answers: its parent, or in a direct chat the other person's last message.
_ANSWERED_ASKS = """
    SELECT id FROM obligations WHERE kind = 'ask' AND status IN ('open', 'lapsed') AND message = coalesce(
        (SELECT id FROM messages WHERE ref = :parent),
        (SELECT id FROM messages WHERE :direct AND conversation = :conversation AND at <= :at AND NOT own
            ORDER BY at DESC LIMIT 1))"""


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


@dataclass(frozen=True)
class Recorded:
    """What one verdict did, by item id."""

    raised: list[int]
    rescored: list[int]
    """Items from before scoring, which have now been judged again."""


def anchored(home: Home, message: int, kind: Kind) -> int | None:
    row = home.db.execute("SELECT id FROM obligations WHERE message = ? AND kind = ?", (message, kind)).fetchone()
    return int(row["id"]) if row else None


def record_verdict(home: Home, message: StoredMessage, findings: list[Finding]) -> Recorded:
    """Store what a message raises. Judged again, an item gets new words and keeps its id and its state."""
    earlier = home.db.execute("SELECT * FROM obligations WHERE message = ?", (message.id,)).fetchall()
    unscored = [row["id"] for row in earlier if row["unscored"]]
    if unscored:  # It is read again only to score what it raised then.
        titles = {row["kind"]: row["title"] for row in earlier}
        findings = [_with_known_title(each, titles[each.kind]) for each in findings if each.kind in titles]
    found = [_raise(home, message, finding) for finding in findings if not _is_chaser(home, message, finding.kind)]
    for row in earlier:
        if row["id"] in found or row["status"] != "open" or row["invitation"]:
            continue
        if row["unscored"] or row["rescored_at"]:
            home.db.execute(
                "UPDATE obligations SET maybe = 1, confidence = NULL, signals = ? WHERE id = ?",
                (_NOT_RAISED, row["id"]),
            )
        elif not (row["kept"] or row["merged_into"] or rows.merged_into(home, row["id"])):
            rows.lapse(home, row["id"], "no_longer_raised")
    for item_id in unscored:
        now = home.now().timestamp()
        home.db.execute("UPDATE obligations SET unscored = 0, rescored_at = ? WHERE id = ?", (now, item_id))
        audit.record(home, "item_rescored", item=item_id, maybe=int(rows.is_maybe(home, item_id)))
    return Recorded([each for each in found if each not in unscored], unscored)


def record_chase(home: Home, item_id: int, message: StoredMessage, quote: str, due: date | None) -> int:
    """Join a chaser to an item. Returns the id under which the item stands."""
    is_new = _record_follow_up(home, item_id, message, "chase", quote)
    live = rows.live_id(home, item_id)
    if due:
        dating = "UPDATE follow_ups SET due = ? WHERE obligation = ? AND message = ? AND action = 'chase'"
        home.db.execute(dating, (due.isoformat(), item_id, message.id))
        home.db.execute(f"UPDATE obligations SET due = coalesce({_CHASERS_DATE}, due) WHERE id = :id", {"id": item_id})
    if is_new:
        _note_activity(home, item_id, message, confirms=_is_personal_chaser(home, item_id, message))
        rows.save_state(home, live, chased(rows.state_of(home, live)))
        audit.record(home, "item_chased", item=live, message=message.id)
    return live


def record_acceptance(home: Home, reply: StoredMessage) -> list[int]:
    """The owner's "will do" takes the ask that it answers out of the maybe pile. Returns the ids of such asks."""
    accepts = _ACCEPTS.search(reply.text[:_OPENING].replace("’", "'")) if reply.own and not reply.bulk else None
    if not accepts:
        return []
    place = {"parent": reply.parent, "conversation": reply.conversation, "at": reply.at.timestamp()}
    asks = home.db.execute(_ANSWERED_ASKS, place | {"direct": reply.venue == "dm"}).fetchall()
    quote = reply.text[accepts.start() : accepts.end()].strip()
    accepted = [item_id for (item_id,) in asks if _record_follow_up(home, item_id, reply, "accept", quote)]
    for item_id in accepted:
        _note_activity(home, item_id, reply, confirms=True)
        rows.save_state(home, item_id, replace(rows.state_of(home, item_id), status="open"))
        audit.record(home, "item_accepted", item=item_id, message=reply.id)
    return accepted


def record_closure(home: Home, item_id: int, message: StoredMessage, quote: str, *, sure: bool = True) -> bool:
    """Close an item, or suggest it, unless the owner has settled it or reopened it since this message was stored."""
    live = rows.live_id(home, item_id)
    before = rows.state_of(home, live)
    after = closed(before, message.id, sure=sure)
    overruled = home.db.execute("SELECT settled_through >= ? FROM obligations WHERE id = ?", (message.id, live))
    if after == before or overruled.fetchone()[0]:
        return False
    # A "will do" may since have been edited into the answer.
    home.db.execute(
        "DELETE FROM follow_ups WHERE obligation = ? AND message = ? AND action = 'accept'", (live, message.id)
    )
    if not _record_follow_up(home, live, message, "close", quote):
        return False
    rows.save_state(home, live, after)
    done = after.status == "done"
    audit.record(home, "item_closed" if done else "item_closure_suggested", item=live, message=message.id)
    return done


def _with_known_title(finding: Finding, title: str) -> Finding:
    """The owner knows an item by its title, so an upgrade replaces only one that needed its subject to make sense."""
    return finding if "(re: " in title else replace(finding, title=title)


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
    (item_id,) = home.db.execute(_RAISE, values).fetchone()
    if values["id"] is None:
        audit.record(home, "item_raised", item=item_id, message=message.id, kind=finding.kind)
    return int(item_id)


def _is_chaser(home: Home, message: StoredMessage, kind: Kind) -> bool:
    """Whether the message already joined an item of this kind, which a second judging must not split off."""
    joined = home.db.execute(
        "SELECT 1 FROM follow_ups f JOIN obligations ON id = obligation "
        "WHERE f.message = ? AND action = 'chase' AND kind = ?",
        (message.id, kind),
    )
    return joined.fetchone() is not None and anchored(home, message.id, kind) is None


def _is_personal_chaser(home: Home, item_id: int, chaser: StoredMessage) -> bool:
    """Unlike a mailing's reminder or a second copy, it shows that someone is waiting."""
    raiser = "SELECT text FROM messages JOIN obligations o ON message = messages.id WHERE o.id = ?"
    is_copy = home.db.execute(raiser, (item_id,)).fetchone()["text"].split() == chaser.text.split()
    return not (is_copy or chaser.bulk or (chaser.addressing == "broadcast" and not chaser.own))


def _note_activity(home: Home, item_id: int, message: StoredMessage, *, confirms: bool) -> None:
    home.db.execute(
        "UPDATE obligations SET active_at = max(active_at, ?), confirmed = confirmed OR ? WHERE id = ?",
        (message.at.timestamp(), confirms, item_id),
    )


def _record_follow_up(home: Home, item_id: int, message: StoredMessage, action: str, quote: str) -> bool:
    row = (item_id, message.id, action, quote, home.now().timestamp())
    return bool(home.db.execute("INSERT OR IGNORE INTO follow_ups VALUES (?, ?, ?, ?, ?, NULL)", row).rowcount)
