"""The text of attached files, their bytes until that is extracted, and their place in the index and the feed."""

from sqlite_utils import Database

_INDEX_AGAIN = """
    DELETE FROM search_passages WHERE message = {0} AND claim IS NULL;
    INSERT INTO search_pending VALUES ('message', {0}) ON CONFLICT DO NOTHING;"""
_STATEMENTS = (
    """CREATE TABLE attachments (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        message INTEGER NOT NULL REFERENCES messages (id) ON DELETE CASCADE,
        name TEXT NOT NULL,
        size INTEGER NOT NULL,         -- in bytes
        digest TEXT NOT NULL,          -- SHA-256 of the bytes; empty if they were never held
        packed INTEGER NOT NULL,       -- it came out of a winmail.dat
        forwarded INTEGER NOT NULL,    -- it may be someone else's, so it goes when the quoted history does
        collected INTEGER NOT NULL,
        state TEXT NOT NULL,           -- waiting, read, cut (read in part), unpacked, or why it was not read
        tries INTEGER NOT NULL DEFAULT 0,
        unit TEXT NOT NULL DEFAULT '', -- page, sheet or slide
        text TEXT NOT NULL DEFAULT ''  -- with a form feed between pages
    )""",
    "CREATE INDEX attachments_by_message ON attachments (message)",
    "CREATE INDEX attachments_by_state ON attachments (state)",
    """CREATE TABLE attachment_bytes ( -- only until the extractor has read them
        attachment INTEGER PRIMARY KEY REFERENCES attachments (id) ON DELETE CASCADE,
        charset TEXT NOT NULL,
        content BLOB NOT NULL
    )""",
    """CREATE INDEX messages_with_unnamed_files ON messages (id) WHERE attachments = '["attachment"]'""",
    "ALTER TABLE search_passages ADD COLUMN attachment INTEGER",
    "INSERT OR IGNORE INTO search_pending SELECT 'message', id FROM messages WHERE attachments != '[]'",
    "DELETE FROM search_passages WHERE claim IS NULL "
    "AND message IN (SELECT id FROM messages WHERE attachments != '[]')",
    f"""CREATE TRIGGER search_follows_renamed_files AFTER UPDATE OF attachments ON messages
    WHEN NEW.attachments != OLD.attachments BEGIN {_INDEX_AGAIN.format("NEW.id")} END""",
    f"""CREATE TRIGGER search_follows_read_attachment AFTER UPDATE OF text ON attachments
    WHEN NEW.text != OLD.text BEGIN {_INDEX_AGAIN.format("NEW.message")} END""",
    f"""CREATE TRIGGER search_follows_deleted_attachment AFTER DELETE ON attachments
    BEGIN {_INDEX_AGAIN.format("OLD.message")} END""",
    *(
        f"""CREATE TRIGGER attachments_{change.lower()}_is_fed AFTER {change} ON attachments BEGIN
            DELETE FROM changes WHERE kind = 'attachments' AND record = {row}.id;
            INSERT INTO changes (kind, record) VALUES ('attachments', {row}.id);
        END"""
        for change, row in (("INSERT", "NEW"), ("UPDATE", "NEW"), ("DELETE", "OLD"))
    ),
)


def apply(db: Database) -> None:
    for statement in _STATEMENTS:
        db.execute(statement)
