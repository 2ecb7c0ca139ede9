"""Obligations to and from their rows."""

import json
import sqlite3
from collections import defaultdict
from dataclasses import asdict
from datetime import date

from steward.base.errors import NotFound
from steward.evidence.identity_links import linked
from steward.evidence.owner.known import known_parties
from steward.ledger.obligation import Obligation, Signal, State
from steward.store.home import Home

_SELECT = """
    SELECT o.*, m.ref, m.dmarc_failed, iif(m.venue = 'channel', m.subject, NULL) AS channel,
        NOT m.own AND (m.addressing = 'broadcast' OR m.bulk) AS broadcast, p.text AS priority_text,
        coalesce(
            nullif(iif(m.sender = o.counterparty OR NOT m.own, m.sender_name, party.name), ''), o.counterparty, ''
        ) AS name
    FROM obligations o
    LEFT JOIN messages m ON m.id = o.message
    LEFT JOIN parties party ON party.id = o.counterparty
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


def state_of(home: Home, item_id: int) -> State:
    return _state(home.db.execute("SELECT * FROM obligations WHERE id = ?", (item_id,)).fetchone())


def save_state(home: Home, item_id: int, state: State) -> None:
    home.db.execute(
        "UPDATE obligations SET status = :status, pin = :pin, snoozed_until = :snoozed_until, "
        "merged_into = :merged_into, closed_by = :closed_by, kept = :kept WHERE id = :id",
        {**asdict(state), "id": item_id},
    )


def _state(row: sqlite3.Row) -> State:
    return State(
        row["status"], row["pin"], row["snoozed_until"], row["merged_into"], row["closed_by"], bool(row["kept"])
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

    def obligation(row: sqlite3.Row) -> Obligation:
        group = [row]
        for member in group:
            group.extend(merged.get(member["id"], ()))
        chasers = [ref for member in group for ref in chases.get(member["id"], ())]
        return Obligation(
            id=row["id"],
            kind=row["kind"],
            title=row["title"],
            quote=row["quote"],
            state=_state(row),
            due=min((date.fromisoformat(member["due"]) for member in group if member["due"]), default=None),
            occasion=date.fromisoformat(row["occasion"]) if row["occasion"] else None,
            maybe=bool(row["maybe"] and not row["kept"]),
            confidence=row["confidence"],
            signals=tuple(Signal(*each) for each in json.loads(row["signals"])),
            raised_at=row["raised_at"],
            active_at=max(member["active_at"] for member in group),
            counterparty=row["counterparty"],
            counterparty_name=row["name"],
            aliases=tuple(sorted(links.get(row["counterparty"], ()))),
            known=not row["dmarc_failed"] and (row["counterparty"] is None or row["counterparty"] in known),
            priority=row["priority_text"],
            corroborated=bool(row["corroborated"]),
            broadcast=bool(row["broadcast"]),
            channel=row["channel"],
            chases=len(chasers),
            sources=tuple(dict.fromkeys([*(member["ref"] for member in group if member["ref"]), *chasers])),
        )

    return [obligation(row) for row in merged[None]]
