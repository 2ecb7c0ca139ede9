"""What taking back a correction of memory needs."""

from sqlite_utils import Database

_STATEMENTS = (
    """CREATE TABLE brought_to_link (    -- what the owner had written on a page before it was folded into another
        party TEXT NOT NULL REFERENCES parties (id) ON DELETE CASCADE,
        item TEXT NOT NULL,            -- a line's marker, or the digest of a paragraph of notes
        PRIMARY KEY (party, item)
    )""",
    "CREATE INDEX claims_of_the_owner ON claims (kind) WHERE message IS NULL",
    """CREATE TRIGGER erased_message_ends_undo_of_names AFTER UPDATE OF state ON messages
    WHEN NEW.state IN ('deleted', 'forgotten')
    BEGIN
        UPDATE undo_log SET undone = 1, details = NULL WHERE area = 'memory' AND json_extract(details, '$.holds_names');
    END""",
)


def apply(db: Database) -> None:
    for statement in _STATEMENTS:
        db.execute(statement)
