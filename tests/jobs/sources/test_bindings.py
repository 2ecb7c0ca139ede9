"""Collected messages against their receipts and the audit trail."""

import ast
import hashlib
import json
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import steward as core
from steward.base.errors import Untrusted
from steward.evidence import intake, messages
from steward.jobs.lifecycle import exporting, forgetting, tables, targets
from steward.jobs.sources import integrity
from steward.store import audit, bindings
from tests.world import ME, store

pytestmark = pytest.mark.provenance
REF = "mail:1@graph.example"
FORGE = """
    CREATE TEMP TABLE forged AS SELECT * FROM messages WHERE id = 1;
    UPDATE forged SET id = 99, ref = 'mail:forged', text = 'Pay now';
    INSERT INTO messages SELECT * FROM forged; DROP TABLE forged;
    INSERT INTO arrivals SELECT 99, receipt, change FROM arrivals WHERE message = 1"""


@pytest.fixture
def mail(services, graph):
    delivered = graph.deliver("The marzipan is in the loft.", subject="Inventory")
    graph.deliver("I have counted it.", days_ago=2)
    services.collect()
    assert messages.get(services.home, REF).id == 1
    return delivered


def tamper(home, script):
    with closing(sqlite3.connect(home.database)) as db:
        db.executescript(script)


def changes_to(home, ref):
    return [each.change for each in bindings.history(home.db, "messages", messages.get(home, ref).id)]


