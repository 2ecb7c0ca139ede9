"""Which messages went to which model. Recorded when a batch is leased, before any of it can leave."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from steward.base.clock import instant
from steward.boundary.activity import connected_model
from steward.store.home import Home


@dataclass(frozen=True)
class Disclosure:
    ref: str
    from_: str
    endpoint: str
    model: str
    purpose: str
    times: int
    last_at: datetime


def record_disclosure(home: Home, messages: Iterable[int], purpose: str) -> None:
    """`purpose` is the kind of batch."""
    if model := connected_model(home):
        with home.transaction() as db:
            db.executemany(
                "INSERT INTO disclosures VALUES (?, ?, ?, ?, 1, ?) "
                "ON CONFLICT DO UPDATE SET times = times + 1, last_at = excluded.last_at",
                [(message, model.url, model.name, purpose, time.time()) for message in set(messages)],
            )


def disclosures(home: Home, *, message: int | None = None, limit: int = 50) -> list[Disclosure]:
    """Newest first."""
    rows = home.db.execute(
        "SELECT ref, sender, endpoint, model, purpose, times, last_at FROM disclosures JOIN messages ON id = message "
        "WHERE message = coalesce(?, message) ORDER BY last_at DESC, message DESC LIMIT ?",
        (message, limit),
    )
    return [
        Disclosure(ref, sender, url, model, why, times, instant(at)) for ref, sender, url, model, why, times, at in rows
    ]
