"""What a power cut, a wrong clock or a bad disk leaves, and how the next command deals with it."""

import os
import subprocess
import time
from datetime import timedelta

import pytest

from steward.jobs.sources.queue import MAX_TRIES, Queue
from steward.ledger.listing import list_items
from steward.store import database, migrations
from tests.faults.site import write_mbox
from tests.judging import raise_item
from tests.world import NOW


@pytest.fixture
def dead():
    """The id of a process that has ended."""
    with subprocess.Popen(["true"]) as process:
        return process.pid


def test_a_run_removes_half_written_files_unless_their_writer_lives(home, steward, dead):
    abandoned, in_use = (home.path / f".{pid}-a1b2.partial" for pid in (dead, os.getpid()))
    for path in (abandoned, in_use):
        path.write_text("Half a rule")
    steward("run", "retention")
    assert list(home.path.glob(".*.partial")) == [in_use]


def test_an_export_clears_away_one_that_lost_power(home, steward, tmp_path, dead):
    left = tmp_path / "out" / f".steward-export-{dead}-a1b2.partial"
    left.mkdir(parents=True)
    (left / "list.md").write_text("Half a list")
    steward("export", left.parent)
    assert not left.exists() and (left.parent / "manifest.json").exists()


def test_what_lapsed_by_a_clock_that_was_ahead_comes_back(home, steward, monkeypatch):
    raise_item(home)
    for days, status in ((400, "lapsed"), (100, "lapsed"), (1, "open")):
        monkeypatch.setenv("STEWARD_NOW", (NOW + timedelta(days=days)).isoformat())
        steward("run", "review")
        assert [item.status for item in list_items(home, everything=True)] == [status]


def test_a_read_set_aside_by_a_clock_that_was_ahead_is_tried_again(home):
    home.db.execute("INSERT INTO pins VALUES ('pin', '{}')")
    home.db.execute("INSERT INTO sources (name, pin) VALUES ('slack', 'pin')")
    queue = Queue(home, "slack")
    queue.add(key="users", stage=0, lane="users", run=1, step={}, what="the directory")
    home.db.execute("UPDATE reads SET tries = ?, tried_at = ?", (MAX_TRIES, (NOW + timedelta(days=400)).timestamp()))
    queue.begin_run()
    assert [each.key for each in queue.due([])] == ["users"]


def test_runs_share_one_reading_through_of_a_large_store_a_day(home, steward, monkeypatch):
    monkeypatch.setattr(database, "_QUICKLY_READ_BYTES", 0)
    steward("run", "review")
    damage_an_unused_table(home)
    steward("run", "review")
    os.utime(home.path / "cache/checked", (0, time.time() - 25 * 3600))
    assert "steward restore" in steward("run", "review", code=4).output


def damage_an_unused_table(home):
    (page,) = home.db.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'board_counters'").fetchone()
    home.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # A copy of the page in the log would hide the damage.
    home.close()
    with home.database.open("r+b") as file:
        file.seek((page - 1) * migrations.PAGE_BYTES)
        file.write(bytes(migrations.PAGE_BYTES))


def test_a_large_store_is_read_through_before_work_that_writes_much(home, steward, tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_QUICKLY_READ_BYTES", 0)
    damage_an_unused_table(home)
    before = home.database.read_bytes()
    steward("list")
    for command in (["run"], ["import", write_mbox(tmp_path / "one.mbox", [9])], ["export", tmp_path / "out"]):
        assert "steward restore" in steward(*command, code=4).output
    assert home.database.read_bytes() == before
