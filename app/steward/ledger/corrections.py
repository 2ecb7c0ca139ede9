"""The owner's corrections. They change the row that a message and kind anchor, which no later run replaces.

Each call is one action in the undo log, however many items it changes.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from datetime import date

from steward.base.clock import parse_due, parse_when
from steward.base.errors import BadInput, Refused
from steward.evidence.owner.choosing import party_named
from steward.ledger import rows
from steward.ledger.linking import link
from steward.ledger.obligation import Edits, Kind, State
from steward.ledger.preferences.job import update_rules
from steward.ledger.transitions import Action, Change, closed, corrected
from steward.store import audit, undo_log
from steward.store.home import Home
from steward.store.undo_log import Recording

MAX_TITLE = 300
AREA = "ledger"
_NOTHING = ("", "none")


@dataclass(frozen=True)
class Corrected:
    id: str
    action: Action
    correction: int | None
    """What `undo` takes, to take back the whole action. None for a repeat, which changes nothing."""


@dataclass(frozen=True)
class Undone:
    id: str
    """The first item of the action. Empty when it was about no item, or the item no longer exists."""
    action: str
    """What had been done to that item, or else the action's area, such as priorities."""
    correction: int | None
    """None when it had been taken back already."""
    others: tuple[str, ...] = ()
    """The other items that it had changed."""
    remarks: tuple[str, ...] = ()
    """How anything that is not an item now stands, in sentences."""


def correct(home: Home, item_ids: Sequence[str | int], change: Change) -> list[Corrected]:
    """Apply one change to each item, or to none if any refuses it."""
    with _action(home) as action:
        return [_correct(action, rows.parse_id(home, each), change) for each in item_ids]


def snooze(home: Home, item_id: str | int, when: str) -> Corrected:
    return correct(home, [item_id], snoozing(home, when))[0]


def snoozing(home: Home, when: str) -> Change:
    until = parse_when(when, home.now())
    if until <= home.now():
        raise BadInput(f"{when!r} has already come. Snooze until a later time, such as tomorrow or 3d.")
    return Change("snooze", until=until.timestamp())


def edit(
    home: Home, item_id: str | int, *, title: str | None = None, due: str | None = None, person: str | None = None
) -> Corrected:
    """Put the owner's title, date or person in place of the judge's. "none" takes a date or person away."""
    if title is None and due is None and person is None:
        raise BadInput("There is nothing to change. Give a title, a due date or a person.")
    if due is not None:
        due = "" if due.strip().lower() in _NOTHING else parse_due(due, home.now()).isoformat()
    if person is not None:
        person = "" if person.strip().lower() in _NOTHING else party_named(home, person)
    edits = Edits(None if title is None else _checked_title(title), due, person)
    return correct(home, [item_id], Change("edit", edits=edits))[0]


def merge(home: Home, keep: str | int, others: Sequence[str | int]) -> list[Corrected]:
    """Fold `others` into `keep`, which gains their sources, their earliest date, and a pin if it has none."""
    with _action(home) as action:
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
        results = [_correct(action, each, Change("merge", into=kept)) for each in merging]
        if pins and not state.pin and any(each.correction for each in results):
            results.append(_correct(action, kept, Change("pin", tier=pins[0]), teaches=False))
        return results


def unmerge(home: Home, item_id: str | int) -> list[Corrected]:
    """Part an item from the one that it was merged into or, if there is none, from all that were merged into it."""
    with _action(home) as action:
        named = rows.parse_id(home, item_id)
        parting = [named] if rows.state_of(home, named).merged_into else rows.merged_into(home, named) or [named]
        return [_correct(action, each, Change("unmerge")) for each in parting]


def add(home: Home, title: str, *, kind: Kind = "promise", due: date | None = None, person: str | None = None) -> str:
    """Put something on the list that no message raised, and return its id. A repeat returns the open one."""
    party = party_named(home, person) if person else None
    row = (kind, _checked_title(title), due and due.isoformat(), party, home.now().timestamp())
    with _action(home) as action:
        same = home.db.execute(
            "SELECT id FROM obligations WHERE message IS NULL AND status = 'open' AND (kind, "
            f"coalesce(edited_title, title), {rows.DUE}, {rows.PERSON}) IS (?, ?, ?, ?)",
            row[:4],
        ).fetchone()
        if same:
            return str(same["id"])
        (item_id,) = home.db.execute(
            "INSERT INTO obligations (kind, title, quote, due, counterparty, raised_at, active_at, kept) "
            "VALUES (?1, ?2, '', ?3, ?4, ?5, ?5, 1) RETURNING id",
            row,
        ).fetchone()
        link(home, [item_id])
        _record(action, item_id, Change("add"), State())
        audit.record(home, "item_added", item=item_id, kind=kind)
        return str(item_id)


def undo(home: Home, correction: int | None = None) -> Undone:
    """Take back one action on items. Faces call `operations.undo`, which covers every other area too."""
    step = undo_log.find(home, correction, [AREA])
    return finish_undo(home, step, undo_log.undo(home, step, {AREA: take_back}))


def finish_undo(home: Home, step: int, results: Sequence[Corrected | str]) -> Undone:
    """Bring the preferences up to date, and sum up what the steps' reversers returned."""
    if results:
        update_rules(home)
    remarks = tuple(each for each in results if isinstance(each, str))
    if items := [each for each in results if isinstance(each, Corrected)]:
        first, *others = dict.fromkeys(each.id for each in items)
        return Undone(first, items[0].action, items[0].correction, tuple(others), remarks)
    if row := home.db.execute("SELECT obligation, action FROM corrections WHERE id = ?", (step,)).fetchone():
        return Undone(str(row["obligation"]), row["action"], None)
    return Undone("", undo_log.steps_with(home, step)[step], step if results else None, remarks=remarks)


