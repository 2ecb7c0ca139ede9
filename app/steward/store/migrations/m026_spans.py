"""A passage of plain text keeps no copy of its words: the index reads them from its message.

`search_passages` becomes a view under the name that FTS5 knows it by, so that the index need not be made again.
A file's first text now only adds passages: deleting any would have the whole index rewritten.
"""

from sqlite_utils import Database

_MARKS = "‘’“”–—…•·\u00a0"
"""The view turns these into spaces, since the tokenizer would take any character outside ASCII for a letter."""


def apply(db: Database) -> None:
    words = "substr(iif(part = 'text', text, rest), start + 1, stop - start)"
    for mark in _MARKS:
        words = f"replace({words}, char({ord(mark)}), ' ')"
    for statement in (
        *(f"DROP TRIGGER search_passages_{event}" for event in ("ai", "ad", "au")),
        "ALTER TABLE search_passages RENAME TO search_spans",
        "ALTER TABLE search_spans ADD COLUMN in_message INTEGER NOT NULL DEFAULT 0",
        f"""CREATE VIEW search_passages AS
        SELECT id AS rowid, id, message, claim, attachment, part, start, stop, at, wants_vector, asks, heading,
            iif(in_message, (SELECT {words} FROM messages WHERE messages.id = message), words) AS words
        FROM search_spans""",
        """CREATE TRIGGER search_indexes_new_passage AFTER INSERT ON search_spans BEGIN
            INSERT INTO search_passages_fts (rowid, heading, words)
            SELECT id, heading, words FROM search_passages WHERE id = NEW.id;
        END""",
        # FTS5 must be given the words that it is to drop, so a passage goes before its message changes.
        """CREATE TRIGGER search_drops_deleted_passage BEFORE DELETE ON search_spans BEGIN
            INSERT INTO search_passages_fts (search_passages_fts, rowid, heading, words)
            SELECT 'delete', id, heading, words FROM search_passages WHERE id = OLD.id;
        END""",
        """CREATE TRIGGER search_precedes_changed_text BEFORE UPDATE OF text, rest ON messages
        WHEN NEW.text IS NOT OLD.text OR NEW.rest IS NOT OLD.rest
        BEGIN DELETE FROM search_spans WHERE message = OLD.id AND claim IS NULL; END""",
        "DROP TRIGGER search_follows_read_attachment",
        """CREATE TRIGGER search_follows_read_attachment AFTER UPDATE OF text ON attachments
        WHEN NEW.text != OLD.text BEGIN
            DELETE FROM search_spans WHERE OLD.text != '' AND message = NEW.message AND claim IS NULL;
            INSERT INTO search_pending VALUES ('message', NEW.message) ON CONFLICT DO NOTHING;
        END""",
        "DROP TRIGGER search_follows_deleted_message",
        """CREATE TRIGGER search_precedes_deleted_message BEFORE DELETE ON messages
        BEGIN DELETE FROM search_spans WHERE message = OLD.id AND claim IS NULL; END""",
    ):
        db.execute(statement)
