"""Links to a message in Outlook or Slack."""

import re

from steward.evidence.message import StoredMessage
from steward.jobs.sources.outlook.links import is_outlook_link
from steward.store.home import Home

_SLACK_REF = re.compile(r"slack:([CDG][A-Z0-9]+):(\d+)\.(\d+)", re.ASCII)


def original_link(home: Home, message: StoredMessage) -> str | None:
    """None for mail that came only from a file."""
    if message.venue != "mail":
        return _slack_link(message)
    query = "SELECT link FROM mail_items WHERE message = ? AND state != 'deleted' AND link IS NOT NULL"
    row = home.db.execute(query, (message.id,)).fetchone()
    return str(row["link"]) if row and is_outlook_link(row["link"]) else None  # No binding covers the column.


def _slack_link(message: StoredMessage) -> str | None:
    """Slack redirects it to the workspace that the reader is signed in to."""
    if not (place := _SLACK_REF.fullmatch(message.ref)):
        return None
    link = f"https://slack.com/archives/{place[1]}/p{place[2]}{place[3]}"
    root = _SLACK_REF.fullmatch(message.parent or "")
    return f"{link}?thread_ts={root[2]}.{root[3]}&cid={place[1]}" if root else link
