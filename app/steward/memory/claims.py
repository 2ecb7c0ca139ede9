"""Reading claims: what is true now, what was true on a day, and how it got there."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from steward.base.clock import instant
from steward.base.errors import NotFound
from steward.store.home import Home
from steward.store.keys import HOME_OWNER

Trust = Literal["owner", "known", "stranger", "agent"]
State = Literal["current", "disputed", "unverified", "repeated", "replaced", "retracted"]

STANDING = ("current", "disputed")
NOTES = "notes"
"""The page of every claim that is a note."""
PAGE_NOTE, LINE_EDIT = COPIED_KINDS = ("page_note", "line_edit")
"""Copies of the owner's text that is kept elsewhere. See `owner_text`."""


@dataclass(frozen=True, kw_only=True)
class Claim:
    id: int
    page: str
    kind: str
    topic: str
    key: str = ""
    value: str = ""
    text: str
    quote: str = ""
    message: int | None
    ref: str | None = None
    subject: str = ""
    """Of its mail."""
    author: str
    author_name: str = ""
    said_at: datetime
    trust: Trust
    planned: bool = False
    revises: bool = False
    state: State = "current"
    valid_until: datetime | None = None
    replaced_by: int | None = None
    stale: bool = False
    archived: bool = False
    anchor: int | None = None

    @property
    def is_correction(self) -> bool:
        return self.message is None and self.trust == "owner"


_OF_ITS_MESSAGE = {
    "ref": "ref",
    "subject": "iif(venue = 'mail', subject, '')",
    "author_name": "coalesce(nullif(sender_name, ''), author)",
}
_COLUMNS = ", ".join(_OF_ITS_MESSAGE.get(name, f"claims.{name}") for name in Claim.__dataclass_fields__)


def select(home: Home, where: str, parameters: Sequence[object] = (), *, wall: str | None = HOME_OWNER) -> list[Claim]:
    """The claims behind a wall that meet a condition, in the order that they were said. None is for the index."""
    rows = home.db.execute(
        f"SELECT {_COLUMNS} FROM claims LEFT JOIN messages ON messages.id = message "
        f"WHERE ({where}) AND wall = coalesce(?, wall) ORDER BY said_at, claims.id",
        (*parameters, wall),
    )
    return [_from_row(row) for row in rows]


def get(home: Home, claim_id: int, *, wall: str = HOME_OWNER) -> Claim:
    if 0 < claim_id < 2**63 and (found := select(home, "claims.id = ?", (claim_id,), wall=wall)):
        return found[0]
    raise NotFound(f"There is no claim c{claim_id}. `steward memory show PAGE` prints each line's id.")


def current(home: Home, page: str | None = None, *, as_of: datetime | None = None) -> list[Claim]:
    """What stands now, or stood at `as_of`. Both sides of a disagreement stand; what the owner deleted never did."""
    where, parameters = ("page = ?", [page]) if page else ("page != ?", [NOTES])
    where += f" AND kind NOT IN {COPIED_KINDS}"
    if as_of is None:
        return select(home, f"{where} AND claims.state IN {STANDING}", parameters)
    stood = "claims.state IN ('current', 'disputed', 'replaced') AND said_at <= ? AND coalesce(valid_until, 1e18) > ?"
    return select(home, f"{where} AND {stood}", [*parameters, as_of.timestamp(), as_of.timestamp()])


def history(home: Home, claim: Claim, *, as_of: datetime | None = None) -> list[Claim]:
    """Everything said under this claim's key and any plan that it settled, oldest first, but for what was deleted."""
    said = select(
        home,
        "page = ?1 AND claims.state != 'retracted' "
        "AND key IN (SELECT ?2 UNION SELECT key FROM claims WHERE replaced_by = ?3)",
        (claim.page, claim.key, claim.id),
    )
    return [each for each in said if as_of is None or each.said_at <= as_of]


def recent_histories(home: Home, page: str, standing: Sequence[Claim], most: int) -> dict[int, list[Claim]]:
    """By id, the part of each claim's history that a page shows: the `most` latest replaced, and one unverified."""
    by_key, settled = defaultdict(list), defaultdict(set)
    for row in home.db.execute("SELECT said_at, id, state, key, replaced_by FROM claims WHERE page = ?", (page,)):
        by_key[row["key"]].append(tuple(row))
        settled[row["replaced_by"]].add(row["key"])
    chosen = {}
    for claim in standing:
        said = sorted(row for key in {claim.key, *settled[claim.id]} for row in by_key[key])
        replaced, unverified = ([row[1] for row in said if row[2] == state] for state in ("replaced", "unverified"))
        chosen[claim.id] = {*replaced[-most:], *unverified[-1:]}
    ids = [each for group in chosen.values() for each in group]
    found = select(home, "claims.id IN (SELECT value FROM json_each(?))", (json.dumps(ids),))
    return {claim: [each for each in found if each.id in group] for claim, group in chosen.items()}


def around_messages(home: Home, messages: Sequence[int], *, as_of: datetime | None = None) -> list[Claim]:
    """The claims that cite these messages, with the whole history of each, corrections included."""
    said = select(
        home,
        "claims.state != 'retracted' AND (page, key) IN "
        "(SELECT page, key FROM claims WHERE message IN (SELECT value FROM json_each(?)))",
        (json.dumps(list(messages)),),
    )
    return [each for each in said if as_of is None or each.said_at <= as_of]


def _from_row(row: sqlite3.Row) -> Claim:
    fields: dict[str, Any] = dict(zip(Claim.__dataclass_fields__, row, strict=True))
    for name in ("planned", "revises", "stale", "archived"):
        fields[name] = bool(fields[name])
    for name in ("said_at", "valid_until"):
        if fields[name] is not None:
            fields[name] = instant(fields[name])
    return Claim(**fields)
