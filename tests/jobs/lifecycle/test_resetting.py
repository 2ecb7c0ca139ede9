import json
import sqlite3
from contextlib import closing

import pytest

from steward.store import instance
from tests.evidence.files import write
from tests.jobs.lifecycle.disk import files_in, killed_at

MACHINES = {"config.toml", "egress.toml", "image.json"}
OWNERS = {"memory/mine.md", "memory/.obsidian/sync.json"}
STRANGERS = {"taxes.pdf", "broker/quotes.json", "cache/x", "locks/door.txt", "memory/sources/book.md", "web/a/b.html"}


def test_only_what_steward_made_is_removed_and_the_owner_learns_how_to_revoke(full_home, steward, lived_in):
    write(full_home.path, dict.fromkeys(STRANGERS, b"mine") | {"broker/vault/slack": b"sealed"})
    write(full_home.path, {"memory/notes/own.md": b"---\ntype: note\n---\nMine.\n"})
    told = steward("reset", stdin="y\n").output
    assert set(files_in(full_home.path)) == MACHINES | OWNERS | STRANGERS | {"memory/notes/own.md"}
    assert ("Revoke Tokens" in told, "Entra" in told) == (True, False)
    steward("list", code=3)


def test_a_reset_home_takes_its_export_back(full_home, steward, lived_in):
    steward("reset", "--yes")
    steward("restore", lived_in / "export")
    assert len(json.loads(steward("list", "--json").stdout)) == 2
    assert (full_home.memory / ".obsidian/sync.json").exists()
    assert "hunter2" in (full_home.path / "config.toml").read_text()


@pytest.mark.parametrize(("arguments", "stdin", "code"), [(["--dry-run", "--yes"], "", 0), ([], "n\n", 3), ([], "", 3)])
def test_nothing_goes_without_a_clear_yes(full_home, steward, arguments, stdin, code):
    before = files_in(full_home.path)
    assert "ledger.db" in steward("reset", *arguments, stdin=stdin, code=code).output
    assert files_in(full_home.path) == before


def test_it_refuses_while_the_service_runs(home, steward):
    with instance.only_instance(home):
        instance.announce(home, 1)
        assert "Stop it" in steward("reset", "--yes", code=3).output
    assert home.database.exists()


@pytest.mark.parametrize("has_a_ledger", [True, False])
def test_a_folder_that_is_not_a_home_is_left_alone(steward, tmp_path, has_a_ledger):
    folder = write(tmp_path / "home", {"preferences.md": b"mine", "memory/index.md": b"mine"})
    if has_a_ledger:
        with closing(sqlite3.connect(folder / "ledger.db")) as db:
            db.execute("CREATE TABLE accounts (name)")
    before = files_in(folder)
    assert "no Steward home" in steward("reset", "--yes", code=3).output
    assert files_in(folder) == before


def test_a_damaged_store_can_be_reset(full_home, steward):
    full_home.database.write_bytes(b"rubbish" * 1000)
    steward("reset", "--yes")
    assert set(files_in(full_home.path)) == MACHINES | OWNERS


def test_a_reset_that_was_killed_can_be_finished(full_home, steward):
    killed_at("os", "unlink", "reset", "--yes", call=12)
    steward("reset", "--yes")
    assert set(files_in(full_home.path)) == MACHINES | OWNERS