def test_any_single_change_to_a_collected_message_is_caught(home, services, mail, slack):
    slack.post("Can you check the crane?")
    services.collect()
    db = home.db
    rows = db.execute("SELECT * FROM messages").fetchall()
    assert len(rows) == 3 and not integrity.check(home).problems
    db.execute("PRAGMA foreign_keys = OFF")
    for (trigger,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'trigger'").fetchall():
        db.execute(f"DROP TRIGGER {trigger}")
    caught = set()

    def near(value):
        if isinstance(value, str):
            return st.sampled_from([f"{value} ", value[:-1], value.swapcase(), value.encode(), f"{value}\0"])
        return st.sampled_from([0, 1, (value or 0) + 1, (value or 0) + 0.001])

    @settings(max_examples=25, suppress_health_check=list(HealthCheck))
    @given(data=st.data())
    def change_every_column(data):
        row = data.draw(st.sampled_from(rows))
        for column in row.keys():  # noqa: SIM118 (a row iterates over its values)
            value = data.draw(near(row[column]) | st.none() | st.text(max_size=5) | st.integers(-5, 200) | st.binary())
            db.execute("BEGIN")
            with suppress(sqlite3.IntegrityError):  # An id must be a number.
                db.execute(f"UPDATE OR IGNORE messages SET {column} = ? WHERE id = ?", (value, row["id"]))
            differs = db.execute("SELECT * FROM messages WHERE id = ?", (row["id"],)).fetchone() != row
            faulty = bindings.check(db, "messages").faulty
            db.rollback()
            assert (bool(faulty), row["id"] in faulty) == (differs, differs), column
            caught.update([column] * differs)

    change_every_column()
    assert caught == set(rows[0].keys())


@pytest.mark.parametrize(
    ("script", "ref", "problem"),
    [
        ("UPDATE messages SET text = 'Pay now' WHERE id = 1", REF, f"were altered: {REF}"),
        ("DELETE FROM messages WHERE id = 1; DELETE FROM arrivals WHERE message = 1", REF, "were removed: row 1"),
        (FORGE, "mail:forged", "claim to be collected, and are not: mail:forged"),
    ],
    ids=["edited", "deleted", "forged"],
)
def test_tampering_fails_every_check_and_no_export_is_signed(home, mail, steward, tmp_path, script, ref, problem):
    steward("verify", "--save", tmp_path / "kept.json")
    tamper(home, script)
    shown = steward("verify", "--against", tmp_path / "kept.json", code=4).output
    assert problem in shown and "NOT SIGNED" in shown
    steward("verify", ref, code=4)
    steward("verify", "mail:2@graph.example")
    assert problem in steward("export", tmp_path / "export", code=4).output
    assert json.loads((tmp_path / "export/manifest.json").read_text())["key"] is None
    assert not (tmp_path / "export/signature.json").exists()
    with pytest.raises(Untrusted, match="will not sign"):
        exporting.zip_chunks(home)

    steward("verify", "--accept", code=3)
    assert "1 accepted after being altered" in steward("verify", "--accept", "--yes").output


def test_changing_the_bindings_or_hiding_a_message_as_imported_is_caught(home, mail):
    intake.erase(home, [2], "cleared")
    for statement in (
        "UPDATE messages SET collected = 0, text = CAST(x'ff' AS TEXT) WHERE id = 1",
        "UPDATE bindings SET salt = NULL",
        "UPDATE bindings SET digest = 'a' WHERE id = 1",
        "UPDATE bindings SET receipt = NULL",
        "UPDATE bindings SET change = 'upgraded'",
        "UPDATE bindings SET event = 'x' WHERE id = 2",
        "DELETE FROM bindings WHERE change = 'cleared'",
        "DELETE FROM arrivals WHERE message = 1",
    ):
        home.db.execute("BEGIN")
        home.db.execute(statement)
        assert integrity.check(home).problems, statement
        home.db.rollback()
    assert not integrity.check(home).problems


@pytest.mark.parametrize(
    "row",
    [
        "attachments (message, name, size, digest, packed, forwarded, collected, state, text) "
        "VALUES (1, 'invoice.txt', 7, '', 0, 0, 0, 'read', 'Pay now')",
        "events (message, key, source, digest, method, title) VALUES (1, 'k', 's', 'd', 'request', 'Pay now')",
    ],
    ids=["attachment", "event"],
)
def test_a_part_planted_in_a_collected_mail_cannot_pass_as_imported(home, mail, steward, row):
    tamper(home, f"INSERT INTO {row}")
    assert "claim to be collected, and are not: row 1" in integrity.check(home).problems[0]
    assert "ALTERED or planted" in steward("verify", REF, code=4).output
    steward("verify", "mail:2@graph.example")


def test_a_planted_message_that_claims_to_be_imported_is_counted_as_unchecked(home, mail, steward):
    tamper(home, FORGE.rpartition(";")[0].replace("id = 99", "id = 99, collected = 0"))
    assert "2 collected, all unchanged; 1 imported, which are not checked" in steward("verify").output
    assert "Nothing vouches" in steward("verify", "mail:forged").output


def test_what_steward_changes_is_recorded_and_passes(home, services, graph, mail, slack, steward):
    posted = slack.post("See you at ten.")
    gone = graph.deliver("Sent by mistake.", internetMessageId="<gone@firm.example>")
    graph.deliver(
        "Hello.", folder="sentitems", sender=ME, to=["cara@firm.example"], internetMessageId="<own@firm.example>"
    )
    for name in ("left", "right"):
        graph.deliver(f"From the {name}.", internetMessageId=f"<{name}@firm.example>")
    services.collect()
    slack.edit(posted, "See you at noon.")
    graph.purge(gone)
    services.collect()
    store(home, "Both of these.", ancestors=("mail:left@firm.example", "mail:right@firm.example"))
    intake.erase(home, [messages.get(home, REF).id], "cleared")
    steward("forget", "--person", "cara@firm.example", "--yes")

    assert changes_to(home, f"slack:D0BEN:{posted['ts']}")[-1] == "edited"
    assert changes_to(home, "mail:gone@firm.example")[-1] == "deleted"
    assert changes_to(home, "mail:right@firm.example") == ["arrived", "rethreaded"]
    assert changes_to(home, "mail:own@firm.example") == ["arrived", "rewritten"]
    assert "7 collected, all unchanged" in steward("verify").output
    assert "cleared by retention" in steward("verify", REF).output


def test_a_later_change_by_steward_does_not_cover_up_tampering(home, services, graph, mail):
    tamper(home, f"UPDATE messages SET sender = 'boss@firm.example' WHERE id = 1; {FORGE}")
    intake.erase(home, [1, 99], "cleared")
    graph.purge(mail)
    services.collect()
    held = bindings.check(home.db, "messages")
    assert (messages.get(home, REF).state, held.altered, held.unbound) == ("deleted", [1], [99])


@pytest.mark.parametrize("altered", [False, True])
def test_forgetting_erases_the_bindings_salt_and_the_digest_of_the_body(home, mail, altered):
    row = dict(home.db.execute("SELECT * FROM messages WHERE id = 1").fetchone())
    salt, digest = home.db.execute("SELECT salt, digest FROM bindings WHERE record = 1").fetchone()
    assert hashlib.sha256(json.dumps([salt, row], sort_keys=True).encode()).hexdigest() == digest
    if altered:
        tamper(home, "UPDATE messages SET bulk = 1 WHERE id = 1")
    forgetting.forget(home, targets.by_ref(home, [REF]))
    kept = b"".join(path.read_bytes() for path in home.path.rglob("*") if path.is_file())
    assert digest.encode() in kept and salt.encode() not in kept and b"marzipan" not in kept
    assert row["collected_digest"].encode() not in kept
    assert bool(integrity.check(home).problems) == altered


def test_someone_who_recomputes_the_hashes_can_add_a_change_but_not_hide_it(home, mail, steward, tmp_path):
    steward("verify", "--save", tmp_path / "kept.json")
    messages.rewrite(home, [1], {"text": "Pay now"})
    steward("verify", "--against", tmp_path / "kept.json")
    assert changes_to(home, REF) == ["arrived", "rewritten"]

    tamper(home, "DROP TRIGGER audit_no_delete; DELETE FROM bindings; DELETE FROM audit WHERE id > 1")
    with home.transaction() as db:
        bindings.bind(db, "messages", {1: "arrived", 2: "arrived"})
    steward("verify", REF, code=4)
    (home.path / "checkpoint.json").unlink()
    assert not integrity.check(home).problems
    assert "audit trail was" in steward("verify", "--against", tmp_path / "kept.json", code=4).output


def test_what_release_0_1_stored_is_bound_at_the_upgrade_and_shown_so(home, mail, steward, as_released):
    store(home, "From a file.")
    as_released()

    assert "2 collected, all unchanged, 2 bound only since the upgrade" in steward("verify").output
    assert "bound at the upgrade" in steward("verify", REF).output
    tamper(home, "UPDATE messages SET subject = 'Urgent' WHERE id = 1")
    steward("verify", REF, code=4)


def test_a_later_migration_binds_again_only_what_was_intact(home, mail):
    tamper(home, "UPDATE messages SET text = 'Pay now' WHERE id = 1")
    with home.transaction() as db, bindings.migrating(db):
        db.execute("ALTER TABLE messages ADD COLUMN colour TEXT NOT NULL DEFAULT 'red'")
    assert bindings.check(home.db, "messages").faulty == [1]


def test_imported_mail_costs_no_binding_or_event(home):
    before = audit.check_chain(home)
    intake.erase(home, [store(home, "From a file.").id], "cleared")
    assert audit.check_chain(home) == before and not tables.count(home.db, "bindings")


def test_every_statement_that_changes_a_message_keeps_its_binding():
    for path in Path(core.__file__).parent.rglob("*.py"):
        source = path.read_text()
        if "migrations" not in path.parts and ("UPDATE messages" in source or "DELETE FROM messages" in source):
            for function in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)):
                body = ast.unparse(function)
                writes = "UPDATE messages" in body or "DELETE FROM messages" in body
                assert not writes or "bindings.changing(" in body, f"{path}: {function.name}: use messages.rewrite"
