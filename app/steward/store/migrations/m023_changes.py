"""Tables that say what a change touches, so that no job has to search the mailbox for its work."""

from sqlite_utils import Database

_SHOWN = (
    "ref, venue, conversation, at, sender, sender_name, own, addressing, addressees, subject, text, bulk, "
    "dmarc_failed, state, recipients, automatic"
)
_FIRST = "json_extract(value, '$[0]')"
_PROJECTS = "project_names AS named JOIN pages ON pages.id = named.page"


def apply(db: Database) -> None:
    _follow_pages(db)
    _queue_messages(db)
    _index_sentences(db)
    db.execute("CREATE INDEX claims_by_author ON claims (author)")
    db.execute("""
        CREATE INDEX claims_shown ON claims (kind, planned, value, stale, page, state, archived)
        WHERE state IN ('current', 'disputed') AND NOT archived""")
    db.execute("CREATE INDEX sightings_of_renamings ON sightings (formerly) WHERE formerly != ''")
    db.execute("CREATE INDEX messages_to_expire ON messages (collected, at) WHERE state = 'present'")
    db.execute("CREATE INDEX own_messages ON messages (at) WHERE own")
    db.execute("DROP INDEX search_passages_to_embed")
    db.execute("ALTER TABLE search_state ADD COLUMN embedded_through INTEGER NOT NULL DEFAULT 0")


def _follow_pages(db: Database) -> None:
    db.execute("""
        CREATE TABLE memory_changes (      -- what has changed since the pages were written
            kind TEXT NOT NULL,            -- party, author, page, message, sighting or everything
            key NOT NULL,                  -- a party's id, a page's name or a message's id
            times INTEGER NOT NULL DEFAULT 1,
            PRIMARY KEY (kind, key)
        ) WITHOUT ROWID""")
    db.execute("""
        CREATE TABLE page_inputs (         -- a page with no row here is out of date
            page INTEGER PRIMARY KEY REFERENCES pages (id) ON DELETE CASCADE,
            digest TEXT NOT NULL,          -- of what it was written from, beyond what memory_changes follows
            seen_as TEXT NOT NULL          -- a digest of how other pages show it
        )""")
    db.execute("""
        CREATE TABLE page_sources (        -- the messages that each page's file cites
            page INTEGER NOT NULL REFERENCES pages (id) ON DELETE CASCADE,
            message INTEGER NOT NULL,
            PRIMARY KEY (page, message)
        ) WITHOUT ROWID""")
    db.execute("CREATE INDEX page_sources_by_message ON page_sources (message)")
    db.execute("DROP TRIGGER changed_message_outdates_pages")
    db.execute("DELETE FROM memory_marks WHERE name = 'written'")
    db.execute("INSERT INTO memory_changes (kind, key) VALUES ('everything', '')")

    def follow(table: str, changes: str, *notes: str) -> None:
        """Each note is run for the old row and the new one, which it calls ROW."""
        for change in changes.split("; "):
            verb = change.split()[0]
            rows = {"INSERT": ["NEW"], "UPDATE": ["OLD", "NEW"], "DELETE": ["OLD"]}[verb]
            body = "".join(note.replace("ROW.", f"{row}.") for row in rows for note in notes)
            db.execute(
                f"CREATE TRIGGER memory_follows_{table}_{verb.lower()} AFTER {change} ON {table} BEGIN {body} END"
            )

    party, addressees = _note("party", "ROW.sender"), _note("party", _FIRST, "FROM json_each(ROW.addressees)")
    later_own = "SELECT 1 FROM messages WHERE conversation = ROW.conversation AND at > ROW.at AND own"
    habits = _note("page", "'patterns/habits'", where=f"ROW.own OR EXISTS ({later_own})")
    follow("messages", "INSERT", party, addressees, habits)
    follow(
        "messages",
        f"UPDATE OF {_SHOWN}",
        *(party, addressees, habits, _note("message", "ROW.id")),
        _note("page", "page", "FROM claims", "message = ROW.id"),
        _note(
            "page",
            "pages.name",
            f"FROM sightings JOIN {_PROJECTS} ",
            "message = ROW.id AND named.name = sightings.name",
        ),
    )
    follow(
        "sightings",
        "INSERT; DELETE",
        _note("sighting", "ROW.message"),
        _note("author", "sender", "FROM messages", "id = ROW.message"),
        _note("page", "pages.name", f"FROM {_PROJECTS}", "named.name = ROW.name"),
    )
    page, cited = _note("page", "ROW.page"), _note("message", "ROW.message", where="ROW.message IS NOT NULL")
    follow("claims", "INSERT", page, cited, _note("party", "ROW.author"))
    follow("claims", "UPDATE; DELETE", page, cited, _note("author", "ROW.author"))
    follow("line_corrections", "INSERT; UPDATE; DELETE", _note("page", "name", "FROM pages", "id = ROW.page"))
    follow("pages", "INSERT; UPDATE OF party, notes", _note("page", "ROW.name"))
    follow("pages", "DELETE", _note("page", "name", "FROM pages", "kind = 'project' AND ROW.kind = 'person'"))
    follow(
        "parties",
        "INSERT; UPDATE; DELETE",
        _note("party", "ROW.id"),
        _note("party", "lower(ROW.email)", where="ROW.email != ''"),
        _note("sighting", "id", "FROM messages", "sender = ROW.id AND ROW.written_to"),
    )
    follow("priorities", "INSERT; UPDATE; DELETE", _note("party", "value", "FROM json_each(ROW.people)"))
    follow("identity_links", "INSERT; UPDATE; DELETE", _note("party", "ROW.first"), _note("party", "ROW.second"))
    follow("owner", "INSERT; UPDATE; DELETE", _note("everything", "''"))


