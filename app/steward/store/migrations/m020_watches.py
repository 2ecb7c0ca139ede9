"""Watched folders and files, and how far each of their files has been read."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute("""
        CREATE TABLE watches (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            path TEXT NOT NULL UNIQUE,
            synced_at REAL,                -- the start of the last pass that read everything
            changed_at REAL,               -- the newest time of change among its files
            problem TEXT
        )""")
    db.execute("""
        CREATE TABLE watched_files (
            watch INTEGER NOT NULL REFERENCES watches ON DELETE CASCADE,
            key TEXT NOT NULL,             -- a hash, as a file may be named after a subject
            stamp TEXT NOT NULL,           -- its size and time when it was read to the end
            last_mail TEXT,                -- of an mbox: where to go on, as JSON
            failed TEXT,                   -- what could not be read, as JSON
            PRIMARY KEY (watch, key)
        ) WITHOUT ROWID""")
    db.execute("CREATE INDEX watched_files_failed ON watched_files (watch) WHERE failed IS NOT NULL")
