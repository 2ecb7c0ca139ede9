"""Undo, across every area in which the owner corrects something."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass

from steward.evidence.owner import priorities
from steward.ledger import corrections
from steward.ledger.corrections import Corrected, Undone
from steward.ledger.linking import relink
from steward.ledger.preferences import job as preferences
from steward.memory import link_undo
from steward.memory import undo as memory_undo
from steward.operations.memory import correcting
from steward.store import undo_log
from steward.store.home import Home


@dataclass(frozen=True)
class _Area:
    take_back: Callable[[Home, int], Corrected | str]
    """Reverses one step. It returns the item concerned, or a sentence on how things now stand."""
    guard: Callable[[Home], AbstractContextManager[None]] = lambda _: nullcontext()
    """What is held around the transaction, such as the lock on a file."""


# Guards are entered in this order, and locks come before any transaction.
_AREAS = {
    corrections.AREA: _Area(corrections.take_back),
    priorities.AREA: _Area(priorities.take_back),
    preferences.AREA: _Area(preferences.take_back, lambda home: home.lock("preferences")),
    link_undo.AREA: _Area(link_undo.take_back, correcting),
    memory_undo.AREA: _Area(memory_undo.take_back, correcting),
}


def undo(home: Home, correction: int | None = None) -> Undone:
    """Take back one whole action: the latest, or the one that this correction is part of. A repeat changes nothing."""
    step = undo_log.find(home, correction, _AREAS)
    touched = set(undo_log.steps_with(home, step).values())
    with ExitStack() as guards:
        for guard in dict.fromkeys(area.guard for name, area in _AREAS.items() if name in touched):
            guards.enter_context(guard(home))
        results = undo_log.undo(home, step, {name: area.take_back for name, area in _AREAS.items()})
    if results and touched != {corrections.AREA}:
        relink(home)
    return corrections.finish_undo(home, step, results)
