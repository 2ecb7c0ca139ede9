"""An unanswered invitation is an ask, until it is answered, cancelled or past. Code raises it, and no judge.

Anyone can send one, so a stranger's raises nothing. The agenda counts those.
"""

import json
import sqlite3
from datetime import date

from steward.evidence import messages
from steward.evidence.calendar.invitations import Invitation, invitation, recently_requested
from steward.evidence.calendar.meetings import Calendar, Meeting
from steward.evidence.message import StoredMessage
from steward.evidence.window import triage_since
from steward.ledger import judged, rows
from steward.store import audit
from steward.store.home import Home
from steward_protocol.language.words import shortened

_SIGNALS = json.dumps([("an invitation that you have not answered", 1.0)])
_RAISE = """
    INSERT INTO obligations (message, kind, title, quote, due, occasion, counterparty, raised_at, active_at,
        signals, invitation)
    VALUES (:message, 'ask', :title, :quote, :day, :day, :sender, :at, :at, :signals, :key)"""


def follow_invitations(home: Home) -> int:
    """Raise, move and close these asks, in the caller's transaction. Returns how many were raised."""
    listed = home.db.execute("SELECT invitation FROM obligations WHERE status = 'open' AND invitation IS NOT NULL")
    keys = dict.fromkeys([*(key for (key,) in listed), *recently_requested(home, triage_since(home))])
    calendar, raised = Calendar(home, strangers=True), 0
    for key in keys:
        found = invitation(calendar, key, home.now())
        items = home.db.execute("SELECT * FROM obligations WHERE invitation = ?", (key,)).fetchall()
        for item in items:
            if item["status"] == "open":
                _follow(home, item, found)
        # One that the owner settled stays settled, however often the meeting is moved.
        is_over = all(each["status"] == "lapsed" or (each["status"] == "done" and each["closed_by"]) for each in items)
        if found.awaited and not found.awaited.unsolicited and found.ref and is_over:
            raised += _raise(home, key, found.awaited, messages.get(home, found.ref))
    return raised


def is_invitation(home: Home, item_id: str) -> bool:
    query = "SELECT 1 FROM obligations WHERE id = ? AND invitation IS NOT NULL"
    return home.db.execute(query, (item_id,)).fetchone() is not None


def _follow(home: Home, item: sqlite3.Row, found: Invitation) -> None:
    if found.awaited:
        home.db.execute(
            "UPDATE obligations SET due = ?1, occasion = ?1 WHERE id = ?2 AND occasion != ?1",
            (found.awaited.start.date().isoformat(), item["id"]),
        )
    elif found.ref:
        settling = messages.get(home, found.ref)
        judged.record_closure(home, item["id"], settling, settling.subject)
    elif not (item["pin"] or item["kept"] or item["merged_into"] or rows.merged_into(home, item["id"])):
        is_past = date.fromisoformat(item["occasion"]) <= home.now().date()
        rows.lapse(home, item["id"], "occasion_passed" if is_past else "invitation_settled")


def _raise(home: Home, key: str, meeting: Meeting, mail: StoredMessage) -> bool:
    """A mail anchors one ask, so a request in the invitation's own words comes first."""
    if judged.anchored(home, mail.id, "ask") is not None:
        return False
    values = {
        "message": mail.id,
        "title": f"Answer the invitation to “{shortened(meeting.title, 80)}”",
        "quote": mail.subject,
        "day": meeting.start.date().isoformat(),
        "sender": mail.sender,
        "at": mail.at.timestamp(),
        "signals": _SIGNALS,
        "key": key,
    }
    item = home.db.execute(_RAISE, values).lastrowid
    audit.record(home, "item_raised", item=item, message=mail.id, kind="ask")
    return True
