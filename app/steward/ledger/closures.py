"""What left the list by itself: it closed, lapsed, or was scored again."""

from dataclasses import dataclass
from datetime import datetime

from steward.base.clock import instant
from steward.base.fair_share import taking_turns
from steward.ledger.rows import DOUBTED
from steward.store.home import Home

# A question answered within the hour was never on the owner's mind, so those come last.
_CLOSED = f"""
    SELECT o.id, coalesce(o.edited_title, o.title) AS title, o.counterparty, f.quote, m.at, m.ref,
        iif(m.own, 'you', coalesce(nullif(m.sender_name, ''), m.sender)) AS who, iif(m.own, NULL, m.sender) AS party
    FROM obligations o JOIN follow_ups f ON f.obligation = o.id AND f.message = o.closed_by
    JOIN messages m ON m.id = o.closed_by
    WHERE o.status = 'done' AND NOT ({DOUBTED})
        AND (m.at >= :since OR (:late AND f.noticed_at >= :since AND m.at >= :since - 7 * 86400))
    ORDER BY m.at - o.raised_at < 3600, m.at DESC"""


@dataclass(frozen=True)
class Closure:
    id: str
    title: str
    by: str
    at: datetime
    quote: str
    ref: str
    party: str | None = None
    """Who `by` is. None for the owner."""


def closures_since(home: Home, since: datetime, *, noticed_late: bool) -> list[Closure]:
    """Closures said since then. With `noticed_late`, also those of the week before that were read only since."""
    rows = home.db.execute(_CLOSED, {"since": since.timestamp(), "late": noticed_late})
    found = taking_turns(rows, lambda row: row["counterparty"] or row["id"])
    return [
        Closure(str(row["id"]), row["title"], row["who"], instant(row["at"]), row["quote"], row["ref"], row["party"])
        for row in found
    ]


def suggested_since(home: Home, since: datetime) -> frozenset[str]:
    """The ids of open items whose closure was suggested since then."""
    suggested = (
        "SELECT id FROM obligations JOIN follow_ups ON obligation = id AND follow_ups.message = closed_by "
        "WHERE status = 'open' AND noticed_at >= ?"
    )
    return frozenset(str(item) for (item,) in home.db.execute(suggested, (since.timestamp(),)))


def count_lapsed_since(home: Home, since: datetime) -> int:
    """Maybes are left out: they were never on the list."""
    lapsed = f"SELECT count(*) FROM obligations WHERE status = 'lapsed' AND lapsed_at >= ? AND NOT ({DOUBTED})"
    return int(home.db.execute(lapsed, (since.timestamp(),)).fetchone()[0])


def rescored_since(home: Home, since: datetime) -> frozenset[str]:
    """The ids of open items that an upgrade has had scored since then."""
    rescored = "SELECT id FROM obligations WHERE status = 'open' AND rescored_at >= ?"
    return frozenset(str(item) for (item,) in home.db.execute(rescored, (since.timestamp(),)))
