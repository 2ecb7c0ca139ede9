"""What forgetting a message or a person does to obligations. Each function runs in its caller's transaction."""

import json
from collections.abc import Sequence

from steward.store.home import Home

_PEOPLE = "(SELECT value FROM json_each(:people))"
# What the owner added by hand has no message, and stays.
_THEIR_ITEMS = (
    "FROM obligations WHERE message IN (SELECT value FROM json_each(:messages)) "
    f"OR (message IS NOT NULL AND counterparty IN {_PEOPLE})"
)


def count_items(home: Home, messages: Sequence[int], people: Sequence[str]) -> int:
    """How many items `remove_items` would remove."""
    return int(home.db.execute(f"SELECT count(*) {_THEIR_ITEMS}", _values(messages, people)).fetchone()[0])


def remove_items(home: Home, messages: Sequence[int], people: Sequence[str]) -> None:
    """Remove what these messages raised or these people are party to, and take the people off the items that stay."""
    values = _values(messages, people)
    home.db.execute(f"DELETE {_THEIR_ITEMS}", values)
    home.db.execute(f"UPDATE obligations SET counterparty = NULL WHERE counterparty IN {_PEOPLE}", values)
    home.db.execute(f"UPDATE obligations SET edited_person = '' WHERE edited_person IN {_PEOPLE}", values)
    # An undo must not bring them back.
    home.db.execute(
        "UPDATE corrections SET before = json_set(before, '$.edits.person', '') "
        f"WHERE json_extract(before, '$.edits.person') IN {_PEOPLE}",
        values,
    )


def replace_text(home: Home, item_id: int, title: str, quote: str) -> None:
    """Overwrite a title or quote that held words of an erased message."""
    home.db.execute("UPDATE obligations SET title = ?, quote = ? WHERE id = ?", (title, quote, item_id))


def _values(messages: Sequence[int], people: Sequence[str]) -> dict[str, str]:
    return {"messages": json.dumps(messages), "people": json.dumps(people)}
