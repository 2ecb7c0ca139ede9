"""Scored items and the maybe pile, the owner's edits, why an item lapsed, and the undo log."""

from sqlite_utils import Database

_NEW_COLUMNS = {
    "obligations": (
        "maybe INTEGER NOT NULL DEFAULT 0",  # The judge doubts it.
        "kept INTEGER NOT NULL DEFAULT 0",  # The owner has acted on it, which ends that doubt.
        "confirmed INTEGER NOT NULL DEFAULT 0",  # A chaser or the owner's "will do", which ends it too.
        "confidence REAL",
        "signals TEXT NOT NULL DEFAULT '[]'",  # JSON pairs of a name and a weight.
        "occasion TEXT",
        "edited_title TEXT",
        "edited_due TEXT",  # Empty when the owner took the date away.
        "edited_person TEXT",  # Likewise.
        "lapsed_at REAL",
        "lapse_reason TEXT",
        "unscored INTEGER NOT NULL DEFAULT 0",  # Raised before items were scored, and still to be judged again.
        "rescored_at REAL",
    ),
    "follow_ups": ("due TEXT",),
    "corrections": ("seen_through INTEGER",),  # The newest message id when it was made.
}


def apply(db: Database) -> None:
    for table, columns in _NEW_COLUMNS.items():
        for column in columns:
            db.execute(f"ALTER TABLE {table} ADD COLUMN {column}")
    _start_undo_log(db)
    _fill_new_columns(db)
    _queue_rescoring(db)


def _start_undo_log(db: Database) -> None:
    db.execute("""
        CREATE TABLE undo_log (
            id INTEGER PRIMARY KEY AUTOINCREMENT,  -- one step, and the id of its row in its area's own table
            action INTEGER NOT NULL,       -- the first step of the action that this one is part of
            area TEXT NOT NULL,            -- who knows how to take it back, such as ledger
            undone INTEGER NOT NULL DEFAULT 0
        )""")
    db.table("undo_log").create_index(["action"])
    db.execute("INSERT INTO sqlite_sequence SELECT 'undo_log', seq FROM sqlite_sequence WHERE name = 'corrections'")
    db.execute("INSERT INTO undo_log SELECT id, id, 'ledger', undone FROM corrections")
    db.execute("""
        CREATE TRIGGER erased_correction_leaves_nothing_to_undo AFTER DELETE ON corrections
        BEGIN
            UPDATE undo_log SET undone = 1 WHERE id = OLD.id;
        END""")


def _fill_new_columns(db: Database) -> None:
    db.execute("""
        UPDATE obligations SET kept = 1 WHERE id IN (
            SELECT obligation FROM corrections WHERE NOT undone UNION SELECT merged_into FROM obligations)""")
    # Which chaser set an item's date was not recorded, so each is taken to have set it.
    db.execute("UPDATE follow_ups SET due = (SELECT due FROM obligations WHERE id = obligation) WHERE action = 'chase'")
    db.execute("""
        UPDATE obligations SET lapsed_at = clock, lapse_reason = iif(clock IS NULL, 'no_longer_raised', 'quiet')
        FROM (
            SELECT json_extract(details, '$.item') AS item, json_extract(details, '$.clock') AS clock, max(id)
            FROM audit WHERE action = 'item_lapsed' GROUP BY 1)
        WHERE id = item AND status = 'lapsed'""")


def _queue_rescoring(db: Database) -> None:
    db.execute("""
        UPDATE obligations SET unscored = 1 WHERE status = 'open' AND NOT kept
            AND message IN (SELECT id FROM messages WHERE state = 'present')""")
    db.execute("""
        DELETE FROM progress WHERE job = 'triage' AND state = 'done'
            AND message IN (SELECT message FROM obligations WHERE unscored)""")
