from dataclasses import replace

import pytest

from steward.recall import reranker
from steward.recall.downloads import NoModel

pytestmark = pytest.mark.embeddings

QUESTION = "When is the roof survey?"
# From the published weights, run by transformers and PyTorch.
REFERENCE = {
    "The roof survey has moved to 25 March.": 8.22,
    "The survey found two cracked tiles on the roof.": -0.89,
    "Lunch is in the canteen.": -11.38,
}


@pytest.fixture
def in_a_folder(home, real_reranker, tmp_path, monkeypatch):
    """Settings that name a folder with the reranker in it, beside an empty cache."""
    (tmp_path / "reranker").symlink_to(real_reranker)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return replace(home.settings, embeddings=str(tmp_path))


def test_the_assembled_graph_scores_as_the_published_model_does(in_a_folder):
    model = reranker.load(in_a_folder)
    assert {text: model.score(QUESTION, text) for text in REFERENCE} == pytest.approx(REFERENCE, abs=0.5)
    assert model.score("\ud800 why " * 3000, "会議 " * 9000) < 0


def test_a_damaged_graph_is_assembled_again(in_a_folder):
    before = reranker.load(in_a_folder).score(QUESTION, "It is on Friday.")
    (graph,) = reranker.MODEL.download.folder.glob("*.onnx")
    graph.write_bytes(b"damaged")
    reranker._load.cache_clear()
    assert reranker.load(in_a_folder).score(QUESTION, "It is on Friday.") == before
    assert graph.stat().st_size > 1000


def test_a_folder_without_the_reranker_says_what_to_copy(in_a_folder, tmp_path):
    (tmp_path / "reranker").unlink()
    with pytest.raises(NoModel, match=r"Copy model\.safetensors"):
        reranker.load(in_a_folder)
