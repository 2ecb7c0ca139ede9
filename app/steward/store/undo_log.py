"""The undo log: which of the owner's changes were made together, and which have been taken back.

An action, such as `done 1 2 3`, is one or more steps. The log holds only their numbers. Each area of the store keeps
what a step changed in a table of its own, under the step's number, and supplies the function that reverses it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from steward.base.errors import NotFound
from steward.store.home import Home

T = TypeVar("T")

_STEPS_OF = "FROM undo_log WHERE action = (SELECT action FROM undo_log WHERE id = ?)"


@dataclass
class Recording:
    """One action of the owner's, within the caller's transaction. It enters the log with its first step."""

    home: Home
    number: int | None = None

    def add_step(self, area: str) -> int:
        db = self.home.db
        (step,) = db.execute("INSERT INTO undo_log (action, area) VALUES (0, ?) RETURNING id", (area,)).fetchone()
        self.number = self.number or step
        db.execute("UPDATE undo_log SET action = ? WHERE id = ?", (self.number, step))
        return int(step)


def steps_with(home: Home, step: int) -> list[int]:
    """Every step of the action that this one is part of, in order."""
    return [each for (each,) in home.db.execute(f"SELECT id {_STEPS_OF} ORDER BY id", (step,))]


def undo(home: Home, step: int | None, reversers: Mapping[str, Callable[[Home, int], T]]) -> list[T]:
    """Take back the whole action that a step is part of, or the latest that still stands.

    Returns what each step's reverser returned, in the order of the steps: nothing when it was already taken back.
    """
    with home.transaction() as db:
        if step is None:
            (step,) = db.execute("SELECT max(id) FROM undo_log WHERE NOT undone").fetchone()
        steps = db.execute(f"SELECT id, area, undone {_STEPS_OF} ORDER BY id DESC", (step,)).fetchall()
        if not steps:
            missing = "nothing" if step is None else f"no correction {step}"
            raise NotFound(
                f"There is {missing} to undo.",
                step="`steward show ID` lists an item's history.",
                web_step="An item's title opens its history.",
            )
        results = [reversers[each["area"]](home, each["id"]) for each in steps if not each["undone"]]
        db.execute(f"UPDATE undo_log SET undone = 1 WHERE id IN (SELECT id {_STEPS_OF})", (step,))
        return results[::-1]
