"""How current the evidence is, so that a stale source never looks like a quiet day."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from steward.base.clock import instant
from steward.base.text import ago
from steward.evidence.messages import newest_dated
from steward.jobs.sources.freshness import source_states
from steward.jobs.watching.watches import Watch, list_watches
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
    watches = list_watches(home)
    found = []
    for name, (label, condition) in _KINDS.items():
        if state := connected.get(name):
            found.append(_synced(home, name, name.title(), state.synced_at, state.problem))
        elif label == "Mail" and not all(each.is_calendar for each in watches):
            continue
        elif row := newest_dated(home, condition):
            newest = instant(row["at"])
            stale = now - newest > _FILES_GO_STALE
            note = f"{label} {'is not connected' if row['collected'] else 'from files'}, newest {ago(newest, now)}"
            if stale:
                note += f". Anything since is missing: import again, or `steward connect {name}`."
            found.append(Freshness(label.lower(), False, newest, stale, note))
        elif home.db.execute(f"SELECT 1 FROM messages WHERE {condition} AND undated").fetchone():
            found.append(Freshness(label.lower(), False, None, True, f"{label} from files, none of it with a date."))
    return found + [watch_freshness(home, each) for each in watches]


def watch_freshness(home: Home, watch: Watch) -> Freshness:
    """A folder also goes stale when the program that fills it has stopped."""
    now, state = home.now(), _synced(home, watch.path, watch.path, watch.synced_at, watch.problem)
    if state.stale or watch.is_calendar or not watch.changed_at or now - watch.changed_at <= _FILES_GO_STALE:
        return state
    problem = f"It last changed {ago(watch.changed_at, now)}: check the program that fills it."
    return _synced(home, watch.path, watch.path, watch.synced_at, problem)


def _synced(home: Home, source: str, label: str, synced_at: datetime | None, problem: str | None) -> Freshness:
    now, patience = home.now(), timedelta(minutes=home.settings.intake_minutes * _MISSED_INTAKES)
    stale = bool(problem) or synced_at is None or now - synced_at > patience
    note = f"{label} " + (f"synced {ago(synced_at, now)}" if synced_at else "has not synced")
    if stale:
        note += f". {problem or 'Run `steward run`, or keep `steward serve` running.'}"
    return Freshness(source, True, synced_at, stale, note)
