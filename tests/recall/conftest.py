from dataclasses import replace

import pytest

from steward.base.settings import Settings
from steward.recall import model, reader, reranker
from steward.recall.downloads import NoModel
from steward.recall.filters import Filters
from steward.recall.searcher import Searcher
from tests.world import need


@pytest.fixture
def searcher(home):
    return Searcher(home)


@pytest.fixture
def find(searcher):
    """The refs that one long-lived searcher finds."""
    return lambda text, limit=10, **filters: [h.ref for h in searcher.search(text, Filters(**filters), limit=limit)]


@pytest.fixture
def real_model(home, monkeypatch):
    """Turns embeddings on, with the model in this user's cache. Never downloads."""
    try:
        found = model.locate(Settings())
    except NoModel:
        found = None
    need(found, "the embedding model is missing: run `steward embeddings fetch`")
    home.settings = replace(home.settings, embeddings=str(found.folder))
    monkeypatch.setenv("STEWARD_EMBEDDINGS", str(found.folder))
    return found


@pytest.fixture
def real_reranker(real_model):
    """The folder of the reranker in this user's cache, which `real_model` has turned on."""
    return _cached(reranker.MODEL.download)


@pytest.fixture
def real_reader(real_reranker):
    return _cached(reader.MODEL.download)


def _cached(download):
    need(
        not download.missing_from(download.folder), f"the {download.purpose} is missing: run `steward embeddings fetch`"
    )
    return download.folder
