"""Connected sources: their pins, what is still to be read, and the receipts for what was."""

from sqlite_utils import Database

_TABLES = (
    """pins (
        digest TEXT PRIMARY KEY,
        pin TEXT NOT NULL              -- JSON; kept after disconnecting, as receipts name it
    )""",
    """sources (
        name TEXT PRIMARY KEY,         -- outlook or slack
        pin TEXT NOT NULL REFERENCES pins (digest),
        sequence INTEGER NOT NULL DEFAULT 0,  -- of the last receipt taken under this pin
        run INTEGER NOT NULL DEFAULT 0,
        open_run INTEGER,              -- the oldest run whose reads are not all done
        opened_at REAL,
        synced_at REAL,                -- everything up to this time has been read
        problem TEXT
    )""",
    """reads (
        turn INTEGER PRIMARY KEY AUTOINCREMENT,
        source TEXT NOT NULL REFERENCES sources (name) ON DELETE CASCADE,
        key TEXT NOT NULL,
        stage INTEGER NOT NULL,        -- a lower stage goes first
        lane TEXT NOT NULL,            -- the reads that share a rate limit
        run INTEGER NOT NULL,
        step TEXT NOT NULL,            -- JSON
        what TEXT NOT NULL,            -- the step in words
        tries INTEGER NOT NULL DEFAULT 0,
        tried_at REAL,
        reason TEXT,
        UNIQUE (source, key)
    )""",
    """holds (
        source TEXT NOT NULL REFERENCES sources (name) ON DELETE CASCADE,
        lane TEXT NOT NULL,
        until REAL NOT NULL,           -- the service asked for no reads before this
        PRIMARY KEY (source, lane)
    )""",
    """cursors (
        source TEXT NOT NULL REFERENCES sources (name) ON DELETE CASCADE,
        kind TEXT NOT NULL,
        id TEXT NOT NULL,
        value TEXT NOT NULL,           -- JSON
        PRIMARY KEY (source, kind, id)
    )""",
    """mail_items (
        id TEXT PRIMARY KEY,           -- Graph's immutable id; copies of a message have one each
        folder TEXT NOT NULL,
        message INTEGER REFERENCES messages (id) ON DELETE SET NULL,
        state TEXT NOT NULL            -- present, unconfirmed (during a resync) or deleted
    )""",
    """receipts (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        pin TEXT NOT NULL REFERENCES pins (digest),
        payload TEXT NOT NULL,         -- the signed text: it has the body's hash and never the body
        signature TEXT NOT NULL UNIQUE,
        kept INTEGER NOT NULL DEFAULT 0  -- it changed the evidence, so the audit trail names it and it stays
    )""",
    """arrivals (
        message INTEGER NOT NULL REFERENCES messages (id) ON DELETE CASCADE,
        receipt INTEGER NOT NULL REFERENCES receipts (id),
        change TEXT NOT NULL,          -- arrived, confirmed, edited, deleted or restored
        PRIMARY KEY (message, receipt, change)
    )""",
)


def apply(db: Database) -> None:
    for table in _TABLES:
        db.execute(f"CREATE TABLE {table}")
    db.table("reads").create_index(["source", "stage", "turn"])
    db.table("mail_items").create_index(["folder", "state"])
    db.table("mail_items").create_index(["message"])
    db.table("arrivals").create_index(["receipt"])
    db.execute("CREATE INDEX receipts_passing ON receipts (id) WHERE NOT kept")
