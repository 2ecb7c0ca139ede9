"""Whether search goes by meaning as well as by words, and how far embedding has got."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from steward.recall import embedder, index, model, vectors
from steward.recall.downloads import NoModel
from steward.store import instance, turns
from steward.store.home import Home


@dataclass(frozen=True)
class Status:
    mode: Literal["hybrid", "lexical"]
    folder: Path | None
    embedded: int
    waiting: int
    notice: str
    """What to tell someone who searches now. Empty when nothing is missing."""


def status(home: Home) -> Status:
    """Works before `steward init` too."""
    embedded = waiting = 0
    if home.database.exists():
        index.catch_up_before_searching(home)
        embedded, waiting = vectors.counts(home)
    try:
        found = model.locate(home.settings)
        embedder.load(found)
    except NoModel as reason:
        return Status("lexical", None, embedded, waiting, f"Search is lexical (by words only). {reason}")
    if embedded and vectors.made_by(home) != found.fingerprint:
        embedded, waiting = 0, embedded + waiting
    until = _until(home)
    notice = f"Search is lexical (by words only) for {waiting:,} of {embedded + waiting:,} passages until {until}."
    return Status("hybrid", found.folder, embedded, waiting, notice if waiting else "")


def _until(home: Home) -> str:
    if turns.is_running(home, "index"):
        return "Steward has embedded them, which it is doing now"
    return "the service has embedded them, which it does last" if instance.running(home) else "`steward run`"
