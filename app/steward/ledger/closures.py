"""What closed by itself."""

from dataclasses import dataclass
from datetime import datetime

from steward.base.clock import instant
from steward.base.fair_share import taking_turns
from steward.store.home import Home

# A question answered within the hour was never on the owner's mind, so those come last.
_CLOSED = """
    SELECT o.id, o.title, o.counterparty, f.quote, m.at, m.ref,
        iif(m.own, 'you', coalesce(nullif(m.sender_name, ''), m.sender)) AS who
    FROM obligations o JOIN follow_ups f ON f.obligation = o.id AND f.message = o.closed_by
    JOIN messages m ON m.id = o.closed_by
    WHERE o.status = 'done' AND (m.at >= :since OR (:late AND f.noticed_at >= :since AND m.at >= :since - 7 * 86400))
    ORDER BY m.at - o.raised_at < 3600, m.at DESC"""


@dataclass(frozen=True)
class Closure:
    id: str
    title: str
    by: str
    at: datetime
    quote: str
    ref: str


def closures_since(home: Home, since: datetime, *, noticed_late: bool) -> list[Closure]:
    """Closures said since then. With `noticed_late`, also those of the week before that were read only since."""
    rows = home.db.execute(_CLOSED, {"since": since.timestamp(), "late": noticed_late})
    found = taking_turns(rows, lambda row: row["counterparty"] or row["id"])
    return [
        Closure(str(row["id"]), row["title"], row["who"], instant(row["at"]), row["quote"], row["ref"]) for row in found
    ]
