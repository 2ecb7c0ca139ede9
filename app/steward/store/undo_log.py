"""The undo log: which of the owner's changes were made together, and which have been taken back.

An action, such as `done 1 2 3`, is one or more steps. Each area of the store supplies the function that reverses a step
of its own. It keeps what that needs in its own table under the step's number, or here as the step's details.
"""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar

from steward.base.errors import NotFound
from steward.store.home import Home

T = TypeVar("T")

_STEPS_OF = "FROM undo_log WHERE action = (SELECT action FROM undo_log WHERE id = ?)"
_enclosing: ContextVar["Recording | None"] = ContextVar("action", default=None)


@dataclass
class Recording:
    """One action of the owner's. It enters the log with its first step, in the transaction that makes the change."""

    home: Home
    number: int | None = None

    def add_step(self, area: str, **details: object) -> int:
        """Forgetting a person erases `details` that name them. An area that stores a message's words erases them."""
        db, row = self.home.db, (area, json.dumps(details) if details else None)
        (step,) = db.execute("INSERT INTO undo_log VALUES (NULL, 0, ?, 0, ?) RETURNING id", row).fetchone()
        self.number = self.number or step
        db.execute("UPDATE undo_log SET action = ? WHERE id = ?", (self.number, step))
        return int(step)


@contextmanager
def one_action(home: Home) -> Iterator[Recording]:
    """Every change made inside is part of one action. A caller uses it to group changes, or to learn their number."""
    token = _enclosing.set(recording := _enclosing.get() or Recording(home))
    try:
        yield recording
    finally:
        _enclosing.reset(token)


def add_step(home: Home, area: str, **details: object) -> int:
    """A step of the enclosing action, or else an action by itself."""
    with one_action(home) as action:
        return action.add_step(area, **details)


def details_of(home: Home, step: int) -> Any:
    return json.loads(home.db.execute("SELECT details FROM undo_log WHERE id = ?", (step,)).fetchone()[0])


def steps_with(home: Home, step: int) -> dict[int, str]:
    """Every step of the action that this one is part of, in order, with its area."""
    return dict(home.db.execute(f"SELECT id, area {_STEPS_OF} ORDER BY id", (step,)).fetchall())


def standing(home: Home, steps: Iterable[int]) -> set[int]:
    """Those of these steps that have not been taken back."""
    query = "SELECT id FROM undo_log WHERE NOT undone AND id IN (SELECT value FROM json_each(?))"
    return {step for (step,) in home.db.execute(query, (json.dumps(list(steps)),))}


def find(home: Home, step: int | None, areas: Collection[str]) -> int:
    """The step with this number or, with none, the latest that still stands in one of these areas."""
    if step is None:
        latest = "SELECT max(id) FROM undo_log WHERE NOT undone AND area IN (SELECT value FROM json_each(?))"
        (step,) = home.db.execute(latest, (json.dumps(list(areas)),)).fetchone()
    if step is None or not (steps := steps_with(home, step)) or not set(steps.values()).issubset(areas):
        missing = "nothing" if step is None else f"no correction {step}"
        raise NotFound(
            f"There is {missing} to undo.",
            step="`steward show ID` lists an item's history.",
            web_step="An item's title opens its history.",
        )
    return step


def undo(home: Home, step: int | None, reversers: Mapping[str, Callable[[Home, int], T]]) -> list[T]:
    """Take back the whole action that a step is part of, or the latest that still stands.

    Returns what each step's reverser returned, in the order of the steps: nothing when it was already taken back.
    """
    with home.transaction() as db:
        step = find(home, step, reversers)
        steps = db.execute(f"SELECT id, area {_STEPS_OF} AND NOT undone ORDER BY id DESC", (step,)).fetchall()
        results = [reversers[area](home, each) for each, area in steps]
        db.execute(f"UPDATE undo_log SET undone = 1, details = NULL WHERE id IN (SELECT id {_STEPS_OF})", (step,))
        return results[::-1]


def remove_people(home: Home, people: Iterable[str]) -> None:
    """A step that names a forgotten person can no longer be taken back."""
    home.db.executemany(
        "UPDATE undo_log SET undone = 1, details = NULL WHERE ? IN (SELECT atom FROM json_tree(details))",
        [(each,) for each in people],
    )
