"""Corrections as the raw material of preferences."""

from collections.abc import Collection, Iterable, Mapping

from steward.ledger import rows
from steward.ledger.preferences.learning import Vote
from steward.store.home import Home

# One voice for each item: its latest correction that says anything about how much it matters.
_VOTES = f"""
    SELECT c.id, c.action, c.value, c.spent, c.at, c.seen_through, o.raised_at, {rows.PERSON} AS person,
        iif(m.venue = 'channel', m.subject, NULL) AS channel,
        c.id IN (
            SELECT max(id) FROM corrections WHERE NOT undone AND action IN ('ignore', 'pin', 'unpin', 'reopen')
            GROUP BY obligation) AS stands
    FROM corrections c JOIN obligations o ON o.id = c.obligation LEFT JOIN messages m ON m.id = o.message
    WHERE c.action IN ('ignore', 'pin') ORDER BY c.id"""
_WRITTEN_SINCE = """
    SELECT json_extract(value, '$[0]'), messages.id, at FROM messages, json_each(addressees)
    WHERE at > ? AND own AND NOT bulk"""


def load_votes(home: Home, links: Mapping[str, Collection[str]]) -> list[Vote]:
    """Every vote, oldest first. `links` gives each linked identity all of that person's identities."""
    cast = home.db.execute(_VOTES).fetchall()
    written: dict[str, list[tuple[int, float]]] = {}
    if cast:
        for party, message, at in home.db.execute(_WRITTEN_SINCE, (min(row["raised_at"] for row in cast),)):
            written.setdefault(party, []).append((message, at))
    votes = []
    for row in cast:
        identities = frozenset(links.get(row["person"], [row["person"]]) if row["person"] else ())
        # A reply may be written before the vote and reach Steward only after it.
        answered = any(
            at > row["at"] or (at > row["raised_at"] and message > (row["seen_through"] or message))
            for party in identities
            for message, at in written.get(party, ())
        )
        votes.append(
            Vote(
                correction=row["id"],
                direction="lower" if row["action"] == "ignore" or row["value"] == "low" else "raise",
                counterparty=row["person"],
                identities=identities,
                channel=row["channel"],
                stands=bool(row["stands"]),
                spent=bool(row["spent"]),
                answered=answered,
            )
        )
    return votes


def set_spent(home: Home, corrections: Iterable[int], *, spent: bool) -> None:
    """A spent vote has taught a rule. If the owner deletes that, it cannot teach it again."""
    home.db.executemany("UPDATE corrections SET spent = ? WHERE id = ?", [(spent, each) for each in corrections])
