"""What has changed since the pages were written. Triggers note it, in the transaction that changes it."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from steward.store.home import Home

Kind = Literal["party", "author", "page", "message", "sighting", "everything"]
"""party: who is known or has a page may change. author: only their page does. message: its copy, and pages that cite
it. sighting: the names in that message may now be projects."""


def read(home: Home, kind: Kind) -> dict[Any, int]:
    """Each key, with how many times it was noted."""
    return dict(home.db.execute("SELECT key, times FROM memory_changes WHERE kind = ?", (kind,)).fetchall())


def note(home: Home, kind: Kind, keys: Iterable[str | int]) -> None:
    home.db.execute(
        "INSERT INTO memory_changes (kind, key) SELECT ?, value FROM json_each(?) WHERE true "
        "ON CONFLICT DO UPDATE SET times = times + 1",
        (kind, json.dumps(list(keys))),
    )


def clear(home: Home, kind: Kind, handled: Mapping[Any, int]) -> None:
    """Given what `read` returned. A key that was noted again since then stays."""
    if handled:
        with home.transaction() as db:
            db.executemany(
                "DELETE FROM memory_changes WHERE kind = ? AND key = ? AND times = ?",
                [(kind, key, times) for key, times in handled.items()],
            )
