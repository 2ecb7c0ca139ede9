import json
import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from steward.recall import model, reader, reranker
from tests.world import store


@pytest.fixture
def hub(tmp_path, monkeypatch, home):
    """An empty cache, and a stand-in for the model hub that serves whatever is put in `files`."""
    files = tmp_path / "hub" / model.NAME / "resolve/main"
    (files / "onnx").mkdir(parents=True)
    requests = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            requests.append(self.path)

        def log_error(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "hub"))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("STEWARD_EMBEDDINGS", "auto")
    store(home, "My car broke down on the motorway.")
    yield SimpleNamespace(files=files, requests=requests)
    server.shutdown()
    server.server_close()


@pytest.fixture
def stocked(real_model, real_reranker, real_reader, hub, tmp_path):
    """The hub serves every model. Returns the links that stand for the reranker's and the reader's files there."""
    (hub.files / model.WEIGHTS.path).symlink_to(real_model.weights)
    (hub.files / model.VOCABULARY.path).symlink_to(real_model.vocabulary)
    links = {}
    for download, folder in ((reranker.MODEL.download, real_reranker), (reader.MODEL.download, real_reader)):
        link = links[download.purpose] = tmp_path / "hub" / download.name / "resolve/main"
        link.parent.mkdir(parents=True)
        link.symlink_to(folder)
    return links


@pytest.mark.embeddings
@pytest.mark.parametrize("missing", ["reranker", "reader"])
def test_without_a_model_for_answers_search_goes_by_meaning_and_ask_says_so(stocked, hub, steward, missing):
    stocked[missing].unlink()
    assert f"The {missing} could not be downloaded" in steward("run", "index").stderr
    assert steward("run", "index").stderr == ""
    asked = json.loads(steward("ask", "Where did my car break down?", "--json").stdout)
    assert "motorway" in asked["answer"]
    assert f"The {missing} could not be downloaded" in asked["notices"][0]
    assert json.loads(steward("embeddings", "--json").stdout)["mode"] == "hybrid"


@pytest.mark.embeddings
def test_run_downloads_once_with_progress_and_mends_a_damaged_cache(stocked, hub, steward):
    assert "100%" in steward("run", "index").stderr
    found = steward("search", "vehicle trouble", "--json")
    assert (len(json.loads(found.stdout)), found.stderr) == (1, "")
    steward("run", "index")
    assert len(hub.requests) == 6
    (model.DOWNLOAD.folder / model.VOCABULARY.path).write_text("{")
    steward("run", "index")
    assert len(hub.requests) == 7
    assert json.loads(steward("embeddings", "--json").stdout)["mode"] == "hybrid"


@pytest.mark.embeddings
def test_the_model_can_be_fetched_before_there_is_a_home(stocked, hub, steward, monkeypatch, tmp_path):
    monkeypatch.setenv("STEWARD_HOME", str(tmp_path / "absent"))
    assert str(tmp_path / "cache") in steward("embeddings", "fetch").stdout
    assert not (tmp_path / "absent").exists()


def test_a_failed_download_leaves_search_lexical_and_is_not_tried_again_that_day(hub, steward):
    assert "answered 404" in steward("run", "index").stderr
    assert steward("run", "index").stderr == ""
    found = steward("search", "car")
    assert "lexical" in found.stderr
    assert "steward embeddings fetch" in found.stderr
    assert "motorway" in found.stdout
    assert len(hub.requests) == 1
    steward("embeddings", "fetch", code=1)
    os.utime(model.DOWNLOAD.folder / "failed.txt", (0, 0))
    steward("run", "index")
    assert len(hub.requests) == 3


def test_a_file_that_is_not_the_pinned_one_is_discarded(hub, steward):
    (hub.files / model.VOCABULARY.path).write_bytes(b"x" * model.VOCABULARY.size)
    assert "not the pinned file" in steward("embeddings", "fetch", code=4).stderr
    assert not (model.DOWNLOAD.folder / model.VOCABULARY.path).exists()


def test_nothing_is_downloaded_by_a_search_or_under_another_setting(hub, steward, monkeypatch, tmp_path):
    assert "`steward run` downloads it" in steward("search", "car").stderr
    monkeypatch.setenv("STEWARD_EMBEDDINGS", "off")
    assert steward("run", "index").stderr == ""
    steward("embeddings", "fetch", code=3)
    monkeypatch.setenv("STEWARD_EMBEDDINGS", str(tmp_path))
    assert "does not hold tokenizer.json" in steward("run", "index").stderr
    assert hub.requests == []
