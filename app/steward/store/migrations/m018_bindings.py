"""Digests that bind collected records to the audit trail. `migrate` binds what is already stored."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute("""
        CREATE TABLE bindings (            -- a row for each state that a record has had
            id INTEGER PRIMARY KEY,
            kind TEXT NOT NULL,            -- the record's table
            record INTEGER NOT NULL,
            change TEXT NOT NULL,          -- what led to this state
            receipt INTEGER,               -- of the page that brought the change, if one did
            digest TEXT NOT NULL,          -- of the salt and the whole row
            event INTEGER NOT NULL,        -- the audit event that holds a digest of the columns above
            salt TEXT                      -- erased when the record changes, so that a past state cannot be guessed
        )""")
    db.table("bindings").create_index(["kind", "record"])
