"""Storing messages. Files and connectors both come through here."""

import hashlib
import json

from steward.evidence.message import Message
from steward.home import Home


def add(home: Home, message: Message) -> bool:
    """Store one message in the caller's transaction. False when it is there already."""
    offset = message.at.utcoffset()
    row = {
        **vars(message),
        "at": message.at.timestamp(),
        "utc_offset": int(offset.total_seconds()) if offset else 0,
        "addressees": json.dumps(message.addressees if message.own else []),
        "digest": hashlib.sha256(message.text.encode()).hexdigest(),
        "stored_at": home.now().timestamp(),
    }
    columns = ", ".join(row)
    added = home.db.execute(f"INSERT OR IGNORE INTO messages ({columns}) VALUES (:{', :'.join(row)})", row).rowcount
    home.db.execute("INSERT OR IGNORE INTO parties (id, name) VALUES (?, ?)", (message.sender, message.sender_name))
    if message.own:
        home.db.executemany(
            "INSERT INTO parties (id, name, written_to) VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET written_to = 1",
            message.addressees,
        )
    return bool(added)
