"""How up to date each source is. `today` calls this, so it stays light."""

from dataclasses import dataclass
from datetime import datetime

from steward.base.clock import instant
from steward.store.home import Home


@dataclass(frozen=True)
class SourceState:
    name: str
    synced_at: datetime | None
    """Everything up to this time has been read. None until the first sync is complete."""
    problem: str | None
    resume_at: datetime | None
    """When a throttled sync can go on."""


def source_states(home: Home) -> list[SourceState]:
    """One for each connected source."""
    rows = home.db.execute(
        "SELECT name, synced_at, problem, (SELECT min(until) FROM holds WHERE source = name) FROM sources ORDER BY name"
    )
    return [
        SourceState(name, instant(synced) if synced else None, problem, instant(until) if until else None)
        for name, synced, problem, until in rows
    ]
