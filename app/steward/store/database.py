"""Opening the database, and explaining its failures."""

import sqlite3
from pathlib import Path

from steward.errors import Refused, StewardError, Untrusted
from steward.store import migrations

_BUSY_SECONDS = 60


def connect(path: Path) -> sqlite3.Connection:
    """A migrated connection in autocommit mode. A damaged or newer store is refused before anything is written."""
    db = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)
    try:
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if version > migrations.latest():
            raise Refused(
                f"{path} was written by a newer Steward (format {version}; this one reads up to "
                f"{migrations.latest()}). It has not been touched. Upgrade Steward to open it."
            )
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA secure_delete = ON")
        if version < migrations.latest():
            migrations.migrate(db)
    except BaseException:
        db.close()
        raise
    db.row_factory = sqlite3.Row
    return db


def explain(error: sqlite3.Error) -> StewardError:
    """What a database failure means for the owner."""
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return Untrusted(
            f"ledger.db is damaged ({error}). Steward has left it as it is. Keep a copy of the home, then "
            "`steward restore` your latest export into a new one, or try `sqlite3 ledger.db .recover`."
        )
    if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        return StewardError(f"Cannot write ledger.db ({error}). Nothing saved is lost. Free disk space and try again.")
    if name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
        return StewardError(f"Cannot use ledger.db ({error}). Make the home writable by this user and try again.")
    if name.startswith("SQLITE_BUSY"):
        return StewardError("Another program is holding ledger.db. Close it and try again.")
    return StewardError(f"The database failed: {error}. Run again with --verbose, and report what it prints.")
