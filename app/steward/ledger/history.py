"""Everything that has happened to one obligation."""

from dataclasses import dataclass
from datetime import datetime

from steward.base.clock import instant
from steward.store.home import Home

_GROUP = """
    WITH RECURSIVE member (id) AS (SELECT ? UNION SELECT o.id FROM obligations o JOIN member ON merged_into = member.id)
"""
_CORRECTED = {
    "done": "You marked it done",
    "ignore": "You ignored it",
    "snooze": "You snoozed it",
    "pin": "You pinned it {value}",
    "unpin": "You unpinned it",
    "reopen": "You reopened it",
    "merge": "You merged item {obligation} into {value}",
    "unmerge": "You parted item {obligation} from its merge",
    "keep": "You kept it",
    "dismiss": "You dismissed it",
    "edit": "You edited its {value}",
}
_SAID = {
    "ask": "{} asked",
    "promise": "{} promised",
    "waiting": "{} asked",
    "chase": "{} chased it",
    "accept": "{} took it on",
    "close": "{} answered or delivered",
}


@dataclass(frozen=True)
class Happening:
    at: datetime
    what: str
    quote: str = ""
    ref: str | None = None
    correction: int | None = None
    """Of a correction, the number that `undo` takes."""


def history_of(home: Home, item_id: int) -> list[Happening]:
    """Oldest first, those of merged items included."""
    said = home.db.execute(
        f"""{_GROUP}
        SELECT coalesce(at, raised_at) AS at, action, quote, ref, own, sender, sender_name FROM (
            SELECT message, kind AS action, quote, raised_at FROM obligations WHERE id IN member
            UNION ALL SELECT message, action, quote, NULL FROM follow_ups WHERE obligation IN member
        ) LEFT JOIN messages ON id = message""",
        (item_id,),
    )
    happenings = []
    for row in said:
        who = "You" if row["own"] else row["sender_name"] or row["sender"] or "Someone"
        what = _SAID[row["action"]].format(who) if row["ref"] else "You added it"
        happenings.append(Happening(instant(row["at"]), what, row["quote"], row["ref"]))
    for row in home.db.execute(
        f"{_GROUP} SELECT * FROM corrections WHERE obligation IN member AND action != 'add' ORDER BY id", (item_id,)
    ):
        what = _CORRECTED[row["action"]].format(**row) + (", then undid that" if row["undone"] else "")
        happenings.append(Happening(instant(row["at"]), what, correction=row["id"]))
    return sorted(happenings, key=lambda each: each.at)
