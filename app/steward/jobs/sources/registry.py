"""Which sources are connected, and the core's own copy of each pin."""

from dataclasses import dataclass

from pydantic import ValidationError

from steward.base.errors import Untrusted
from steward.store import audit
from steward.store.home import Home
from steward_protocol.pins import Check, Pin
from steward_protocol.reads import Source


@dataclass(frozen=True)
class Connection:
    pin: Pin
    last_sequence: int

    @property
    def check(self) -> Check:
        return Check(pin=self.pin.digest, last_sequence=self.last_sequence)


def connected(home: Home) -> list[Source]:
    return [name for (name,) in home.db.execute("SELECT name FROM sources ORDER BY name")]


def connection(home: Home, source: Source) -> Connection:
    digest, sequence = home.db.execute("SELECT pin, sequence FROM sources WHERE name = ?", (source,)).fetchone()
    if pin := find_pin(home, digest):
        return Connection(pin, sequence)
    raise Untrusted(f"The record of the {source.title()} pin was altered. Run `steward connect {source}` again.")


def find_pin(home: Home, digest: str) -> Pin | None:
    """None when there is none, or when it no longer has this digest."""
    row = home.db.execute("SELECT pin FROM pins WHERE digest = ?", (digest,)).fetchone()
    try:
        pin = Pin.model_validate_json(row[0]) if row else None
    except ValidationError:
        return None
    return pin if pin and pin.digest == digest else None


def record(home: Home, pin: Pin) -> None:
    """Take a new pin. A sync keeps its place if the account is the same, and starts afresh if it is another."""
    with home.transaction() as db:
        row = db.execute("SELECT pin FROM sources WHERE name = ?", (pin.source,)).fetchone()
        earlier = find_pin(home, row[0]) if row else None
        if earlier is None or earlier.identity.account != pin.identity.account:
            _drop(home, pin.source)
        db.execute(
            "INSERT INTO pins VALUES (?1, ?2) ON CONFLICT DO UPDATE SET pin = ?2", (pin.digest, pin.model_dump_json())
        )
        db.execute(
            "INSERT INTO sources (name, pin) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET pin = ?2, problem = NULL",
            (pin.source, pin.digest),
        )
        audit.record(home, "source_pinned", source=pin.source, pin=pin.digest, key=pin.key)


def remove(home: Home, source: Source) -> bool:
    """Forget a source's place. Its messages and their receipts stay. Returns whether it was connected."""
    with home.transaction():
        if removed := _drop(home, source):
            audit.record(home, "source_unpinned", source=source)
    return removed


def set_problem(home: Home, source: Source, problem: str | None) -> None:
    with home.transaction() as db:
        db.execute("UPDATE sources SET problem = ? WHERE name = ?", (problem, source))


def _drop(home: Home, source: Source) -> bool:
    if source == "outlook":
        home.db.execute("DELETE FROM mail_items")
    return bool(home.db.execute("DELETE FROM sources WHERE name = ?", (source,)).rowcount)
