"""Short ways to store chats and claims."""

from datetime import timedelta

from tests.world import NOW, store


def chat(home, *lines, channel="C1", hours_ago=2, **fields):
    """Lines a minute apart, in one channel."""
    start = NOW - timedelta(hours=hours_ago)
    where = {"venue": "channel", "conversation": f"slack:{channel}", "sender": "U0BEN", "sender_name": "Ben Ode"}
    return [store(home, line, at=start + timedelta(minutes=n), **where | fields) for n, line in enumerate(lines)]


def claim(home, text, message=None, **fields):
    """Returns the claim's id. Without a message it is the owner's own."""
    row = {
        "page": "notes/loose",
        "kind": "fact",
        "topic": "",
        "key": text,
        "text": text,
        "message": message.id if message else None,
        "author": message.sender if message else "owner",
        "said_at": (message.at if message else NOW).timestamp(),
        "trust": "known" if message else "owner",
    } | fields
    return home.db.execute(f"INSERT INTO claims ({', '.join(row)}) VALUES (:{', :'.join(row)})", row).lastrowid