@contextmanager
def _action(home: Home) -> Iterator[Recording]:
    """All of it or none. The preference that it teaches, or no longer supports, follows at once."""
    with home.transaction(), undo_log.one_action(home) as action:
        yield action
    if action.number:
        update_rules(home)


def _checked_title(title: str) -> str:
    title = " ".join(title.split())
    if not 0 < len(title) <= MAX_TITLE:
        raise BadInput(f"An item is 1 to {MAX_TITLE} characters. Say what is to be done.")
    return title


def _correct(action: Recording, item_id: int, change: Change, *, teaches: bool = True) -> Corrected:
    home = action.home
    before = rows.state_of(home, item_id)
    after = corrected(item_id, before, change)
    if change.action == "reopen" and rows.is_maybe(home, item_id):
        after = replace(after, kept=True)
    if after == before:
        return Corrected(str(item_id), change.action, None)
    correction = _record(action, item_id, change, before, teaches=teaches)
    rows.save_state(home, item_id, after)
    now = home.now().timestamp()
    home.db.execute("UPDATE obligations SET active_at = max(active_at, ?) WHERE id = ?", (now, item_id))
    if change.action == "reopen" or (change.action == "keep" and before.closed_by):
        # The owner has seen all that is stored, so none of it may close the item again.
        newest = "(SELECT coalesce(max(id), 0) FROM messages)"
        home.db.execute(f"UPDATE obligations SET settled_through = {newest} WHERE id = ?", (item_id,))
    if after.status == "open":
        link(home, [item_id])
    audit.record(home, "item_corrected", item=item_id, correction=correction, change=change.action, tier=change.tier)
    if before.merged_into and not after.merged_into and _inherited_its_pin(home, before.merged_into, item_id):
        _correct(action, before.merged_into, Change("unpin"))
    return Corrected(str(item_id), change.action, correction)


def _record(action: Recording, item_id: int, change: Change, before: State, *, teaches: bool = True) -> int:
    home, correction = action.home, action.add_step(AREA)
    value = change.tier or change.until or change.into or change.edits.names() or None
    timing = home.db.execute("SELECT active_at, settled_through FROM obligations WHERE id = ?", (item_id,)).fetchone()
    earlier = json.dumps({**asdict(before), "timing": tuple(timing)})
    home.db.execute(
        "INSERT INTO corrections (id, obligation, action, value, at, before, spent, seen_through) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, (SELECT max(id) FROM messages))",
        (correction, item_id, change.action, value, home.now().timestamp(), earlier, not teaches),
    )
    return correction


def _inherited_its_pin(home: Home, kept: int, parted: int) -> bool:
    """Whether `kept` got its pin by the merge of `parted`, and has no other pinned item merged into it."""
    latest = "SELECT max(id) FROM corrections WHERE obligation = ? AND action = ? AND NOT undone"
    (merged,) = home.db.execute(latest, (parted, "merge")).fetchone()
    (pinned,) = home.db.execute(latest, (kept, "pin")).fetchone()
    if pinned not in undo_log.steps_with(home, merged) or rows.state_of(home, kept).merged_into:
        return False
    return not any(rows.state_of(home, each).pin for each in rows.merged_into(home, kept))


def take_back(home: Home, correction: int) -> Corrected:
    row = home.db.execute("SELECT * FROM corrections WHERE id = ?", (correction,)).fetchone()
    item_id = row["obligation"]
    later = "SELECT max(id) FROM corrections WHERE obligation = ? AND NOT undone"
    if (latest := home.db.execute(later, (item_id,)).fetchone()[0]) != correction:
        raise Refused(
            f"Item {item_id} was corrected again since.",
            step=f"Run `steward undo {latest}` first.",
            web_step="Undo that first, or correct it afresh.",
        )
    if row["action"] == "add":
        if merged := rows.merged_into(home, item_id):
            raise Refused(
                f"Item {merged[0]} is now merged into {item_id}.",
                step=f"Run `steward unmerge {item_id}` first.",
                web_step="Part them first.",
            )
        home.db.execute("DELETE FROM obligations WHERE id = ?", (item_id,))
    else:
        _restore(home, item_id, row["before"], row["seen_through"] or 0)
        home.db.execute("UPDATE corrections SET undone = 1 WHERE id = ?", (correction,))
    audit.record(home, "correction_undone", item=item_id, correction=correction)
    return Corrected(str(item_id), row["action"], correction)


def _restore(home: Home, item_id: int, earlier: str, seen_through: int) -> None:
    """A closure or chaser that came since is not part of what is undone."""
    fields = json.loads(earlier)
    active_at, settled_through = fields.pop("timing", (None, None))
    before = State(edits=Edits(**fields.pop("edits", {})), **fields)
    if before.merged_into and rows.live_id(home, rows.parse_id(home, before.merged_into)) == item_id:
        raise Refused(f"Item {before.merged_into} is now merged into {item_id}. Reopen it first.")
    now = rows.state_of(home, item_id)
    if now.closed_by and now.closed_by != before.closed_by:
        before = closed(before, now.closed_by, sure=now.status == "done")
    rows.save_state(home, item_id, before)
    link(home, [item_id])
    since = "SELECT 1 FROM follow_ups WHERE obligation = ? AND message > ?"
    if active_at is not None and not home.db.execute(since, (item_id, seen_through)).fetchone():
        restored = (active_at, settled_through, item_id)
        home.db.execute("UPDATE obligations SET active_at = ?, settled_through = ? WHERE id = ?", restored)
