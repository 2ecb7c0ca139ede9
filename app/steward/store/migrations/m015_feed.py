"""The order in which rows last changed, for the export feed, and an expiry for keys."""

from sqlite_utils import Database

_FOLLOWED = ("messages", "priorities", "obligations", "corrections", "pages", "claims")


def apply(db: Database) -> None:
    db.execute("ALTER TABLE keys ADD COLUMN expires_at REAL")
    db.execute("""
        CREATE TABLE changes (             -- one row for each record, even a removed one, and never its content
            position INTEGER PRIMARY KEY AUTOINCREMENT,
            kind TEXT NOT NULL,            -- the record's table
            record INTEGER NOT NULL,
            UNIQUE (kind, record)
        )""")
    for table in _FOLLOWED:
        db.execute(f"INSERT INTO changes (kind, record) SELECT '{table}', id FROM {table} ORDER BY id")
        for change, row in (("INSERT", "NEW"), ("UPDATE", "NEW"), ("DELETE", "OLD")):
            # Not INSERT OR REPLACE, which the OR IGNORE of a statement that fires the trigger would override.
            db.execute(f"""
                CREATE TRIGGER {table}_{change.lower()}_is_fed AFTER {change} ON {table} BEGIN
                    DELETE FROM changes WHERE kind = '{table}' AND record = {row}.id;
                    INSERT INTO changes (kind, record) VALUES ('{table}', {row}.id);
                END""")
