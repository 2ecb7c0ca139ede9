import sqlite3

import pytest

from steward.store import audit


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE audit SET action = 'x'",
        "DELETE FROM audit",
        "INSERT OR REPLACE INTO audit VALUES (1, 'x', 'x', '{}', 'x')",
    ],
)
def test_the_trail_is_append_only(home, statement):
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        home.db.execute(statement)


@pytest.mark.parametrize("edit", ["UPDATE audit SET details = '{}' WHERE id = 2", "DELETE FROM audit WHERE id = 2"])
def test_an_edit_behind_the_triggers_breaks_the_chain(home, steward, edit):
    for number in range(3):
        audit.record(home, "tested", item=number)
    steward("audit")
    home.db.executescript(f"DROP TRIGGER audit_no_update; DROP TRIGGER audit_no_delete; {edit}")
    assert "altered at event 2" in steward("audit", code=4).output


@pytest.mark.parametrize("text", ["ben@firm.example", "mail:1", "two words", ""])
def test_text_and_addresses_cannot_enter_the_trail(home, text):
    with pytest.raises(ValueError, match="opaque"):
        audit.record(home, "tested", detail=text)


def test_events_carry_real_time_and_not_the_set_clock(home):
    assert audit.events(home)[0].at[:16] != home.now().isoformat()[:16]
