"""Marks mail whose time is only that of its file. What is already stored gains the mark when it is imported again."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute("ALTER TABLE messages ADD COLUMN undated INTEGER NOT NULL DEFAULT 0")
