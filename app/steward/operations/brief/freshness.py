"""How current the evidence is, so that a stale source never looks like a quiet day."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from steward.base.clock import instant
from steward.base.text import ago
from steward.jobs.sources.freshness import source_states
from steward.store.home import Home

_FILES_GO_STALE = timedelta(days=2)
_MISSED_INTAKES = 3
_KINDS = {"outlook": ("Mail", "venue = 'mail'"), "slack": ("Slack", "venue != 'mail'")}


@dataclass(frozen=True)
class Freshness:
    source: str
    connected: bool
    as_of: datetime | None
    """The last complete sync, or for files the newest message."""
    stale: bool
    note: str


def freshness(home: Home) -> list[Freshness]:
    now = home.now()
    connected = {state.name: state for state in source_states(home)}
    found = []
    for name, (label, condition) in _KINDS.items():
        if state := connected.get(name):
            patience = timedelta(minutes=home.settings.intake_minutes * _MISSED_INTAKES)
            late = state.synced_at is None or now - state.synced_at > patience
            note = f"{name.title()} " + (f"synced {ago(state.synced_at, now)}" if state.synced_at else "has not synced")
            if state.problem or late:
                note += f". {state.problem or 'Run `steward run`, or keep `steward serve` running.'}"
            found.append(Freshness(name, True, state.synced_at, late or bool(state.problem), note))
        # A message dated in the future says nothing about how current the file was.
        elif row := home.db.execute(
            f"SELECT at, collected FROM messages WHERE {condition} AND at <= ? ORDER BY at DESC LIMIT 1",
            (now.timestamp() + 3600,),
        ).fetchone():
            newest = instant(row["at"])
            stale = now - newest > _FILES_GO_STALE
            note = f"{label} {'is not connected' if row['collected'] else 'from files'}, newest {ago(newest, now)}"
            if stale:
                note += f". Anything since is missing: import again, or `steward connect {name}`."
            found.append(Freshness(label.lower(), False, newest, stale, note))
    return found
