import sqlite3
import stat

import pytest

from steward.store import migrations
from steward.store.home import Home
from steward.store.migrations import m003_ledger


def test_commands_ask_for_init_first_and_init_asks_for_what_is_missing(steward):
    assert "steward init" in steward("today", code=3).output
    steward("init", stdin="", code=2)
    assert "Copy member ID" in steward("init", "--name", "Ada", "--me", "ada", code=2).output
    assert "(U0ADA, ada@firm.example)" in steward("init", stdin="Ada Byrne\nAda@Firm.example, u0ada\n").output
    assert stat.S_IMODE(Home.open().path.stat().st_mode) == 0o700


def test_a_newer_store_is_refused_untouched(home, steward):
    home.db.execute(f"PRAGMA user_version = {migrations.latest() + 1}")
    home.close()
    before = home.database.read_bytes()
    assert "Upgrade Steward" in steward("run", code=3).output
    assert home.database.read_bytes() == before


def test_a_damaged_store_is_refused_untouched(home, steward):
    home.close()
    home.database.write_bytes(damaged := b"not a database" * 500)
    assert "steward restore" in steward("run", code=4).output
    assert home.database.read_bytes() == damaged


def test_a_migration_that_fails_leaves_nothing_half_done(monkeypatch):
    home = Home.create()
    monkeypatch.setattr(m003_ledger, "apply", lambda db: db.execute("not sql"))
    with pytest.raises(sqlite3.OperationalError):
        home.db.execute("SELECT 1")
    assert sqlite3.connect(home.database).execute("SELECT count(*) FROM sqlite_schema").fetchone() == (0,)


def test_an_inner_transaction_can_fail_alone(home):
    with home.transaction() as db:
        db.execute("UPDATE owner SET name = 'outer'")
        with pytest.raises(ZeroDivisionError), home.transaction():
            db.execute("UPDATE owner SET name = 'inner'")
            raise ZeroDivisionError
    assert home.db.execute("SELECT DISTINCT name FROM owner").fetchone()[0] == "outer"
