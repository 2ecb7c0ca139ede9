"""Messages, the people behind them, and how far each job has got with them."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute("""
        CREATE TABLE messages (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            ref TEXT NOT NULL UNIQUE,
            venue TEXT NOT NULL,           -- mail, dm, group or channel
            conversation TEXT NOT NULL,    -- a mail thread's key, or slack:<channel id>
            parent TEXT,                   -- ref of the mail answered, or of the Slack thread's root
            at REAL NOT NULL,              -- seconds since 1970
            utc_offset INTEGER NOT NULL,   -- the sender's, in seconds
            sender TEXT NOT NULL,          -- lower-case address or Slack user id
            sender_name TEXT NOT NULL,
            own INTEGER NOT NULL,
            addressing TEXT NOT NULL,      -- direct, mentioned or broadcast
            addressees TEXT NOT NULL,      -- JSON [[id, name]], for the owner's own messages only
            subject TEXT NOT NULL,         -- or the Slack channel's name
            text TEXT NOT NULL,            -- what the sender newly wrote
            rest TEXT NOT NULL,            -- quoted history, forwarded text and signature
            bulk INTEGER NOT NULL,
            dmarc_failed INTEGER NOT NULL,
            origin TEXT NOT NULL,          -- the file or connector that brought it
            collected INTEGER NOT NULL,    -- by a connector only, so retention applies
            state TEXT NOT NULL DEFAULT 'present',  -- or cleared (retention), deleted (at the source), forgotten
            digest TEXT NOT NULL,          -- of sender and subject: tells apart different messages under one id
            file_digest TEXT,              -- of the body as a file gave it
            collected_digest TEXT,         -- of the body as a connector gave it
            folder TEXT NOT NULL DEFAULT 'unknown',  -- or sent, received: the best evidence for `own` so far
            edited_at REAL NOT NULL DEFAULT 0,
            stored_at REAL NOT NULL
        )""")
    for columns in (["conversation", "at"], ["at"], ["sender", "at"]):
        db.table("messages").create_index(columns)
    db.execute("""
        CREATE TABLE thread_keys (
            key INTEGER NOT NULL,          -- hash of a Message-ID, or of a subject and a correspondent
            at REAL NOT NULL,
            message INTEGER NOT NULL REFERENCES messages (id) ON DELETE CASCADE,
            PRIMARY KEY (key, at, message)
        ) WITHOUT ROWID""")
    db.execute("CREATE INDEX messages_gone ON messages (conversation, at) WHERE state IN ('deleted', 'forgotten')")
    db.execute("""
        CREATE TABLE erased_phrases (      -- so that a later quotation of erased text is not stored
            key INTEGER NOT NULL,          -- hash of a whole sentence, or of the subject
            message INTEGER NOT NULL REFERENCES messages (id) ON DELETE CASCADE,
            share REAL NOT NULL,           -- how much of the message it was
            PRIMARY KEY (key, message)
        ) WITHOUT ROWID""")
    db.execute("""
        CREATE TABLE forgotten_people (
            digest TEXT PRIMARY KEY,       -- of an address or Slack user id
            at REAL NOT NULL               -- nothing of theirs from before this is stored again
        ) WITHOUT ROWID""")
    db.execute("""
        CREATE TABLE parties (
            id TEXT PRIMARY KEY,           -- lower-case address or Slack user id
            name TEXT NOT NULL,
            email TEXT,                    -- what a Slack profile claims; a hint, not a link
            full_member INTEGER NOT NULL DEFAULT 0,  -- of the owner's Slack workspace
            written_to INTEGER NOT NULL DEFAULT 0    -- by the owner
        )""")
    db.execute("""
        CREATE TABLE progress (
            job TEXT NOT NULL,
            message INTEGER NOT NULL REFERENCES messages (id) ON DELETE CASCADE,
            state TEXT NOT NULL,           -- done, retry or set_aside
            tries INTEGER NOT NULL DEFAULT 0,
            reason TEXT,
            PRIMARY KEY (message, job)
        ) WITHOUT ROWID""")
    db.execute("CREATE INDEX progress_unfinished ON progress (state) WHERE state != 'done'")
    db.execute("""
        CREATE TRIGGER edited_message_is_judged_again AFTER UPDATE OF text, own, addressing ON messages
        WHEN NEW.state = 'present'
            AND (NEW.state, NEW.text, NEW.own, NEW.addressing) != (OLD.state, OLD.text, OLD.own, OLD.addressing)
        BEGIN DELETE FROM progress WHERE message = NEW.id; END""")
