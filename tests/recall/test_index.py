from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from steward.evidence import intake
from steward.recall import index, job, shards
from steward.recall.words import PLAIN_MARKS, index_words
from steward.store.home import Home
from tests.recall.scenes import claim
from tests.world import store


def check_integrity(home):
    for table in shards.TABLES:
        home.db.execute(f"INSERT INTO {table} ({table}, rank) VALUES ('integrity-check', 1)")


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
    check_integrity(home)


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


def indexed_terms(home, table=shards.TABLES[0]):
    home.db.execute(f"CREATE VIRTUAL TABLE IF NOT EXISTS temp.of_{table} USING fts5vocab(main, {table}, instance)")
    return [row[0] for row in home.db.execute(f"SELECT term FROM of_{table} WHERE col = 'words' ORDER BY doc, offset")]


PIECES = st.sampled_from([*PLAIN_MARKS, *"\0\n_'-é会😀", "Don", "t", "ferries ", "B12", "long " * 170]) | st.text(
    max_size=3
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(PIECES, max_size=12).map("".join), st.sampled_from(["text = 'x'", "rest = 'x'", "subject = 'x'", None]))
def test_any_text_is_indexed_by_its_words_and_leaves_none_behind(home, text, change):
    home.db.execute("DELETE FROM messages")
    store(home, "To be replaced.")
    home.db.execute("UPDATE messages SET text = ?1, rest = ?1", (text,))
    index.catch_up(home)

    home.db.execute("CREATE VIRTUAL TABLE IF NOT EXISTS expected USING fts5(words, tokenize = 'porter ascii')")
    home.db.execute("DELETE FROM expected")
    for start, stop in home.db.execute("SELECT start, stop FROM search_passages ORDER BY id").fetchall():
        home.db.execute("INSERT INTO expected VALUES (?)", (" ".join(index_words(text[start:stop])),))
    assert indexed_terms(home) == indexed_terms(home, "expected")

    home.db.execute(f"UPDATE messages SET {change}" if change else "DELETE FROM messages")
    assert indexed_terms(home) == []


def test_the_index_keeps_no_second_copy_of_plain_text(home, find):
    message = store(home, "It’s at the Quayside — by the ferry.")
    assert find("quayside") == [message.ref]
    assert on_disk(home).lower().count(b"the quayside") == 1


def test_a_search_that_must_first_index_much_says_so(home, find, monkeypatch, capsys):
    monkeypatch.setattr(index, "_BATCH", 2)
    monkeypatch.setattr(index, "_TELL_EVERY_SECONDS", 0)
    refs = [store(home, "The ferry leaves at six.").ref for _ in range(3)]
    assert sorted(find("ferry")) == sorted(refs)
    assert "Indexing new messages for search: 2 of 3" in capsys.readouterr().err


def test_search_covers_every_shard_and_an_erasure_rewrites_only_its_own(home, find):
    stored = []
    for number in range(9):
        stored.append(store(home, f"Ferry timetable qzx{number}wombat"))
        home.db.execute("UPDATE sqlite_sequence SET seq = seq + 1023 WHERE name = 'messages'")
    assert sorted(find("ferry")) == sorted(each.ref for each in stored)
    for message in stored:
        assert home.db.execute(f"SELECT 1 FROM {shards.table_of(message.id)}(?)", (message.text,)).fetchone()

    def contents():
        return {table: [*map(tuple, home.db.execute(f"SELECT * FROM {table}_data"))] for table in shards.TABLES}

    before = contents()
    intake.erase(home, [stored[3].id, stored[7].id], "forgotten")
    index.purge(home)
    assert [table for table, rows in contents().items() if rows != before[table]] == [shards.TABLES[n] for n in (3, 7)]
    assert [b"x%dwombat" % number in on_disk(home) for number in (2, 3, 7)] == [True, False, False]
    assert len(find("ferry")) == 7
    check_integrity(home)


def test_an_old_newsletter_is_found_by_its_words_and_waits_for_no_vector(home, find):
    old, new = (store(home, "Ferry news.", bulk=True, hours_ago=24 * days) for days in (91, 89))
    assert sorted(find("ferry")) == sorted([old.ref, new.ref])
    assert [row[0] for row in home.db.execute("SELECT message FROM search_passages WHERE wants_vector")] == [new.id]
