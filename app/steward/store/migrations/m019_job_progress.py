"""How far the long jobs have got, and what the service has been asked to run."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute("""
        CREATE TABLE job_progress (
            job TEXT PRIMARY KEY,
            done INTEGER NOT NULL,         -- since the job last had nothing left
            remaining INTEGER NOT NULL,
            per_second REAL                -- as last measured
        )""")
    db.execute("""
        CREATE TABLE job_requests (
            what TEXT PRIMARY KEY,         -- intake, or judging: an intake that reads no source
            at REAL NOT NULL               -- real time of the latest request
        )""")
