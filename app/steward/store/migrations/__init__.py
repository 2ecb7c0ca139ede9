"""Numbered migrations. `mNNN_name.py` has `apply(db)`; the highest number is the store's format version.

A released migration is never edited: add the next one.
"""

import functools
import importlib
import sqlite3
from pathlib import Path

PAGE_BYTES = 16_384
"""Of a new store. Forgetting rewrites the whole file, which takes half as long as with SQLite's usual 4,096."""


@functools.cache
def _modules() -> dict[int, str]:
    return {int(path.name[1:4]): path.stem for path in sorted(Path(__file__).parent.glob("m[0-9]*.py"))}


def latest() -> int:
    return max(_modules())


def migrate(connection: sqlite3.Connection, up_to: int | None = None) -> None:
    """Apply what is missing in one transaction, so that a kill or a second process finds all of it or none."""
    from sqlite_utils import Database  # Slow to import.

    from steward.store import bindings  # It imports the home, which imports this.

    connection.execute(f"PRAGMA page_size = {PAGE_BYTES}")
    connection.execute("PRAGMA journal_mode = WAL")
    db = Database(connection, execute_plugins=False, recursive_triggers=False)
    connection.execute("BEGIN IMMEDIATE")
    version = connection.execute("PRAGMA user_version").fetchone()[0]
    with bindings.migrating(connection):
        for number, name in _modules().items():
            if version < number <= (up_to or latest()):
                importlib.import_module(f"{__name__}.{name}").apply(db)
                connection.execute(f"PRAGMA user_version = {number}")
    connection.execute("COMMIT")
