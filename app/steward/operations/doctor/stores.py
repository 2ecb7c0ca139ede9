"""Checks of the home and what is in it."""

import shlex
from collections.abc import Iterator
from datetime import timedelta

from steward.base.report import Finding
from steward.base.text import ago, count
from steward.boundary.proposals.progress import set_aside
from steward.evidence.owner.identity import load_owner
from steward.jobs.sources import reach
from steward.jobs.sources.freshness import source_states
from steward.jobs.watching.watches import list_watches
from steward.operations.brief.freshness import watch_freshness
from steward.recall.status import status
from steward.store import audit
from steward.store.home import Home

_RESTORE = "Keep a copy of the home, then `steward restore` your latest export into a new one."


def check_home(home: Home) -> Iterator[Finding]:
    if home.path.stat().st_mode & 0o077:
        yield Finding(
            "home", "failed", f"Other users can enter {home.path}.", f"chmod 700 {shlex.quote(str(home.path))}"
        )
    else:
        yield Finding("home", "ok", f"{home.path} is private to {load_owner(home).name}.")
    if home.settings.now:
        yield Finding("clock", "warning", f"The clock is fixed at {home.settings.now}.", "Remove the setting NOW.")


def check_database(home: Home) -> Iterator[Finding]:
    (verdict,) = home.db.execute("PRAGMA quick_check(1)").fetchone()
    if verdict == "ok":
        yield Finding("database", "ok", "ledger.db passes SQLite's check.")
    else:
        yield Finding("database", "failed", f"ledger.db is damaged: {verdict}.", _RESTORE)


def check_audit(home: Home) -> Iterator[Finding]:
    chain = audit.check_chain(home)
    if chain.broken_at is None:
        yield Finding("audit", "ok", f"The chain of {count(chain.length, 'event')} is whole.")
    else:
        yield Finding("audit", "failed", f"The audit trail was altered at event {chain.broken_at}.", _RESTORE)


def check_work(home: Home) -> Iterator[Finding]:
    if messages := {each.ref for each in set_aside(home)}:
        yield Finding("work", "warning", f"{count(len(messages), 'message')} set aside.", "Run `steward run --retry`.")
    else:
        yield Finding("work", "ok", "No message is set aside.")


def check_search(home: Home) -> Iterator[Finding]:
    state = status(home)
    if state.mode == "hybrid":
        yield Finding("search", "ok", "Search goes by words and meaning.")
    elif home.settings.embeddings == "off":
        yield Finding("search", "ok", "Search goes by words alone, as set.")
    else:
        yield Finding("search", "warning", "Search goes by words alone.", state.notice)


def check_sources(home: Home) -> Iterator[Finding]:
    stale = home.now() - max(timedelta(days=1), timedelta(minutes=2 * home.settings.intake_minutes))
    for source in source_states(home):
        synced = f"Last read {ago(source.synced_at, home.now())}." if source.synced_at else "Never read to the end."
        if source.problem:
            yield Finding(source.name, "failed", f"{synced} {source.problem}", "Run `steward verify` for the cause.")
        elif source.synced_at is None or source.synced_at < stale:
            yield Finding(source.name, "warning", synced, "Run `steward run collect`, or keep `steward serve` running.")
        else:
            yield Finding(source.name, "ok", synced)
    if reach.is_narrow(home):
        yield Finding("folders", "warning", reach.UNREAD, reach.STEP)
    for watch in list_watches(home):
        state = watch_freshness(home, watch)
        yield Finding("watch", "failed" if watch.problem else "warning" if state.stale else "ok", state.note)
