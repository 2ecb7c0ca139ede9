"""The versions of calendar events, and the items that ask for an answer to one."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute("""
        CREATE TABLE events (              -- a row for each version of an event that a source gave
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            key TEXT NOT NULL,             -- digest of its UID and organiser
            source TEXT NOT NULL,          -- digest of the file, mail or Outlook item
            digest TEXT NOT NULL,          -- of this version
            message INTEGER REFERENCES messages (id),  -- NULL for one from a calendar
            collected INTEGER NOT NULL DEFAULT 0,
            method TEXT NOT NULL,          -- request, publish or reply; erased or forgotten where one was
            by_organiser INTEGER NOT NULL DEFAULT 0,
            cancelled INTEGER NOT NULL DEFAULT 0,
            sequence INTEGER NOT NULL DEFAULT 0,
            stamp REAL NOT NULL DEFAULT 0,
            title TEXT NOT NULL DEFAULT '',
            place TEXT NOT NULL DEFAULT '',
            timing TEXT NOT NULL DEFAULT '{}',  -- JSON: wall times, repeat rule and zones
            first_day TEXT NOT NULL DEFAULT '',
            last_day TEXT NOT NULL DEFAULT '',
            organiser TEXT NOT NULL DEFAULT '',
            organiser_name TEXT NOT NULL DEFAULT '',
            attendees TEXT NOT NULL DEFAULT '[]',  -- JSON [[address or its digest, name, answer]]
            invited INTEGER NOT NULL DEFAULT 0,
            answer TEXT NOT NULL DEFAULT '',  -- the owner's, or in a reply its sender's
            UNIQUE (source, digest)
        )""")
    for columns in (["key"], ["message"], ["last_day", "first_day"]):
        db.table("events").create_index(columns)
    db.execute("ALTER TABLE obligations ADD COLUMN invitation TEXT")  # The key of the event that awaits an answer.
