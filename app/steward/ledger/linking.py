"""Linking obligations to priorities. A judge may name one; only this code can corroborate it."""

import sqlite3
from collections.abc import Iterable

from steward.evidence import messages
from steward.evidence.message import StoredMessage
from steward.evidence.owner import priorities
from steward.evidence.owner.known import known_parties
from steward.evidence.owner.priorities import Priority
from steward.ledger import rows
from steward.ledger.corroboration import support
from steward.store.home import Home

_ITEM = f"SELECT *, {rows.PERSON} AS person FROM obligations WHERE id = ?"
_READ_PER_MESSAGE = 4000
_OPENING = 400
_CHAT_MEMORY_SECONDS = 15 * 60


def add_priority(home: Home, text: str, people: Iterable[str] = ()) -> Priority:
    """State a priority, and link what is already on the list."""
    priority = priorities.state(home, text, people)
    relink(home)
    return priority


def drop_priority(home: Home, text_or_id: str) -> Priority:
    priority = priorities.find(home, text_or_id)
    priorities.withdraw(home, priority)
    relink(home)
    return priority


def relink(home: Home) -> int:
    """Look again at every unfinished item, as priorities, people and conversations change. Returns how many moved."""
    unfinished = home.db.execute("SELECT id FROM obligations WHERE status = 'open'").fetchall()
    return link(home, [row["id"] for row in unfinished])


def link(home: Home, item_ids: Iterable[int]) -> int:
    stated = priorities.active(home)
    known = known_parties(home) if stated else frozenset()
    changes = []
    for item_id in item_ids:
        for row in home.db.execute(_ITEM, (item_id,)).fetchall():
            found = _best_link(row, stated, *_trusted_words(home, row, known)) if stated else (None, False)
            if found != (row["priority"], row["corroborated"]):
                changes.append((*found, item_id))
    if changes:
        with home.transaction() as db:
            db.executemany("UPDATE obligations SET priority = ?, corroborated = ? WHERE id = ?", changes)
    return len(changes)


def _best_link(row: sqlite3.Row, stated: list[Priority], words: str, foreground: str) -> tuple[int | None, bool]:
    """Of the priorities that are borne out: one in the item's own quote, else the one named so far, else the best.

    With none borne out, the one named, uncorroborated.
    """
    scores = {
        each.id: support(each.text, words, foreground=foreground, from_named_person=row["person"] in each.people)
        for each in stated
    }
    named = row["priority"] if row["priority"] in scores else None
    borne_out = [each for each in stated if scores[each.id]]
    if not borne_out:
        return named, False
    best = max(borne_out, key=lambda each: (support(each.text, row["quote"]) > 0, each.id == named, scores[each.id]))
    return best.id, True


def _trusted_words(home: Home, row: sqlite3.Row, known: frozenset[str]) -> tuple[str, str]:
    """What the owner and known people wrote around an item, and its foreground: subjects, openings and the quote.

    Never a title that a judge wrote, which is its own output.
    """
    own_title = row["edited_title"] or (row["title"] if row["message"] is None else "")
    if row["message"] is None:
        return own_title, own_title
    (raiser,) = messages.by_id(home, [row["message"]])
    if raiser.venue == "mail":
        near = messages.around(home, raiser, before=8, after=8)
    else:
        near = [each for each in messages.around(home, raiser, before=3, after=0) if _same_exchange(each, raiser)]
        if raiser.parent and (root := messages.find(home, raiser.parent)):
            near.append(root)
    trusted = [each for each in near if each.own or (each.sender in known and not each.dmarc_failed)]
    words, openings = (
        "\n".join(f"{_heading(each)}\n{each.text[:limit]}" for each in trusted)
        for limit in (_READ_PER_MESSAGE, _OPENING)
    )
    return f"{own_title}\n{words}", f"{own_title}\n{openings}\n{row['quote']}"


def _same_exchange(earlier: StoredMessage, raiser: StoredMessage) -> bool:
    return earlier.parent == raiser.parent and (raiser.at - earlier.at).total_seconds() <= _CHAT_MEMORY_SECONDS


def _heading(message: StoredMessage) -> str:
    return {"mail": message.subject, "channel": f"#{message.subject}"}.get(message.venue, "")
