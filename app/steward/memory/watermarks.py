"""How far upkeep has got. The wake gates compare these; losing one only costs a repeat of some work."""

from steward.store.home import Home


def read(home: Home, name: str) -> str:
    row = home.db.execute("SELECT value FROM memory_marks WHERE name = ?", (name,)).fetchone()
    return str(row[0]) if row else ""


def write(home: Home, name: str, value: str) -> None:
    if read(home, name) != value:
        home.db.execute("INSERT OR REPLACE INTO memory_marks VALUES (?, ?)", (name, value))
