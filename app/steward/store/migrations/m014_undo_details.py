"""Room in the undo log for the details of a step whose area has no table of its own for them."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute("ALTER TABLE undo_log ADD COLUMN details TEXT")  # JSON.
