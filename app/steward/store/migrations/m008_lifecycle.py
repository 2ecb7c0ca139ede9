"""Erasures that are still to be finished, and what retention has warned of."""

from sqlite_utils import Database

_STATEMENTS = (
    """CREATE TABLE erasures (         -- a row stays until no file in the home holds what was erased
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        message INTEGER                -- that lost its words or its subject; NULL when only bytes are left to scrub
    )""",
    """CREATE TABLE retention (        -- no row until the first warning, then one
        warned_at REAL NOT NULL,
        seen_at REAL NOT NULL,         -- the clock when the job last looked
        collected_days INTEGER NOT NULL,
        imported_days INTEGER NOT NULL
    )""",
    """CREATE TRIGGER erased_message_awaits_scrubbing AFTER UPDATE OF state ON messages
    WHEN NEW.state NOT IN ('present', OLD.state)
    BEGIN INSERT INTO erasures (message) VALUES (iif(NEW.state = 'cleared', NULL, NEW.id)); END""",
    """CREATE TRIGGER erased_subject_leaves_what_was_derived AFTER UPDATE OF subject ON messages
    WHEN NEW.subject = '' AND OLD.subject != '' AND NEW.state IN ('present', 'cleared')
    BEGIN
        INSERT INTO erasures (message) VALUES (NEW.id);
        UPDATE obligations SET quote = '' WHERE message = NEW.id AND instr(OLD.subject, quote);
        UPDATE follow_ups SET quote = '' WHERE message = NEW.id AND instr(OLD.subject, quote);
        DELETE FROM project_names WHERE NOT by_owner
            AND name IN (SELECT name FROM sightings WHERE message = NEW.id AND place = 'subject')
            AND NOT EXISTS (
                SELECT 1 FROM sightings WHERE name = project_names.name AND (message, place) != (NEW.id, 'subject')
            );
        DELETE FROM sightings WHERE message = NEW.id AND place = 'subject';
    END""",
)


def apply(db: Database) -> None:
    for statement in _STATEMENTS:
        db.execute(statement)
