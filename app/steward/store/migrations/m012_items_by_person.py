"""An index of obligations by counterparty, for the items of other conversations that a triage batch holds."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.table("obligations").create_index(["counterparty", "active_at"], "obligations_by_counterparty")
