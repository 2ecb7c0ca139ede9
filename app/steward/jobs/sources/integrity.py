"""Whether the store is as Steward left it: the audit chain, the receipts and what was collected. It asks no service."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from steward.base.errors import Refused
from steward.jobs.sources import receipts
from steward.jobs.sources.receipts import ReceiptsState
from steward.store import audit, bindings
from steward.store.audit import ChainState
from steward.store.bindings import BindingsState
from steward.store.database import reading
from steward.store.home import Home

ADVICE = "Find out who changed ledger.db."
REMEDY = "Restore an export that you trust, or keep them as they are now with `steward verify --accept`."
_NAMED = 10


@dataclass(frozen=True)
class Integrity:
    receipts: ReceiptsState
    audit: ChainState
    collected: dict[str, BindingsState]
    """By table."""
    problems: list[str]


def check(home: Home) -> Integrity:
    with reading(home.db) as db:
        kept, chain = receipts.check_all(home), audit.check_chain(home)
        collected = {kind: bindings.check(db, kind) for kind in bindings.COLLECTED}
        faults: dict[str, Sequence[object]] = {
            "Receipts do not match their signatures": kept.invalid,
            "Receipts are gone or replaced": kept.missing,
            "Messages have lost their receipts": _names(home, "messages", receipts.unlinked(home)),
        }
        problems = [*trail_problems(home, chain), *_listed(faults)]
        for kind, state in collected.items():
            problems += _listed(
                {
                    f"Collected {kind} were altered": _names(home, kind, state.altered),
                    f"Collected {kind} were removed": _names(home, kind, state.missing),
                    f"{kind.capitalize()} claim to be collected, and are not": _names(home, kind, state.unbound),
                }
            )
    return Integrity(kept, chain, collected, problems)


def trail_problems(home: Home, chain: ChainState) -> Iterator[str]:
    """While there is any, no binding proves anything."""
    if chain.broken_at:
        yield f"The audit trail was altered at event {chain.broken_at}."
    yield from _listed({"Bindings do not match these audit events": bindings.broken_events(home.db)})


def accept(home: Home) -> int:
    """Bind what was altered, removed or planted as it now is, and say how many. It stays marked as accepted."""
    with home.transaction() as db:
        if problem := next(trail_problems(home, audit.check_chain(home)), None):
            raise Refused(f"{problem} That cannot be accepted. Restore an export that you trust.")
        faulty = {kind: bindings.check(db, kind).faulty for kind in bindings.COLLECTED}
        for kind, records in faulty.items():
            bindings.bind(db, kind, dict.fromkeys(records, bindings.ACCEPTED))
    return sum(map(len, faulty.values()))


def _listed(faults: dict[str, Sequence[object]]) -> Iterator[str]:
    for what, found in faults.items():
        if found:
            yield f"{what}: {', '.join(map(str, found[:_NAMED]))}{', …' if found[_NAMED:] else ''}."


def _names(home: Home, kind: str, records: list[int]) -> list[str]:
    def name(record: int) -> str:
        row = home.db.execute("SELECT CAST(ref AS BLOB) FROM messages WHERE id = ?", (record,)).fetchone()
        return " ".join(row[0].decode(errors="replace").split())[:200] if row else f"row {record}"

    return [name(record) if kind == "messages" else f"row {record}" for record in records[: _NAMED + 1]]
