"""Events in the export feed, fewer digests of erased text, and the reach of a mailbox that is connected already."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute("INSERT INTO changes (kind, record) SELECT 'events', id FROM events ORDER BY id")
    for change, row in (("INSERT", "NEW"), ("UPDATE", "NEW"), ("DELETE", "OLD")):
        db.execute(f"""
            CREATE TRIGGER events_{change.lower()}_is_fed AFTER {change} ON events BEGIN
                DELETE FROM changes WHERE kind = 'events' AND record = {row}.id;
                INSERT INTO changes (kind, record) VALUES ('events', {row}.id);
            END""")
    db.execute("""
        UPDATE messages SET file_digest = NULL, collected_digest = NULL WHERE state IN ('deleted', 'forgotten')
        AND digest NOT IN (SELECT digest FROM messages GROUP BY digest HAVING count(*) > 1)""")
    db.execute("""
        INSERT INTO cursors SELECT name, 'reach', '', '{"told": false}' FROM sources WHERE name = 'outlook'""")
