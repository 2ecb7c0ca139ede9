"""Owner walls, notes and their questions, the board, and optional capabilities."""

from sqlite_utils import Database

_TABLES = """
    ALTER TABLE claims ADD COLUMN wall TEXT NOT NULL DEFAULT 'me';
    CREATE UNIQUE INDEX one_live_note_to_a_name ON claims (wall, key) WHERE page = 'notes' AND state = 'current';
    CREATE TABLE notes (               -- what a note has beyond its claim, whose page is notes and key its name
        claim INTEGER PRIMARY KEY REFERENCES claims (id) ON DELETE CASCADE,
        source TEXT NOT NULL,
        projects TEXT NOT NULL         -- JSON list
    );
    CREATE INDEX notes_by_source ON notes (source);
    CREATE TABLE note_questions (
        wall TEXT NOT NULL,
        id INTEGER NOT NULL,           -- counted within the wall
        note TEXT NOT NULL,            -- the name, so that it outlasts a new version
        text TEXT NOT NULL,            -- empty once the note is deleted
        author TEXT NOT NULL,
        at REAL NOT NULL,
        state TEXT NOT NULL,           -- open, resolved or deleted
        PRIMARY KEY (wall, id)
    );
    CREATE INDEX note_questions_by_note ON note_questions (wall, note);
    CREATE TABLE note_question_steps (
        id INTEGER PRIMARY KEY,
        wall TEXT NOT NULL,
        question INTEGER NOT NULL,
        state TEXT NOT NULL,
        reason TEXT NOT NULL,
        author TEXT NOT NULL,
        at REAL NOT NULL
    );
    CREATE INDEX note_question_steps_by_question ON note_question_steps (wall, question);
    CREATE TABLE board_counters (
        wall TEXT PRIMARY KEY,
        entries INTEGER NOT NULL,
        changes INTEGER NOT NULL
    );
    CREATE TABLE board_entries (
        wall TEXT NOT NULL,
        id INTEGER NOT NULL,           -- counted within the wall
        task TEXT NOT NULL,
        kind TEXT NOT NULL,
        text TEXT NOT NULL,
        author TEXT NOT NULL,
        at REAL NOT NULL,
        expires_at REAL NOT NULL,
        change INTEGER NOT NULL,       -- its latest, which is what a cursor counts
        claimed_by TEXT,
        claimed_with INTEGER,          -- the key
        claimed_until REAL,
        resolved_by TEXT,
        resolution TEXT NOT NULL DEFAULT '',
        PRIMARY KEY (wall, id)
    );
    CREATE INDEX board_entries_by_task ON board_entries (wall, task, change);
    CREATE TABLE capabilities (        -- those that the operator allows
        name TEXT PRIMARY KEY,
        max_minutes INTEGER NOT NULL
    );
    CREATE TABLE capability_grants (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        capability TEXT NOT NULL,
        wall TEXT NOT NULL,
        key INTEGER,
        author TEXT NOT NULL,
        reason TEXT NOT NULL,          -- here because the audit trail, which names this row, holds no text
        at REAL NOT NULL,
        until REAL NOT NULL
    );
    CREATE TABLE scratch (
        wall TEXT NOT NULL,
        name TEXT NOT NULL,
        text TEXT NOT NULL,
        author TEXT NOT NULL,
        expires_at REAL NOT NULL,
        PRIMARY KEY (wall, name)
    )"""

_ERASURE = """
    CREATE TRIGGER erased_message_leaves_notes AFTER UPDATE OF state ON messages
    WHEN NEW.state IN ('deleted', 'forgotten')
    BEGIN
        UPDATE claims SET state = 'retracted', text = '', topic = ''
        WHERE id IN (SELECT claim FROM notes WHERE source = OLD.ref) AND wall = 'me' AND author != 'owner';
    END"""

_DELETION = """
    CREATE TRIGGER deleted_note_keeps_no_text AFTER UPDATE OF state ON claims
    WHEN NEW.page = 'notes' AND NEW.state = 'retracted'
    BEGIN
        UPDATE notes SET source = '', projects = '[]' WHERE claim = NEW.id;
        DELETE FROM note_question_steps WHERE OLD.state = 'current' AND wall = NEW.wall
            AND question IN (SELECT id FROM note_questions WHERE wall = NEW.wall AND note = NEW.key);
        UPDATE note_questions SET state = 'deleted', text = ''
        WHERE OLD.state = 'current' AND wall = NEW.wall AND note = NEW.key;
    END"""


def apply(db: Database) -> None:
    for statement in (*_TABLES.split(";"), _ERASURE, _DELETION):
        db.execute(statement)
