"""The `index` job: index what is new, then embed it, newest first. A kill loses one small batch at most."""

import math
import threading
import time
from concurrent.futures import Future, wait

from steward.base.errors import StewardError
from steward.base.meter import Meter
from steward.base.report import Report
from steward.base.text import count
from steward.recall import embedder, index, model, reader, reranker, vectors
from steward.recall.downloads import Download, NoModel
from steward.store import turns
from steward.store.home import Home

_BATCH = 64
_downloads: list[Future[list[str]]] = []
"""The one that is under way in this process, if any."""
_ANSWER_MODELS = (reranker.MODEL, reader.MODEL)


def run(home: Home, *, seconds: float = math.inf) -> Report:
    """With `seconds`, embedding stops after about that long, and the next run carries on."""
    indexed = index.catch_up(home)
    index.purge(home)
    if home.settings.embeddings == "off" or not any(vectors.counts(home)):
        return Report(counts={"indexed": indexed})
    problems = _download_meanwhile(home) if home.settings.embeddings == "auto" else []
    if problems is None:
        return Report(counts={"indexed": indexed})
    try:
        embedded, waiting = _embed(home, model.locate(home.settings), time.monotonic() + seconds)
    except NoModel as reason:
        if home.settings.embeddings != "auto":  # A failed download is told once; a wrong setting until it is mended.
            problems.append(f"Search is lexical (by words only). {reason}")
        return Report(counts={"indexed": indexed}, problems=problems)
    summary = f"Search: embedded {count(embedded, 'passage')}." if embedded else ""
    return Report(summary, {"indexed": indexed, "embedded": embedded, "waiting": waiting}, problems)


def fetch_model() -> None:
    """Download whatever is missing of the embedding model, the reranker and the reader."""
    _fetch(model.DOWNLOAD)
    for each in _ANSWER_MODELS:
        _fetch(each.download)


def _download_meanwhile(home: Home) -> list[str] | None:
    """What went wrong, or None if the job must pause first. The download then goes on, and the next turn awaits it."""
    if not _downloads:
        _downloads.append(Future())
        threading.Thread(target=_download, args=[_downloads[0]], name="download", daemon=True).start()
    while not wait(_downloads, timeout=0.1).done:
        turns.advance()
        if home.stopping.is_set() or turns.should_pause():
            return None
    return _downloads.pop().result()


def _download(outcome: Future[list[str]]) -> None:
    try:
        outcome.set_result(_fetch_what_is_due())
    except Exception as error:
        outcome.set_exception(error)


def _fetch_what_is_due() -> list[str]:
    """Returns what went wrong."""
    try:
        if model.DOWNLOAD.is_due():
            _fetch(model.DOWNLOAD)
    except StewardError as error:
        return [f"Search is lexical (by words only). {error}"]
    # Each waits for the smaller download before it, so that a machine with no network is told only once.
    may_fetch = not model.DOWNLOAD.missing_from(model.DOWNLOAD.folder)
    for each in _ANSWER_MODELS:
        if may_fetch and not each.is_assembled():
            try:
                if each.download.is_due():
                    _fetch(each.download)
            except StewardError as error:
                return [f"{each.without_it} {error}"]
            may_fetch = not each.download.missing_from(each.download.folder)
    return []


def _fetch(download: Download) -> None:
    megabytes = round(sum(file.size for file in download.files) / 1e6)
    with Meter(f"Downloading the {download.purpose} {download.name} ({megabytes} MB, once)") as meter:
        download.fetch(meter.show)


def _embed(home: Home, found: model.Model, deadline: float) -> tuple[int, int]:
    """How many passages were embedded, and how many are left."""
    if vectors.made_by(home) != found.fingerprint:
        embedder.load(found)  # A model that does not work must not cost the vectors that there are.
        vectors.adopt_model(home, found.fingerprint)
    waiting, done = vectors.lacking(home), 0
    turns.expect(len(waiting))
    while (batch := waiting[done : done + _BATCH]) and not (home.stopping.is_set() or turns.should_pause()):
        vectors.embed(home, embedder.load(found), batch)
        done += len(batch)
        turns.count_done(len(batch))
        turns.advance()
        if time.monotonic() >= deadline:
            break
    vectors.note_progress(home)
    return done, len(waiting) - done
