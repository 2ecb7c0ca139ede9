"""Priorities, obligations, what followed them up, and the owner's corrections."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute("""
        CREATE TABLE priorities (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            text TEXT NOT NULL,
            people TEXT NOT NULL,          -- JSON list of party ids
            stated_at REAL NOT NULL,
            dropped_at REAL
        )""")
    db.execute("""
        CREATE TABLE obligations (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            message INTEGER REFERENCES messages (id),  -- with kind, the anchor; NULL when the owner added it
            kind TEXT NOT NULL,            -- ask, promise or waiting
            title TEXT NOT NULL,
            quote TEXT NOT NULL,
            due TEXT,
            counterparty TEXT,
            priority INTEGER REFERENCES priorities (id),
            corroborated INTEGER NOT NULL DEFAULT 0,
            raised_at REAL NOT NULL,
            active_at REAL NOT NULL,       -- last chased or corrected; lapsing counts from here
            status TEXT NOT NULL DEFAULT 'open',  -- or lapsed, done, ignored
            pin TEXT,
            snoozed_until REAL,
            merged_into INTEGER REFERENCES obligations (id) ON DELETE SET NULL,
            closed_by INTEGER REFERENCES messages (id),  -- on an open item, a closure that is only suggested
            settled_through INTEGER NOT NULL DEFAULT 0,  -- the newest message id when the owner last reopened it
            UNIQUE (message, kind)
        )""")
    db.execute("""
        CREATE TABLE follow_ups (
            obligation INTEGER NOT NULL REFERENCES obligations (id) ON DELETE CASCADE,
            message INTEGER NOT NULL REFERENCES messages (id),
            action TEXT NOT NULL,          -- chase or close
            quote TEXT NOT NULL,
            noticed_at REAL NOT NULL,
            PRIMARY KEY (obligation, message)
        )""")
    db.execute("""
        CREATE TABLE corrections (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            obligation INTEGER NOT NULL REFERENCES obligations (id) ON DELETE CASCADE,
            action TEXT NOT NULL,
            value,                         -- a tier, a time or an obligation's id
            at REAL NOT NULL,
            before TEXT NOT NULL,          -- JSON state, for undo
            undone INTEGER NOT NULL DEFAULT 0,
            spent INTEGER NOT NULL DEFAULT 0  -- on a preference, so it never teaches another
        )""")
    for table, column in (
        ("obligations", "status"),
        ("obligations", "merged_into"),
        ("obligations", "closed_by"),
        ("follow_ups", "message"),
        ("corrections", "obligation"),
    ):
        db.table(table).create_index([column])
    db.execute("""
        CREATE TRIGGER erased_message_leaves_the_ledger AFTER UPDATE OF state ON messages
        WHEN NEW.state IN ('deleted', 'forgotten')
        BEGIN
            DELETE FROM obligations WHERE message = NEW.id AND NEW.state = 'forgotten';
            UPDATE obligations SET title = 'Its message was deleted at the source', quote = '',
                status = iif(status = 'open' AND pin IS NULL, 'lapsed', status) WHERE message = NEW.id;
            UPDATE follow_ups SET quote = '' WHERE message = NEW.id;
        END""")
