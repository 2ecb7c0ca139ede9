"""The search index. All of it is derived from messages and claims, and can be made again."""

from sqlite_utils import Database

_TABLES = (
    """CREATE TABLE search_pending (   -- stored or changed, and not yet cut into passages
        kind TEXT NOT NULL,            -- message or claim
        id INTEGER NOT NULL,
        PRIMARY KEY (kind, id)
    ) WITHOUT ROWID""",
    """CREATE TABLE search_passages (  -- never updated, and ids are never reused
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        message INTEGER,               -- of a claim: the message that it cites, if any
        claim INTEGER,
        part TEXT NOT NULL,            -- text or rest (of the message), or claim
        start INTEGER NOT NULL,        -- characters into that part
        stop INTEGER NOT NULL,
        at REAL NOT NULL,
        wants_vector INTEGER NOT NULL,
        asks INTEGER NOT NULL,         -- the sender put a question in it
        heading TEXT NOT NULL,         -- words of the subject and sender, or of the claim's topic
        words TEXT NOT NULL
    )""",
    "CREATE INDEX search_passages_by_message ON search_passages (message)",
    "CREATE INDEX search_passages_by_claim ON search_passages (claim) WHERE claim IS NOT NULL",
    "CREATE INDEX search_passages_to_embed ON search_passages (at) WHERE wants_vector",
    """CREATE TABLE search_vectors (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        passage INTEGER NOT NULL UNIQUE,
        vector BLOB NOT NULL           -- 384 signed bytes
    )""",
    """CREATE TABLE search_state (     -- one row
        revision INTEGER NOT NULL,     -- changes when what a searcher has loaded is no longer right
        holds_erased INTEGER NOT NULL, -- FTS5 still has words of deleted passages
        model TEXT NOT NULL            -- SHA-256 of the weights that made the vectors
    )""",
    "INSERT INTO search_state VALUES (random() / 2, 0, '')",
)

_QUEUE_MESSAGE = "INSERT INTO search_pending VALUES ('message', NEW.id) ON CONFLICT DO NOTHING;"
_QUEUE_CLAIM = "INSERT INTO search_pending VALUES ('claim', NEW.id) ON CONFLICT DO NOTHING;"
_DROP_MESSAGE = "DELETE FROM search_passages WHERE message = OLD.id AND claim IS NULL;"
_DROP_CLAIM = "DELETE FROM search_passages WHERE claim = OLD.id;"


def _when_changed(table: str, *columns: str) -> str:
    differs = " OR ".join(f"NEW.{column} IS NOT OLD.{column}" for column in columns)
    return f"UPDATE OF {', '.join(columns)} ON {table} WHEN {differs}"


_TRIGGERS = {
    "new_message": ("INSERT ON messages", _QUEUE_MESSAGE),
    "changed_message": (
        _when_changed("messages", "state", "text", "rest", "subject", "sender", "sender_name", "at"),
        _DROP_MESSAGE + _QUEUE_MESSAGE,
    ),
    "moved_message": (
        _when_changed("messages", "ref", "conversation", "parent"),
        "UPDATE search_state SET revision = revision + 1;",
    ),
    "deleted_message": ("DELETE ON messages", _DROP_MESSAGE),
    "new_claim": ("INSERT ON claims", _QUEUE_CLAIM),
    "changed_claim": (_when_changed("claims", "text", "topic", "message", "said_at"), _DROP_CLAIM + _QUEUE_CLAIM),
    "retracted_claim": (
        "UPDATE OF state ON claims WHEN (NEW.state = 'retracted') != (OLD.state = 'retracted')",
        _DROP_CLAIM + _QUEUE_CLAIM,
    ),
    "deleted_claim": ("DELETE ON claims", _DROP_CLAIM),
    "deleted_passage": (
        "DELETE ON search_passages",
        "DELETE FROM search_vectors WHERE passage = OLD.id;"
        "UPDATE search_state SET revision = revision + 1, holds_erased = 1;",
    ),
}


def apply(db: Database) -> None:
    for statement in _TABLES:
        db.execute(statement)
    # Steward cuts text into words itself, so that any script works; `ascii` only splits at the spaces.
    db.table("search_passages").enable_fts(["heading", "words"], create_triggers=True, tokenize="porter ascii")
    for name, (event, action) in _TRIGGERS.items():
        db.execute(f"CREATE TRIGGER search_follows_{name} AFTER {event} BEGIN {action} END")
