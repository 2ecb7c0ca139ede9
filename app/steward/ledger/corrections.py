"""The owner's corrections. They change the row that a message and kind anchor, which no later run replaces."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date

from steward.base.clock import parse_when
from steward.base.errors import BadInput, NotFound, Refused
from steward.evidence.owner.identity import party_id
from steward.ledger import rows
from steward.ledger.obligation import Kind, State
from steward.ledger.transitions import Action, Change, closed, corrected
from steward.store import audit
from steward.store.home import Home

MAX_TITLE = 300


@dataclass(frozen=True)
class Corrected:
    id: str
    action: Action
    correction: int | None
    """What `undo` takes. None for a repeat, which changes nothing."""


def correct(home: Home, item_ids: Sequence[str | int], change: Change) -> list[Corrected]:
    """Apply one change to each item, or to none if any refuses it."""
    with home.transaction():
        return [_correct(home, rows.parse_id(home, each), change) for each in item_ids]


def snooze(home: Home, item_id: str | int, when: str) -> Corrected:
    until = parse_when(when, home.now())
    if until <= home.now():
        raise BadInput(f"{when!r} has already come. Snooze until a later time, such as tomorrow or 3d.")
    return correct(home, [item_id], Change("snooze", until=until.timestamp()))[0]


def merge(home: Home, keep: str | int, others: Sequence[str | int]) -> list[Corrected]:
    """Fold `others` into `keep`, which gains their sources, their earliest date, and a pin if it has none."""
    with home.transaction():
        kept = rows.parse_id(home, keep)
        merging = [rows.parse_id(home, each) for each in others]
        if kept in merging:
            raise BadInput(f"Item {kept} cannot be merged into itself. Name the item to keep, then the others.")
        state = rows.state_of(home, kept)
        if state.status != "open" or state.merged_into is not None:
            standing = state.status if state.merged_into is None else f"merged into {state.merged_into}"
            raise Refused(
                f"Item {kept} is {standing}.", step=f"Run `steward reopen {kept}` first.", web_step="Reopen it first."
            )
        pins = [pin for each in merging if (pin := rows.state_of(home, each).pin)]
        results = [_correct(home, each, Change("merge", into=kept)) for each in merging]
        if pins and not state.pin and any(each.correction for each in results):
            results.append(_correct(home, kept, Change("pin", tier=pins[0])))
        return results


def undo(home: Home, correction: int | None = None) -> Corrected:
    """Take back a correction: the latest, unless one is named."""
    with home.transaction() as db:
        row = db.execute(
            "SELECT * FROM corrections WHERE NOT undone AND id = coalesce(?, id) ORDER BY id DESC LIMIT 1",
            (correction,),
        ).fetchone()
        if row is None:
            raise NotFound(
                "There is no such correction to undo.",
                step="`steward show ID` lists an item's history.",
                web_step="An item's title opens its history.",
            )
        item_id, before = row["obligation"], State(**json.loads(row["before"]))
        later = "SELECT max(id) FROM corrections WHERE obligation = ? AND NOT undone"
        if (latest := db.execute(later, (item_id,)).fetchone()[0]) != row["id"]:
            raise Refused(
                f"Item {item_id} was corrected again since.",
                step=f"Run `steward undo {latest}` first.",
                web_step="Undo that first, or correct it afresh.",
            )
        if before.merged_into and rows.live_id(home, rows.parse_id(home, before.merged_into)) == item_id:
            raise Refused(f"Item {before.merged_into} is now merged into {item_id}. Reopen it first.")
        if (closer := rows.state_of(home, item_id).closed_by) and closer != before.closed_by:
            before = closed(before, closer)  # A closure that came since is not part of what is undone.
        rows.save_state(home, item_id, before)
        db.execute("UPDATE corrections SET undone = 1 WHERE id = ?", (row["id"],))
        audit.record(home, "correction_undone", item=item_id, correction=row["id"])
        return Corrected(str(item_id), row["action"], row["id"])


def add(home: Home, title: str, *, kind: Kind = "promise", due: date | None = None, person: str | None = None) -> str:
    """Put something on the list that no message raised, and return its id. A repeat returns the open one."""
    from steward.ledger.linking import link

    title = " ".join(title.split())
    if not 0 < len(title) <= MAX_TITLE:
        raise BadInput(f"An item is 1 to {MAX_TITLE} characters. Say what is to be done.")
    row = (kind, title, due and due.isoformat(), party_id(person) if person else None, home.now().timestamp())
    with home.transaction() as db:
        same = db.execute(
            "SELECT id FROM obligations WHERE message IS NULL AND status = 'open' "
            "AND (kind, title, due, counterparty) IS (?, ?, ?, ?)",
            row[:4],
        ).fetchone()
        if same:
            return str(same["id"])
        (item_id,) = db.execute(
            "INSERT INTO obligations (kind, title, quote, due, counterparty, raised_at, active_at) "
            "VALUES (?1, ?2, '', ?3, ?4, ?5, ?5) RETURNING id",
            row,
        ).fetchone()
        link(home, [item_id])
        audit.record(home, "item_added", item=item_id, kind=kind)
        return str(item_id)


def _correct(home: Home, item_id: int, change: Change) -> Corrected:
    before = rows.state_of(home, item_id)
    after = corrected(item_id, before, change)
    if after == before:
        return Corrected(str(item_id), change.action, None)
    now = home.now().timestamp()
    rows.save_state(home, item_id, after)
    home.db.execute("UPDATE obligations SET active_at = max(active_at, ?) WHERE id = ?", (now, item_id))
    if change.action == "reopen":
        # The owner has seen all that is stored, so none of it may close the item again.
        newest = "(SELECT coalesce(max(id), 0) FROM messages)"
        home.db.execute(f"UPDATE obligations SET settled_through = {newest} WHERE id = ?", (item_id,))
    correction = home.db.execute(
        "INSERT INTO corrections (obligation, action, value, at, before) VALUES (?, ?, ?, ?, ?)",
        (item_id, change.action, change.tier or change.until or change.into, now, json.dumps(asdict(before))),
    ).lastrowid
    audit.record(home, "item_corrected", item=item_id, correction=correction, change=change.action, tier=change.tier)
    return Corrected(str(item_id), change.action, correction)