def _note(kind: str, key: str, source: str = "", where: str = "true") -> str:
    return (
        f"INSERT INTO memory_changes (kind, key) SELECT '{kind}', {key} {source} WHERE {where} "
        "ON CONFLICT DO UPDATE SET times = times + 1;"
    )


def _index_sentences(db: Database) -> None:
    db.execute("""
        CREATE TABLE sentence_keys (       -- by which forgetting finds the messages that repeat a sentence
            message INTEGER PRIMARY KEY REFERENCES messages (id) ON DELETE CASCADE,
            said BLOB,                     -- 8-byte hashes of its own sentences; NULL once it has changed
            repeated BLOB                  -- and of what it may have taken from outside its conversation
        )""")
    db.execute("CREATE INDEX sentence_keys_outdated ON sentence_keys (message) WHERE said IS NULL")
    db.execute("""
        CREATE TRIGGER changed_message_outdates_sentences
        AFTER UPDATE OF text, rest, subject, parent, conversation, state ON messages BEGIN
            UPDATE sentence_keys SET said = NULL, repeated = NULL WHERE message = NEW.id;
            UPDATE sentence_keys SET said = NULL, repeated = NULL
            WHERE NEW.venue = 'mail' AND (NEW.text, NEW.conversation) != (OLD.text, OLD.conversation)
            AND said IS NOT NULL AND message IN (SELECT id FROM messages WHERE conversation = OLD.conversation);
        END""")


def _queue_messages(db: Database) -> None:
    db.execute("""
        CREATE TABLE pending (             -- an index of the messages that a job has not finished or set aside
            job TEXT NOT NULL,
            at REAL NOT NULL,
            id INTEGER NOT NULL,           -- the message's
            PRIMARY KEY (job, at, id)
        ) WITHOUT ROWID""")

    def queue(which: str) -> str:
        return f"""
            INSERT INTO pending SELECT column1, at, id FROM messages, (VALUES ('triage'), ('memory'))
            WHERE {which} AND NOT EXISTS (
                SELECT 1 FROM progress WHERE message = id AND job = column1 AND progress.state != 'retry'
            ) ON CONFLICT DO NOTHING;"""

    def unqueue(row: str) -> str:
        return f"DELETE FROM pending WHERE job IN ('triage', 'memory') AND at = {row}.at AND id = {row}.id;"

    settled = """
        DELETE FROM pending WHERE NEW.state != 'retry' AND job = NEW.job AND id = NEW.message
        AND at = (SELECT at FROM messages WHERE id = NEW.message);"""
    new = "INSERT INTO pending VALUES ('triage', NEW.at, NEW.id), ('memory', NEW.at, NEW.id);"
    db.execute(queue("true"))
    for name, event, body in (
        ("new_message", "INSERT ON messages", new),
        ("redated_message", "UPDATE OF at ON messages", unqueue("OLD") + queue("id = NEW.id")),
        ("deleted_message", "DELETE ON messages", unqueue("OLD")),
        ("new_progress", "INSERT ON progress", settled),
        ("changed_progress", "UPDATE OF state ON progress", settled + queue("id = NEW.message")),
        ("deleted_progress", "DELETE ON progress", queue("id = OLD.message")),
    ):
        db.execute(f"CREATE TRIGGER pending_follows_{name} AFTER {event} BEGIN {body} END")
