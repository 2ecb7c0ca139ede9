import shutil
from dataclasses import replace

import pytest

from steward.evidence import intake
from steward.memory.notes.saving import remember
from steward.recall import job, vectors
from steward.recall.status import status
from steward.store import instance
from steward.store.caller import OWNER
from tests.world import store

pytestmark = [pytest.mark.embeddings, pytest.mark.usefixtures("real_model")]


def test_a_warm_searcher_finds_by_meaning_once_the_job_has_run(home, find):
    wanted = store(home, "My car broke down on the motorway.")
    store(home, "The quarterly accounts are attached.")
    assert find("vehicle trouble") == []
    assert "2 of 2 passages" in status(home).notice
    assert job.run(home).counts["embedded"] == 2
    assert find("vehicle trouble") == [wanted.ref]
    assert (status(home).notice, job.run(home).summary) == ("", "")


def test_a_message_that_waits_for_its_vector_is_not_held_back(home, find):
    store(home, "The bill for the repairs is attached.")
    job.run(home)
    fresh = store(home, "Repair invoice attached.")
    assert find("repair invoice")[0] == fresh.ref


def test_gibberish_and_unknown_scripts_match_only_by_their_words(home, find):
    for text in ("xkcd qwzx", "明天开会", "ประชุม", "Привет всем"):
        store(home, text)
    job.run(home)
    assert [find(query) for query in ("zqxjkv", "预算问题", "ขอ", "договор")] == [[]] * 4


@pytest.mark.parametrize("stopped_by", ["a waiting job", "its time limit"])
def test_embedding_goes_newest_first_and_carries_on_where_it_stopped(home, monkeypatch, stopped_by):
    for hours in range(1, 71):
        store(home, f"Note {hours}", hours_ago=hours * 37 % 71)
    with monkeypatch.context() as patched:
        if stopped_by == "a waiting job":
            patched.setattr("steward.store.turns.should_pause", lambda: vectors.counts(home)[0] >= 64)
        limit = {"seconds": 0} if stopped_by == "its time limit" else {}
        assert job.run(home, **limit).counts == {"indexed": 70, "embedded": 64, "waiting": 6}
    oldest = [row[0] for row in home.db.execute("SELECT id FROM search_passages ORDER BY at LIMIT 6")]
    assert vectors.lacking(home) == oldest[::-1]
    assert job.run(home).counts == {"indexed": 0, "embedded": 6, "waiting": 0}


def test_forgetting_removes_the_vector_from_the_file_and_from_a_warm_searcher(home, find):
    message = store(home, "My car broke down on the motorway.")
    job.run(home)
    assert find("vehicle trouble") == [message.ref]
    (vector,) = home.db.execute("SELECT vector FROM search_vectors").fetchone()
    intake.erase(home, [message.id], "forgotten")
    home.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    assert find("vehicle trouble") == []
    assert vector not in home.database.read_bytes()


def test_vectors_of_another_model_are_ignored_and_then_replaced(home, find):
    message = store(home, "My car broke down on the motorway.")
    job.run(home)
    home.db.execute("UPDATE search_state SET model = 'another'")
    assert (find("vehicle trouble"), status(home).waiting) == ([], 1)
    job.run(home)
    assert find("vehicle trouble") == [message.ref]


def test_a_broken_model_in_a_folder_is_reported_and_costs_no_vectors(home, find, real_model, tmp_path):
    message = store(home, "The ferry leaves at six.")
    job.run(home)
    shutil.copy(real_model.vocabulary, tmp_path)
    (tmp_path / "model.onnx").write_text("not a model")
    home.settings = replace(home.settings, embeddings=str(tmp_path))
    assert "cannot be used" in job.run(home).problems[0]
    assert (vectors.counts(home), find("ferry")) == ((1, 0), [message.ref])


def test_a_note_is_found_by_meaning_without_waiting_for_the_job(home, find):
    assert find("vehicle trouble") == []
    saved = remember(home, OWNER, text="My car broke down on the motorway.")
    assert find("vehicle trouble") == [saved.note.ref]


def test_a_long_mail_is_found_by_meaning_with_few_vectors(home, find):
    filler = "We went over the quarterly accounts again, and there is little to add to what was said. " * 12
    wanted = store(home, f"{filler}\n\nMy car broke down on the motorway, and the garage has towed it away.")
    store(home, filler)
    assert job.run(home).counts["embedded"] == 2
    assert find("vehicle breakdown")[0] == wanted.ref


def test_under_the_service_nobody_is_told_to_start_a_run(home, find):
    store(home, "My car has broken down.")
    assert status(home).notice.endswith("until `steward run`.")
    with instance.only_instance(home):
        instance.announce(home, 8737)
        assert "until the service has embedded them" in status(home).notice
