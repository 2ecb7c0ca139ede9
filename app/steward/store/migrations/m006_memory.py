"""Claims, the pages that show them, the names of projects, and identity links."""

from sqlite_utils import Database

_TABLES = """
    CREATE TABLE claims (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        page TEXT NOT NULL,            -- its path under memory/, without .md
        kind TEXT NOT NULL,            -- status, blocker, decision, date, amount, role, term or fact
        topic TEXT NOT NULL,           -- what it is about, in its own words
        key TEXT NOT NULL,             -- shared by the claims on a page that replace one another
        value TEXT NOT NULL DEFAULT '',  -- an ISO date, an amount, a name or an outcome
        text TEXT NOT NULL,            -- empty when the owner deleted the line
        quote TEXT NOT NULL DEFAULT '',
        message INTEGER REFERENCES messages (id),  -- NULL when its author gave it to Steward directly
        author TEXT NOT NULL,
        said_at REAL NOT NULL,
        trust TEXT NOT NULL,           -- owner, known, stranger or agent
        planned INTEGER NOT NULL DEFAULT 0,
        revises INTEGER NOT NULL DEFAULT 0,  -- it says that something has changed
        state TEXT NOT NULL DEFAULT 'current',  -- or disputed, unverified, repeated, replaced, retracted
        valid_until REAL,
        replaced_by INTEGER,
        stale INTEGER NOT NULL DEFAULT 0,
        archived INTEGER NOT NULL DEFAULT 0,  -- still true, but left off its page
        anchor INTEGER,                -- of a correction: the message behind the line that it corrects
        borrows INTEGER NOT NULL DEFAULT 0  -- of a correction: it keeps words of that message
    );
    CREATE INDEX claims_by_key ON claims (page, key);
    CREATE INDEX claims_by_message ON claims (message);
    CREATE INDEX claims_by_anchor ON claims (anchor) WHERE anchor IS NOT NULL;
    CREATE INDEX claims_by_successor ON claims (replaced_by) WHERE replaced_by IS NOT NULL;
    CREATE INDEX claims_by_time ON claims (said_at);
    CREATE TABLE pages (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE,
        kind TEXT NOT NULL,            -- person, project, goals, patterns, concepts, attention or index
        title TEXT NOT NULL,
        party TEXT UNIQUE,             -- whose page it is
        notes TEXT NOT NULL DEFAULT '',       -- the owner's, as typed
        properties TEXT NOT NULL DEFAULT '',  -- the owner's own front matter
        unsettled INTEGER NOT NULL DEFAULT 0  -- its claims have changed
    );
    CREATE TABLE page_files (
        name TEXT PRIMARY KEY,
        page INTEGER REFERENCES pages (id) ON DELETE SET NULL,
        digest TEXT NOT NULL           -- of the file as last written or read back
    );
    CREATE TABLE page_revisions (      -- what was written, as digests: no text
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        page INTEGER NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
        revision TEXT NOT NULL,
        lines TEXT NOT NULL,           -- JSON [[marker, digest, message id]]
        UNIQUE (page, revision)
    );
    CREATE TABLE line_corrections (    -- to lines that are worked out, not stored as claims
        page INTEGER NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
        marker TEXT NOT NULL,
        text TEXT NOT NULL,            -- empty hides the line
        anchor INTEGER,
        at REAL NOT NULL,
        PRIMARY KEY (page, marker)
    );
    CREATE TABLE project_names (
        name TEXT PRIMARY KEY,         -- folded
        page INTEGER REFERENCES pages (id) ON DELETE CASCADE,  -- NULL when the owner said that it is no project
        written TEXT NOT NULL,
        former INTEGER NOT NULL DEFAULT 0,
        by_owner INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE sightings (           -- of names that may be projects
        message INTEGER NOT NULL REFERENCES messages (id),
        name TEXT NOT NULL,
        place TEXT NOT NULL,           -- channel, subject, text, or called (a project)
        written TEXT NOT NULL,
        formerly TEXT NOT NULL,        -- the name that the message says it replaces
        PRIMARY KEY (message, name, place)
    ) WITHOUT ROWID;
    CREATE INDEX sightings_by_name ON sightings (name);
    CREATE TABLE identity_links (
        first TEXT NOT NULL,
        second TEXT NOT NULL,
        same INTEGER NOT NULL,         -- the owner's yes or no
        PRIMARY KEY (first, second)
    );
    CREATE TABLE memory_marks (        -- how far upkeep has got
        name TEXT PRIMARY KEY,
        value TEXT NOT NULL
    )"""

_ERASURE = """
    CREATE TRIGGER erased_message_leaves_memory AFTER UPDATE OF state ON messages
    WHEN NEW.state IN ('deleted', 'forgotten')
    BEGIN
        DELETE FROM claims WHERE anchor = NEW.id AND borrows;
        UPDATE claims SET anchor = NULL, topic = coalesce((
            SELECT other.topic FROM claims AS other
            WHERE other.page = claims.page AND other.key = claims.key AND other.message != NEW.id
        ), '') WHERE anchor = NEW.id;
        UPDATE claims SET key = topic WHERE (page, key) IN (SELECT page, key FROM claims WHERE message = NEW.id);
        DELETE FROM claims WHERE message = NEW.id;
        DELETE FROM line_corrections WHERE anchor = NEW.id;
        DELETE FROM project_names WHERE NOT by_owner
            AND name IN (SELECT name FROM sightings WHERE message = NEW.id)
            AND NOT EXISTS (SELECT 1 FROM sightings WHERE name = project_names.name AND message != NEW.id);
        DELETE FROM sightings WHERE message = NEW.id;
    END"""

_SUCCESSION = """
    CREATE TRIGGER deleted_claim_gives_way AFTER DELETE ON claims
    BEGIN
        UPDATE claims SET state = OLD.state, valid_until = OLD.valid_until, replaced_by = OLD.replaced_by
        WHERE replaced_by = OLD.id AND state != 'retracted';
        UPDATE pages SET unsettled = 1 WHERE name = OLD.page;
    END"""

_ARRIVAL = """
    CREATE TRIGGER new_claim_unsettles_its_page AFTER INSERT ON claims
    BEGIN UPDATE pages SET unsettled = 1 WHERE name = NEW.page; END"""

_CHANGE = """
    CREATE TRIGGER changed_message_outdates_pages AFTER UPDATE OF state, text, own ON messages
    BEGIN DELETE FROM memory_marks WHERE name = 'written'; END"""


def apply(db: Database) -> None:
    for statement in (*_TABLES.split(";"), _ERASURE, _SUCCESSION, _ARRIVAL, _CHANGE):
        db.execute(statement)
