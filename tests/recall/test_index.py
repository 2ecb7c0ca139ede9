from concurrent.futures import ThreadPoolExecutor

import pytest

from steward.evidence import intake
from steward.recall import index, job
from steward.store.home import Home
from tests.recall.scenes import claim
from tests.world import store


def on_disk(home):
    home.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return home.database.read_bytes()


def test_a_warm_searcher_follows_an_edit_made_by_another_connection(home, find):
    message = store(home, "Meet at the quay.")
    assert find("quay") == [message.ref]
    other = Home(home.path)
    other.db.execute("UPDATE messages SET text = 'Meet at the depot.'")
    other.close()
    assert (find("quay"), find("depot")) == ([], [message.ref])


@pytest.mark.parametrize("state", ["cleared", "deleted", "forgotten"])
def test_erasing_leaves_no_hit_and_no_word_in_the_file(home, find, state):
    kept, erased = store(home, "An ordinary note."), store(home, "The note says qzxvkwombat.")
    assert find("qzxvkwombat") == [erased.ref]
    intake.erase(home, [erased.id], state)
    assert find("qzxvkwombat note") == [kept.ref]
    assert b"zxvkwombat" in on_disk(home)
    job.run(home)
    assert b"zxvkwombat" not in on_disk(home)


def test_a_cited_quote_outlives_retention_but_not_forgetting(home, searcher):
    message = store(home, "Private aside. The fee is 900.")
    claim(home, "The fee is 900.", message)
    intake.erase(home, [message.id], "cleared")
    assert [(hit.ref, hit.snippet) for hit in searcher.search("private fee")] == [(message.ref, "The fee is 900.")]
    intake.erase(home, [message.id], "forgotten")
    assert searcher.search("private fee") == []


def test_a_retracted_claim_is_no_longer_found(home, find):
    message = store(home, "It moves to the 3rd.")
    claim(home, message.text, message, topic="survey")
    assert find("survey") == [message.ref]
    home.db.execute("UPDATE claims SET state = 'retracted'")
    assert find("survey") == []


def test_a_rebuilt_index_gives_the_same_hits(home, searcher):
    claim(home, "Ferry tickets are in the safe.")
    store(home, "The ferry leaves at six.")
    before = searcher.search("ferry")
    index.rebuild(home)
    assert len(before) == 2
    assert searcher.search("ferry") == before
    home.db.execute("INSERT INTO search_passages_fts (search_passages_fts, rank) VALUES ('integrity-check', 1)")


def test_threads_share_a_searcher_while_messages_come_and_go(home, find):
    def store_find_and_erase(number):
        message = store(home, f"Parcel x{number}x")
        found = find(f"x{number}x")
        intake.erase(home, [message.id], "forgotten")
        gone = find(f"x{number}x")
        home.close()
        return found == [message.ref] and gone == []

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(store_find_and_erase, range(24)))
