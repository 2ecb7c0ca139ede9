"""The audit trail, and who the owner is."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.table("audit").create(
        {"id": int, "at": str, "action": str, "details": str, "hash": str},
        pk="id",
        not_null={"at", "action", "details", "hash"},
    )
    for change in ("UPDATE", "DELETE"):
        db.execute(
            f"CREATE TRIGGER audit_no_{change.lower()} BEFORE {change} ON audit "
            "BEGIN SELECT RAISE(ABORT, 'the audit trail is append-only'); END"
        )
    db.execute(
        "CREATE TRIGGER audit_no_replace BEFORE INSERT ON audit WHEN EXISTS (SELECT 1 FROM audit WHERE id = NEW.id) "
        "BEGIN SELECT RAISE(ABORT, 'the audit trail is append-only'); END"
    )
    db.table("owner").create({"identity": str, "name": str}, pk="identity", not_null={"name"})
