"""What a judge is told about a message besides its text, and whom the owner wrote to when."""

from sqlite_utils import Database

_ADDRESSEES = "json_extract(value, '$[0]')"
_RECORD = f"""
    INSERT OR IGNORE INTO sent_to SELECT {_ADDRESSEES}, NEW.at, NEW.id FROM json_each(NEW.addressees)
    WHERE NEW.own AND NOT NEW.bulk;"""


def apply(db: Database) -> None:
    for column in ("recipients", "copied", "automatic"):
        db.execute(f"ALTER TABLE messages ADD COLUMN {column} INTEGER NOT NULL DEFAULT 0")
    db.execute("ALTER TABLE messages ADD COLUMN attachments TEXT NOT NULL DEFAULT '[]'")
    db.execute("UPDATE messages SET copied = 1 WHERE venue = 'mail' AND addressing = 'mentioned'")
    db.execute("UPDATE messages SET automatic = 1 WHERE venue != 'mail' AND bulk")
    db.execute("""
        CREATE TABLE sent_to (             -- an index of the addressees of the owner's own messages
            party TEXT NOT NULL,
            at REAL NOT NULL,
            message INTEGER NOT NULL REFERENCES messages (id) ON DELETE CASCADE,
            PRIMARY KEY (party, at, message)
        ) WITHOUT ROWID""")
    db.execute(
        f"INSERT OR IGNORE INTO sent_to SELECT {_ADDRESSEES}, at, messages.id FROM messages, json_each(addressees) "
        "WHERE own AND NOT bulk"
    )
    db.execute("""
        CREATE TABLE margins (             -- first and last paragraphs, by which footers and banners are recognised
            key INTEGER NOT NULL,          -- hash of the paragraph
            message INTEGER NOT NULL REFERENCES messages (id) ON DELETE CASCADE,
            content INTEGER NOT NULL,      -- hash of the mail's opening, so that a mail sent twice counts once
            PRIMARY KEY (key, message)
        ) WITHOUT ROWID""")
    db.execute(f"CREATE TRIGGER own_message_is_indexed AFTER INSERT ON messages WHEN NEW.own BEGIN {_RECORD} END")
    db.execute(f"""
        CREATE TRIGGER changed_addressees_are_indexed AFTER UPDATE OF addressees, own, bulk ON messages BEGIN
            DELETE FROM sent_to WHERE party IN (SELECT {_ADDRESSEES} FROM json_each(OLD.addressees))
                AND at = OLD.at AND message = OLD.id;
            {_RECORD}
        END""")
