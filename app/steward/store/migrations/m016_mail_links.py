"""Where each collected mail opens in Outlook on the web."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute("ALTER TABLE mail_items ADD COLUMN link TEXT")
