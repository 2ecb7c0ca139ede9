"""Finishing an erasure. Each step can be repeated, and `erasures` is emptied last, so a kill loses nothing."""

import sqlite3

from steward.base.files import remove_abandoned
from steward.store.home import Home

_BUSY = (
    "Another program is still reading ledger.db, so erased text may remain in its log file. "
    "Close that program, then `steward run retention`."
)


def request(home: Home) -> None:
    """Ask for a scrubbing, in the caller's transaction. Erasing a message does this by itself."""
    home.db.execute("INSERT INTO erasures DEFAULT VALUES")


def is_unfinished(home: Home) -> bool:
    return home.db.execute("SELECT 1 FROM erasures LIMIT 1").fetchone() is not None


def remove_leftovers(home: Home) -> None:
    """Delete partial files, which may hold text or a credential. Those of pages go at the next page write."""
    for folder in ("", "broker", "broker/vault", "cache", "memory/notes"):
        remove_abandoned(home.path / folder)


def finish(home: Home) -> list[str]:
    """Take erased text out of other messages, pages, the index and the database's files. Returns what stopped it."""
    if not is_unfinished(home):
        return []
    from steward.evidence import erased_quotes
    from steward.jobs.lifecycle import derived_text
    from steward.memory import page_files
    from steward.memory.notes import files as note_files
    from steward.recall import index

    with home.lock("pages"):
        page_files.read_edits(home)
        last = 0
        # A reply that loses its subject is an erasure too, and so is a deletion that arrives meanwhile.
        while rows := home.db.execute("SELECT id, message FROM erasures WHERE id > ? ORDER BY id", (last,)).fetchall():
            last, erased = rows[-1]["id"], sorted({row["message"] for row in rows if row["message"]})
            erased_quotes.sweep(home, erased)
            derived_text.remove_unsupported(home, erased)
        problems = page_files.refresh(home).problems
        note_files.rewrite(home)
        remove_leftovers(home)
        index.purge(home)
        if not _rewrite_files(home.db):
            problems.append(_BUSY)
        if not problems:
            home.db.execute("DELETE FROM erasures WHERE id <= ?", (last,))
    return problems


def _rewrite_files(db: sqlite3.Connection) -> bool:
    """Vacuum and truncate the WAL, since deleted rows can remain in free space and in old WAL frames."""
    db.execute("VACUUM")
    return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
