"""Corrections as the raw material of preferences."""

from collections.abc import Iterable

from steward.ledger.preferences.learning import Stance
from steward.store.home import Home

# One voice for each item: its latest correction that says anything about how much it matters.
_LAST_WORDS = """
    SELECT c.id, c.action, c.value, o.counterparty, iif(m.venue = 'channel', m.subject, NULL) AS channel
    FROM corrections c JOIN obligations o ON o.id = c.obligation LEFT JOIN messages m ON m.id = o.message
    WHERE NOT c.spent AND c.action IN ('ignore', 'pin') AND c.id IN (
        SELECT max(id) FROM corrections WHERE NOT undone AND action IN ('ignore', 'pin', 'unpin', 'reopen')
        GROUP BY obligation)
    ORDER BY c.id"""


def unspent_stances(home: Home) -> list[Stance]:
    return [
        Stance(correction, "lower" if action == "ignore" or tier == "low" else "raise", counterparty, channel)
        for correction, action, tier, counterparty, channel in home.db.execute(_LAST_WORDS)
    ]


def spend(home: Home, corrections: Iterable[int]) -> None:
    """These corrections have taught a rule. If the owner deletes it, they cannot teach it again."""
    home.db.executemany("UPDATE corrections SET spent = 1 WHERE id = ?", [(each,) for each in corrections])
