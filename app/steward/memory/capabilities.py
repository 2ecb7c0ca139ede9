"""Which capabilities the operator allows, and who has turned one on."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from pydantic import Field

from steward.base.clock import instant
from steward.base.errors import NotFound, Refused
from steward.memory.notes.checking import MAX_LINE, checked_text
from steward.store import audit
from steward.store.caller import OWNER, Caller
from steward.store.home import Home
from steward.store.keys import Forbidden

CAPABILITIES = {"scratch": "A workspace for passing thoughts. Its entries expire, and never become memory."}
Minutes = Annotated[int, Field(ge=1, le=24 * 60)]
_USUAL_MINUTES = 60


@dataclass(frozen=True)
class Capability:
    name: str
    description: str
    allowed: bool
    max_minutes: int | None
    on_until: datetime | None
    """For this caller."""


@dataclass(frozen=True)
class Grant:
    id: int
    capability: str
    key: int | None
    author: str
    reason: str
    at: datetime
    until: datetime


def list_capabilities(home: Home, caller: Caller) -> list[Capability]:
    """Each capability, whether the operator allows it, and whether it is on for you."""
    caller.require("read")
    return [_capability(home, caller, name) for name in CAPABILITIES]


def enable(home: Home, caller: Caller, *, name: str, reason: str, minutes: Minutes | None = None) -> Capability:
    """Turn on an allowed capability for a while. The operator reads your `reason`."""
    caller.require("write")
    reason, now = checked_text(reason, "reason", most=MAX_LINE), home.now().timestamp()
    with home.transaction() as db:
        most = _capability(home, caller, name).max_minutes
        if most is None:
            raise Forbidden(f"The operator has not allowed {name}. Ask them to run `steward capability allow {name}`.")
        minutes = minutes or min(most, _USUAL_MINUTES)
        if minutes > most:
            raise Forbidden(f"The operator allows {name} for {most} minutes at a time. Ask for no more than that.")
        _end(home, caller, name)
        (grant,) = db.execute(
            "INSERT INTO capability_grants (capability, wall, key, author, reason, at, until) "
            "VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
            (name, caller.wall, caller.key, caller.author, reason, now, now + minutes * 60),
        ).fetchone()
        audit.record(home, "capability_enabled", capability=name, grant=grant, key=caller.key, minutes=minutes)
        return _capability(home, caller, name)


def disable(home: Home, caller: Caller, *, name: str) -> Capability:
    """Turn a capability off early."""
    caller.require("write")
    with home.transaction():
        if _capability(home, caller, name).on_until:
            _end(home, caller, name)
            audit.record(home, "capability_disabled", capability=name, key=caller.key)
        return _capability(home, caller, name)


def require_on(home: Home, caller: Caller, name: str) -> None:
    caller.require("write")
    if not _capability(home, caller, name).on_until:
        raise Refused(f"The capability {name} is off. Enable it first, with a reason.")


def allow(home: Home, name: str, max_minutes: int | None) -> Capability:
    """The operator's say, which no key can give. None withdraws it. Grants that now run too long are cut short."""
    with home.transaction() as db:
        _capability(home, OWNER, name)
        db.execute("DELETE FROM capabilities WHERE name = ?", (name,))
        if max_minutes:
            db.execute("INSERT INTO capabilities VALUES (?, ?)", (name, max_minutes))
        latest = home.now().timestamp() + (max_minutes or 0) * 60
        db.execute("UPDATE capability_grants SET until = ?1 WHERE capability = ?2 AND until > ?1", (latest, name))
        audit.record(home, "capability_allowed" if max_minutes else "capability_denied", capability=name)
        return _capability(home, OWNER, name)


def end_all(home: Home) -> None:
    """End every grant now, so that a restored home has nothing turned on."""
    home.db.execute("UPDATE capability_grants SET until = min(until, ?)", (home.now().timestamp(),))


def log(home: Home) -> list[Grant]:
    """For the operator: every time that a capability was turned on, newest first."""
    rows = home.db.execute("SELECT id, capability, key, author, reason, at, until FROM capability_grants ORDER BY -id")
    return [Grant(**{**row, "at": instant(row["at"]), "until": instant(row["until"])}) for row in rows]


def _end(home: Home, caller: Caller, name: str) -> None:
    home.db.execute(
        "UPDATE capability_grants SET until = min(until, ?) WHERE capability = ? AND wall = ? AND key IS ?",
        (home.now().timestamp(), name, caller.wall, caller.key),
    )


def _capability(home: Home, caller: Caller, name: str) -> Capability:
    if name not in CAPABILITIES:
        raise NotFound(f"There is no capability {name!r}. Choose from: {', '.join(CAPABILITIES)}.")
    most, until = home.db.execute(
        "SELECT (SELECT max_minutes FROM capabilities WHERE name = ?1), "
        "(SELECT max(until) FROM capability_grants WHERE capability = ?1 AND wall = ?2 AND key IS ?3 AND until > ?4)",
        (name, caller.wall, caller.key, home.now().timestamp()),
    ).fetchone()
    return Capability(name, CAPABILITIES[name], most is not None, most, instant(until) if until else None)
