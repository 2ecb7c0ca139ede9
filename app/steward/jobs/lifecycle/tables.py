"""Tables as JSON: an array with one row on each line, so that any size is written and read in constant memory."""

import json
import math
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from steward.jobs.lifecycle.contents import EXPORTED_TABLES

MAX_ROW_BYTES = 16 * 2**20
_TYPES: dict[str, tuple[type, ...]] = {"INTEGER": (int,), "REAL": (int, float), "TEXT": (str,)}


def exported(db: sqlite3.Connection) -> list[str]:
    """The exported tables that this store has. An older one lacks some."""
    present = {name for (name,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")}
    return [name for name in EXPORTED_TABLES if name in present]


def count(db: sqlite3.Connection, table: str) -> int:
    return int(db.execute(f'SELECT count(*) FROM "{table}"').fetchone()[0])


def dump(db: sqlite3.Connection, table: str) -> Iterator[bytes]:
    separator = ""
    yield b"["
    for row in db.execute(f'SELECT * FROM "{table}"'):
        yield f"{separator}\n{json.dumps(dict(row), ensure_ascii=False)}".encode()
        separator = ","
    yield b"\n]\n"


def load(db: sqlite3.Connection, table: str, path: Path) -> None:
    """Fill a table from an untrusted file. Names in the SQL come from the schema alone. Raises ValueError."""
    columns = {
        name: _TYPES.get(declared, (int, float, str))
        for name, declared in db.execute("SELECT name, upper(type) FROM pragma_table_info(?)", (table,))
    }
    db.execute(f'DELETE FROM "{table}"')
    db.executemany(
        f'INSERT INTO "{table}" VALUES ({", ".join("?" * len(columns))})',
        (_values(line, columns) for line in _lines(path)),
    )


def counters(db: sqlite3.Connection) -> dict[str, int]:
    """The AUTOINCREMENT counters. That of `keys` is included, because the audit trail refers to key ids."""
    rows = db.execute("SELECT name, seq FROM sqlite_sequence")
    return {name: last for name, last in rows if name in (*EXPORTED_TABLES, "keys")}


def advance_counters(db: sqlite3.Connection, wanted: dict[str, int]) -> None:
    reached = counters(db)
    for table in wanted.keys() & {*exported(db), "keys"}:
        db.execute("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
        db.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, max(wanted[table], reached.get(table, 0))))


@contextmanager
def triggers_lifted(db: sqlite3.Connection) -> Iterator[None]:
    """Drop the triggers while loading, because the rows already include their effects."""
    triggers = db.execute("SELECT name, sql FROM sqlite_schema WHERE type = 'trigger' ORDER BY rowid").fetchall()
    for name, _ in triggers:
        db.execute(f'DROP TRIGGER "{name}"')
    yield
    for _, sql in triggers:
        db.execute(sql)


def _lines(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while line := file.readline(MAX_ROW_BYTES + 1):
            if len(line) > MAX_ROW_BYTES:
                raise ValueError(f"a row is over the limit of {MAX_ROW_BYTES // 2**20} MiB")
            if (line := line.strip().removesuffix(b",")) not in (b"[", b"]", b""):
                yield line


def _values(line: bytes, columns: dict[str, tuple[type, ...]]) -> list[object]:
    row = json.loads(line)
    if not isinstance(row, dict) or row.keys() != columns.keys():
        raise ValueError("a row does not have its table's columns")
    for name, value in row.items():
        is_finite = not isinstance(value, float) or math.isfinite(value)
        if value is not None and not (type(value) in columns[name] and is_finite):
            raise ValueError(f"the column {name} holds the wrong kind of value")
    return [row[name] for name in columns]
