"""A word index that is smaller, and cheaper to erase from.

It is cut into shards by message, because erasing a word rewrites all of the FTS5 table that holds it. A passage of
plain text keeps no copy of its words, which are read from its message. A file's first text only adds passages.
"""

from sqlite_utils import Database
from sqlite_utils.db import Table

_SHARDS = 8
_SHARD = "coalesce({}message, 0) / 1024 % 8"
_MARKS = "‘’“”–—…•·\u00a0"
"""These are turned into spaces, since the tokenizer would take any character outside ASCII for a letter."""
_DROP = "DELETE FROM search_passages WHERE message = {} AND claim IS NULL"

_TRIGGERS = {
    # FTS5 must be given the words that it is to drop, so a passage goes before its message changes.
    "precedes_changed_text": f"""BEFORE UPDATE OF text, rest ON messages
        WHEN NEW.text IS NOT OLD.text OR NEW.rest IS NOT OLD.rest BEGIN {_DROP.format("OLD.id")}; END""",
    "precedes_deleted_message": f"BEFORE DELETE ON messages BEGIN {_DROP.format('OLD.id')}; END",
    "follows_read_attachment": f"""AFTER UPDATE OF text ON attachments WHEN NEW.text != OLD.text BEGIN
        {_DROP.format("NEW.message")} AND OLD.text != '';
        INSERT INTO search_pending VALUES ('message', NEW.message) ON CONFLICT DO NOTHING;
    END""",
    "follows_deleted_passage": f"""AFTER DELETE ON search_passages BEGIN
        DELETE FROM search_vectors WHERE passage = OLD.id;
        UPDATE search_state SET revision = revision + 1, holds_erased = holds_erased | (1 << {_SHARD.format("OLD.")});
    END""",
}


def apply(db: Database) -> None:
    db.table("search_passages").disable_fts()
    for replaced in ("deleted_message", "read_attachment", "deleted_passage"):
        db.execute(f"DROP TRIGGER search_follows_{replaced}")
    db.execute("ALTER TABLE search_passages ADD COLUMN in_message INTEGER NOT NULL DEFAULT 0")
    db.execute("UPDATE search_state SET holds_erased = 0")  # From now on, it has a bit for each shard.
    words = "substr(iif(part = 'text', text, rest), start + 1, stop - start)"
    for mark in _MARKS:
        words = f"replace({words}, char({ord(mark)}), ' ')"
    db.execute(f"""
        CREATE VIEW search_words AS SELECT id, {_SHARD.format("")} AS shard, heading,
            iif(in_message, (SELECT {words} FROM messages WHERE messages.id = message), words) AS words
        FROM search_passages""")
    for shard in range(_SHARDS):
        _add_shard(db, shard)
    for name, trigger in _TRIGGERS.items():
        db.execute(f"CREATE TRIGGER search_{name} {trigger}")


def _add_shard(db: Database, shard: int) -> None:
    view = f"search_words_{shard}"
    db.execute(f"CREATE VIEW {view} AS SELECT id AS rowid, heading, words FROM search_words WHERE shard = {shard}")
    Table(db, view).enable_fts(["heading", "words"], tokenize="porter ascii")
    db.execute(f"""
        CREATE TRIGGER {view}_gains AFTER INSERT ON search_passages WHEN {_SHARD.format("NEW.")} = {shard} BEGIN
            INSERT INTO {view}_fts (rowid, heading, words) SELECT * FROM {view} WHERE rowid = NEW.id;
        END""")
    db.execute(f"""
        CREATE TRIGGER {view}_loses BEFORE DELETE ON search_passages WHEN {_SHARD.format("OLD.")} = {shard} BEGIN
            INSERT INTO {view}_fts ({view}_fts, rowid, heading, words)
            SELECT 'delete', * FROM {view} WHERE rowid = OLD.id;
        END""")
