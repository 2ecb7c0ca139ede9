"""Making a home out of an unpacked snapshot, in a folder where nothing uses it yet."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from steward.base.errors import StewardError
from steward.evidence.owner.identity import load_owner
from steward.jobs.lifecycle import contents, manifest, scrubbing, tables
from steward.jobs.lifecycle.manifest import Manifest
from steward.ledger.listing import list_items
from steward.memory import capabilities, page_files
from steward.memory.notes import files as note_files
from steward.recall import index
from steward.store import audit, migrations
from steward.store.home import Home

WRONG_CONTENTS = (
    *(ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError, StewardError),
    *(sqlite3.IntegrityError, FileNotFoundError, FileExistsError, IsADirectoryError, NotADirectoryError),
)
"""What rows and files that Steward would not have written can raise."""

# Each becomes the path of a file that is written, read or removed.
_PAGE_NAMES = "SELECT name FROM pages UNION SELECT name FROM page_files"


def rebuild(home: Home, described: Manifest, unpacked: Path) -> None:
    """Raises ValueError, among others, for rows that Steward would not have written."""
    load_tables(home, described, unpacked)
    for name in (contents.MEMORY, *contents.RULE_FILES):
        if (unpacked / name).is_dir() if name == contents.MEMORY else (unpacked / name).is_file():
            (unpacked / name).rename(home.path / name)
    for copy in contents.read_only_copies(home.memory):
        copy.chmod(0o400)
    with closing(home):
        _check(home)
        capabilities.end_all(home)
        index.rebuild(home)
        scrubbing.finish(home)
        page_files.refresh(home, force=True)
        note_files.rewrite(home)
        list_items(home, everything=True)
    with home.database.open("rb") as file:
        os.fsync(file.fileno())


def load_tables(home: Home, described: Manifest, unpacked: Path) -> None:
    """In the export's own format. The home's first use migrates them."""
    with closing(sqlite3.connect(home.database, isolation_level=None)) as db:
        migrations.migrate(db, described.store_format)
        _load(db, described, unpacked)


def _load(db: sqlite3.Connection, described: Manifest, unpacked: Path) -> None:
    expected = tables.exported(db)
    if described.rows.keys() != set(expected):
        raise ValueError("its tables are not those of its format")
    db.execute("BEGIN")
    with tables.triggers_lifted(db):
        for table in expected:
            tables.load(db, table, unpacked / manifest.table_path(table))
            if tables.count(db, table) != described.rows[table]:
                raise ValueError(f"{table} has the wrong number of rows")
    tables.advance_counters(db, described.counters)
    db.execute("COMMIT")


def _check(home: Home) -> None:
    load_owner(home)
    if home.db.execute("PRAGMA foreign_key_check").fetchone():
        raise ValueError("a row refers to one that is missing")
    if not all(contents.is_plain_path(f"{name}.md") for (name,) in home.db.execute(_PAGE_NAMES)):
        raise ValueError("a page's name leads out of the memory folder")
    if broken_at := audit.check_chain(home).broken_at:
        raise ValueError(f"its audit trail breaks at event {broken_at}")
