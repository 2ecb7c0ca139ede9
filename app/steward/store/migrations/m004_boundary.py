"""What is never sent to a model, and what has been."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.table("withheld").create({"kind": str, "value": str}, pk="value", not_null={"kind"})
    db.execute("""
        CREATE TABLE disclosures (
            message INTEGER NOT NULL REFERENCES messages (id) ON DELETE CASCADE,
            endpoint TEXT NOT NULL,
            model TEXT NOT NULL,
            purpose TEXT NOT NULL,         -- the kind of batch
            times INTEGER NOT NULL,
            last_at REAL NOT NULL,         -- real time, in seconds since 1970
            PRIMARY KEY (message, endpoint, model, purpose)
        ) WITHOUT ROWID""")
