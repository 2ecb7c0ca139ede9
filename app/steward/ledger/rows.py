"""Obligations to and from their rows."""

import json
import sqlite3
from collections import defaultdict
from datetime import date

from steward.base.clock import instant
from steward.base.errors import NotFound
from steward.evidence.identity_links import linked
from steward.evidence.owner.known import colleagues_among, known_parties
from steward.ledger.obligation import Edits, LapseReason, Obligation, Signal, State
from steward.store import audit
from steward.store.home import Home

# An item's date and other party, and whether it is a maybe, once the owner's word is counted.
DUE = "nullif(coalesce(edited_due, due), '')"
PERSON = "nullif(coalesce(edited_person, counterparty), '')"
DOUBTED = "maybe AND NOT kept AND NOT confirmed"
_SELECT = f"""
    SELECT o.*, {DUE} AS shown_due, {PERSON} AS person, {DOUBTED} AS doubted, m.ref, m.state AS message_state,
        m.dmarc_failed AND edited_person IS NULL AS forged, iif(m.venue = 'channel', m.subject, NULL) AS channel,
        NOT m.own AND (m.addressing = 'broadcast' OR m.bulk) AS broadcast, p.text AS priority_text,
        coalesce(
            nullif(iif(m.sender = {PERSON} OR (NOT m.own AND edited_person IS NULL), m.sender_name, party.name), ''),
            {PERSON}, ''
        ) AS name,
        (SELECT quote FROM follow_ups WHERE obligation = o.id AND message = o.closed_by) AS closure_quote
    FROM obligations o
    LEFT JOIN messages m ON m.id = o.message
    LEFT JOIN parties party ON party.id = {PERSON}
    LEFT JOIN priorities p ON p.id = o.priority AND p.dropped_at IS NULL"""
_CHASES = """
    SELECT obligation, ref FROM obligations o
    JOIN follow_ups f ON obligation = o.id AND action = 'chase' JOIN messages m ON m.id = f.message"""


def load(home: Home, *, everything: bool = False) -> list[Obligation]:
    """Open and snoozed obligations, or all of them."""
    return _load(home, "1" if everything else "o.status = 'open'")


def load_one(home: Home, item_id: int) -> Obligation:
    """The obligation with this id, or the one that it was merged into."""
    return _load(home, f"o.id = {live_id(home, item_id):d}")[0]


def parse_id(home: Home, text: str | int) -> int:
    digits = str(text).strip().removeprefix("#")
    is_number = digits.isascii() and digits.isdigit() and len(digits) < 18
    if is_number and home.db.execute("SELECT 1 FROM obligations WHERE id = ?", (int(digits),)).fetchone():
        return int(digits)
    raise NotFound(
        f"There is no item {str(text)!r}.",
        step="`steward list --all` shows their ids.",
        web_step="All items lists them.",
    )


def live_id(home: Home, item_id: int) -> int:
    """The id under which an item now stands, after any merges."""
    while (into := state_of(home, item_id).merged_into) is not None:
        item_id = into
    return item_id


def merged_into(home: Home, item_id: int) -> list[int]:
    return [each for (each,) in home.db.execute("SELECT id FROM obligations WHERE merged_into = ?", (item_id,))]


def is_maybe(home: Home, item_id: int) -> bool:
    return bool(home.db.execute(f"SELECT {DOUBTED} FROM obligations WHERE id = ?", (item_id,)).fetchone()[0])


def state_of(home: Home, item_id: int) -> State:
    return _state(home.db.execute("SELECT * FROM obligations WHERE id = ?", (item_id,)).fetchone())


def save_state(home: Home, item_id: int, state: State) -> None:
    home.db.execute(
        "UPDATE obligations SET status = :status, pin = :pin, snoozed_until = :snoozed_until, "
        "merged_into = :merged_into, closed_by = :closed_by, kept = :kept, "
        "edited_title = :title, edited_due = :due, edited_person = :person WHERE id = :id",
        {**vars(state), **vars(state.edits), "id": item_id},
    )


def lapse(home: Home, item_id: int, reason: LapseReason) -> None:
    home.db.execute(
        "UPDATE obligations SET status = 'lapsed', lapsed_at = ?, lapse_reason = ? WHERE id = ?",
        (home.now().timestamp(), reason, item_id),
    )
    audit.record(home, "item_lapsed", item=item_id, reason=reason)


def _state(row: sqlite3.Row) -> State:
    return State(
        status=row["status"],
        pin=row["pin"],
        snoozed_until=row["snoozed_until"],
        merged_into=row["merged_into"],
        closed_by=row["closed_by"],
        kept=bool(row["kept"]),
        edits=Edits(row["edited_title"], row["edited_due"], row["edited_person"]),
    )


def _load(home: Home, condition: str) -> list[Obligation]:
    """Each comes with the sources, dates and chasers of those merged into it."""
    where = f"WHERE {condition} OR o.merged_into > 0"
    merged: dict[int | None, list[sqlite3.Row]] = defaultdict(list)
    for row in home.db.execute(f"{_SELECT} {where}"):
        merged[row["merged_into"]].append(row)
    chases: dict[int, list[str]] = defaultdict(list)
    for item_id, ref in home.db.execute(f"{_CHASES} {where} ORDER BY m.at"):
        chases[item_id].append(ref)
    known, links = known_parties(home), linked(home)
    colleagues = colleagues_among(home, {row["person"] for row in merged[None] if row["person"]})

    def obligation(row: sqlite3.Row) -> Obligation:
        group = [row]
        for member in group:
            group.extend(merged.get(member["id"], ()))
        chasers = [ref for member in group for ref in chases.get(member["id"], ())]
        # The owner's date for an item overrules those of the items merged into it, and any occasion.
        has_own_date = row["edited_due"] is not None
        dates = [member["shown_due"] for member in (group[:1] if has_own_date else group) if member["shown_due"]]
        occasions = [member["occasion"] for member in group]
        return Obligation(
            id=row["id"],
            kind=row["kind"],
            title=row["edited_title"] or row["title"],
            quote=row["quote"],
            state=_state(row),
            due=date.fromisoformat(min(dates)) if dates else None,
            occasion=date.fromisoformat(max(occasions)) if all(occasions) and not has_own_date else None,
            maybe=bool(row["doubted"]) and len(group) == 1,
            confidence=row["confidence"],
            signals=tuple(Signal(*each) for each in json.loads(row["signals"])),
            unscored=bool(row["unscored"]) and row["message_state"] == "present",
            rescored_on=instant(row["rescored_at"]).date() if row["rescored_at"] else None,
            lapse_reason=row["lapse_reason"],
            raised_at=row["raised_at"],
            active_at=max(member["active_at"] for member in group),
            counterparty=row["person"],
            counterparty_name=row["name"],
            aliases=tuple(sorted(links.get(row["person"], ()))),
            known=not row["forged"] and (row["person"] is None or row["person"] in known),
            colleague=not row["forged"] and row["person"] in colleagues,
            priority=row["priority_text"],
            corroborated=bool(row["corroborated"]),
            broadcast=bool(row["broadcast"]),
            channel=row["channel"],
            chases=len(chasers),
            closure_quote=row["closure_quote"] or "",
            sources=tuple(dict.fromkeys([*(member["ref"] for member in group if member["ref"]), *chasers])),
            merged=tuple(member["id"] for member in group[1:]),
        )

    return [obligation(row) for row in merged[None]]
