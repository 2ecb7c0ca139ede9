"""How far a source has been read, and what was learnt on the way. Only a signed page moves these."""

import json
from typing import Any

from steward.store.home import Home


class Cursors:
    def __init__(self, home: Home, source: str) -> None:
        self._home, self._source = home, source

    def get(self, kind: str, name: str) -> dict[str, Any]:
        """Empty when there is none."""
        row = self._home.db.execute(
            "SELECT value FROM cursors WHERE source = ? AND kind = ? AND id = ?", (self._source, kind, name)
        ).fetchone()
        return json.loads(row[0]) if row else {}

    def all(self, kind: str) -> dict[str, dict[str, Any]]:
        rows = self._home.db.execute(
            "SELECT id, value FROM cursors WHERE source = ? AND kind = ?", (self._source, kind)
        )
        return {name: json.loads(value) for name, value in rows}

    def update(self, kind: str, name: str, /, **values: Any) -> None:
        value = json.dumps(self.get(kind, name) | values)
        self._home.db.execute("INSERT OR REPLACE INTO cursors VALUES (?, ?, ?, ?)", (self._source, kind, name, value))

    def drop(self, kind: str, name: str) -> None:
        self._home.db.execute(
            "DELETE FROM cursors WHERE source = ? AND kind = ? AND id = ?", (self._source, kind, name)
        )
