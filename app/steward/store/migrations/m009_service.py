"""Keys to the local API, and each job's last run."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute("""
        CREATE TABLE keys (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL,
            hash TEXT NOT NULL UNIQUE,     -- SHA-256 of the key, which is random and shown only once
            scopes TEXT NOT NULL,          -- separated by spaces
            owner TEXT NOT NULL,           -- the label that walls its notes and board
            created_at REAL NOT NULL,
            revoked_at REAL
        )""")
    db.execute("""
        CREATE TABLE job_runs (
            job TEXT PRIMARY KEY,
            started_at REAL NOT NULL,      -- real time, whatever the setting NOW says
            seconds REAL NOT NULL,
            exit_code INTEGER NOT NULL,
            problems INTEGER NOT NULL,
            counts TEXT NOT NULL           -- JSON
        )""")
