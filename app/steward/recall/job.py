"""The `index` job: index what is new, then embed it, newest first. A kill loses one small batch at most."""

import math
import time

from steward.base.errors import StewardError
from steward.base.meter import Meter
from steward.base.report import Report
from steward.base.text import count
from steward.recall import embedder, index, model, vectors
from steward.store.home import Home

_BATCH = 64


def run(home: Home, *, seconds: float = math.inf) -> Report:
    """With `seconds`, embedding stops after about that long, and the next run carries on."""
    indexed = index.catch_up(home)
    index.purge(home)
    if home.settings.embeddings == "off" or not any(vectors.counts(home)):
        return Report(counts={"indexed": indexed})
    problems = []
    if model.download_is_due(home.settings):
        try:
            fetch_model()
        except StewardError as error:
            problems.append(f"Search is lexical (by words only). {error}")
    try:
        embedded, waiting = _embed(home, model.locate(home.settings), time.monotonic() + seconds)
    except model.NoModel as reason:
        if home.settings.embeddings != "auto":  # A failed download is told once; a wrong setting until it is mended.
            problems.append(f"Search is lexical (by words only). {reason}")
        return Report(counts={"indexed": indexed}, problems=problems)
    summary = f"Search: embedded {count(embedded, 'passage')}." if embedded else ""
    return Report(summary, {"indexed": indexed, "embedded": embedded, "waiting": waiting})


def fetch_model() -> None:
    with Meter(f"Downloading the embedding model {model.NAME} (24 MB, once)") as meter:
        model.download(meter.show)


def _embed(home: Home, found: model.Model, deadline: float) -> tuple[int, int]:
    """How many passages were embedded, and how many are left."""
    if vectors.made_by(home) != found.fingerprint:
        embedder.load(found)  # A model that does not work must not cost the vectors that there are.
        vectors.adopt_model(home, found.fingerprint)
    waiting, done = vectors.lacking(home), 0
    with Meter(f"Embedding {len(waiting):,} passages, newest first", after_seconds=5) as meter:
        while batch := waiting[done : done + _BATCH]:
            vectors.embed(home, embedder.load(found), batch)
            done += len(batch)
            meter.show(done, len(waiting))
            if time.monotonic() >= deadline:
                break
    return done, len(waiting) - done
