"""Opening the database, and explaining its failures."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from steward.base.errors import Refused, StewardError, Untrusted
from steward.store import migrations

_BUSY_SECONDS = 60
_QUICKLY_READ_BYTES = 8 * 2**20
_LOG_BYTES = 4 * 2**20


def check_file(path: Path, *, was_used: bool, whatever_its_size: bool = False) -> None:
    """Refuse a damaged or newer store without writing to it. A small or outdated one is checked in full."""
    size, has_log = _size(path), _size(path.with_name(f"{path.name}-wal")) > 0
    if not size:
        # SQLite would take it for a new store, and delete the log. Another process may just have begun one.
        if (was_used or has_log) and not _size(path):
            raise damaged("it is empty, though this home has been used")
        return
    # Closing a writer checkpoints an existing WAL, and a reader leaves a new WAL behind. Pick the harmless one.
    address = f"{path.absolute().as_uri()}?mode={'ro' if has_log else 'rw'}"
    with closing(sqlite3.connect(address, uri=True, timeout=_BUSY_SECONDS, isolation_level=None)) as db:
        db.execute("BEGIN")
        version = _format_of(db, path)
        if version < 1 and (was_used or db.execute("SELECT 1 FROM sqlite_schema").fetchone()):
            raise damaged("it names no format of Steward's")
        if whatever_its_size or size <= _QUICKLY_READ_BYTES or version < migrations.latest():
            (verdict,) = db.execute("PRAGMA quick_check(1)").fetchone()
            if verdict != "ok":
                raise damaged(verdict.splitlines()[-1])


def connect(path: Path) -> sqlite3.Connection:
    """A migrated connection in autocommit mode, to a store that `check_file` has passed."""
    db = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)
    try:
        version = _format_of(db, path)
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA secure_delete = ON")
        if version < migrations.latest():
            migrations.migrate(db)
        db.execute(f"PRAGMA wal_autocheckpoint = {_LOG_BYTES // db.execute('PRAGMA page_size').fetchone()[0]}")
        db.execute(f"PRAGMA journal_size_limit = {_LOG_BYTES}")
    except BaseException:
        db.close()
        raise
    db.row_factory = sqlite3.Row
    return db


@contextmanager
def reading(db: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    """One consistent view for several queries, for which no writer waits."""
    if db.in_transaction:
        yield db
        return
    db.execute("BEGIN")
    try:
        yield db
    finally:
        db.rollback()


def let_writers_in() -> None:
    """Call it between long transactions. SQLite keeps no queue: a waiting writer only looks every tenth of a second."""
    time.sleep(0.11)


def explain(error: sqlite3.Error) -> StewardError:
    """A SQLite error as a StewardError with its next step."""
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return damaged(str(error))
    if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        return StewardError(f"Cannot write ledger.db ({error}). Nothing saved is lost. Free disk space and try again.")
    if name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
        return StewardError(f"Cannot use ledger.db ({error}). Make the home writable by this user and try again.")
    if name.startswith("SQLITE_BUSY"):
        return StewardError("Another program is holding ledger.db. Close it and try again.")
    return StewardError(f"The database failed: {error}. Run again with --verbose, and report what it prints.")


def damaged(how: str) -> Untrusted:
    return Untrusted(
        f"ledger.db is damaged ({how}). Steward has left it as it is. Keep a copy of the home, then "
        "`steward restore` your latest export into a new one, or try `sqlite3 ledger.db .recover`."
    )


def _format_of(db: sqlite3.Connection, path: Path) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > migrations.latest():
        raise Refused(
            f"{path} was written by a newer Steward (format {version}; this one reads up to "
            f"{migrations.latest()}). It has not been touched. Upgrade Steward to open it."
        )
    return version


def _size(path: Path) -> int:
    with suppress(FileNotFoundError):
        return path.stat().st_size
    return 0
