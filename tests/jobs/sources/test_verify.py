import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from steward.jobs.sources import receipts, signatures
from steward.store import audit
from steward_broker.providers.signing import Signer
from steward_protocol.receipts import Signed
from steward_protocol.signatures import is_signed_by
from tests.standins.entra import USER
from tests.world import store

pytestmark = pytest.mark.provenance
ROOT = Path(__file__).parents[3]


@pytest.fixture
def ref(services, graph):
    mail = graph.deliver("Secret words", subject="Secret subject")
    services.collect()
    return "mail:" + mail["internetMessageId"].strip("<>")


def test_verify_shows_pinned_and_actual_side_by_side(services, ref, steward):
    proof = json.loads(steward("verify", "--json").stdout)
    (outlook,) = proof["sources"]
    assert (outlook["state"], outlook["actual"], outlook["pinned"]["user"]) == ("matches", outlook["pinned"], USER)
    assert proof["boundary"]["approved"]
    assert proof["receipts"]["keys"] == [proof["key"]]

    services.entra.consented.append("Mail.Send")
    shown = steward("verify", code=4).output
    assert "Outlook: the credential is REFUSED" in shown
    assert re.search(r"actual +email mail.read mail.send", shown)


def test_a_messages_receipt_bears_the_brokers_signature_and_no_text(services, ref, steward):
    (delivery,) = json.loads(steward("verify", ref, "--json").stdout)["deliveries"]
    signed = Signed(**delivery["receipt"]["signed"])
    assert is_signed_by(signatures.public_key(services.home), "receipt", signed) and USER in signed.payload
    assert "Secret" not in str([tuple(row) for row in services.home.db.execute("SELECT * FROM receipts")])


@pytest.mark.parametrize(
    ("statement", "problem"),
    [
        (
            "UPDATE receipts SET payload = replace(payload, '\"status\":200', '\"status\":201') WHERE kept",
            "do not match",
        ),
        ("DELETE FROM receipts WHERE kept", "are gone"),
        ("UPDATE pins SET pin = replace(pin, 'mail.read', 'mail.send')", "pin was altered"),
    ],
)
def test_tampering_with_the_record_shows(home, ref, steward, statement, problem):
    home.db.execute("PRAGMA foreign_keys = OFF")
    home.db.execute(statement)
    assert problem in steward("verify", code=4).output
    assert "ALTERED" in steward("verify", ref, code=4).output


def test_receipts_of_empty_polls_are_dropped_and_that_is_no_fault(services, ref, steward, monkeypatch):
    monkeypatch.setattr(receipts, "PASSING_KEPT", 2)
    services.collect()
    assert json.loads(steward("verify", "--json").stdout)["receipts"]["kept"] == 3
    steward("verify", ref)


def test_with_nothing_connected_a_checkpoint_reveals_truncation_and_rewriting(home, steward, tmp_path):
    audit.record(home, "something_awkward")
    assert "No source is connected" in steward("verify", "--save", tmp_path / "kept.json").output
    audit.record(home, "something_later")
    steward("verify", "--against", tmp_path / "kept.json")

    home.db.execute("DROP TRIGGER audit_no_delete")
    home.db.execute("DELETE FROM audit WHERE action LIKE 'something%'")
    for _ in range(2):  # A failed check does not replace the checkpoint.
        assert "cut short" in steward("verify", code=4).output
    (home.path / "checkpoint.json").unlink()
    audit.record(home, "something_harmless")
    assert "rewritten" in steward("verify", "--against", tmp_path / "kept.json", code=4).output


def test_an_altered_checkpoint_or_event_is_refused(home, steward, tmp_path):
    saved = tmp_path / "kept.json"
    steward("verify", "--save", saved)
    saved.write_text(saved.read_text().replace('length\\":1', 'length\\":0'))
    assert "signature does not hold" in steward("verify", "--against", saved, code=4).output
    saved.write_text("[]")
    assert "not a checkpoint" in steward("verify", "--against", saved, code=4).output
    home.db.execute("DROP TRIGGER audit_no_update")
    home.db.execute("UPDATE audit SET action = 'other'")
    assert "altered at event 1" in steward("verify", code=4).output


def test_a_checkpoint_in_the_home_must_be_this_brokers(home, steward):
    steward("verify")
    last = home.path / "checkpoint.json"
    forged = Signer(Ed25519PrivateKey.generate()).sign("checkpoint", json.loads(last.read_text())["payload"])
    last.write_text(forged.model_dump_json())
    assert "not signed by this broker" in steward("verify", code=4).output


def test_a_message_from_a_file_has_no_receipt_and_a_collected_one_must(home, steward):
    assert "Imported from in.mbox" in steward("verify", store(home, "Hello", origin="in.mbox").ref).output
    assert "NO RECEIPT" in steward("verify", store(home, "Planted", collected=True).ref, code=4).output
    steward("verify", "mail:unknown", code=2)


def test_a_signed_digest_passes_as_nothing_else(home):
    signed = signatures.sign_digest(home, "ab" * 32)
    purposes = [each for each in ("digest", "receipt", "checkpoint") if is_signed_by(signed.key, each, signed)]
    assert (purposes, signed.key) == (["digest"], signatures.public_key(home))


def test_the_script_shows_the_swap_being_caught():
    shown = subprocess.run([sys.executable, ROOT / "scripts/show_swap.py"], capture_output=True, text=True)
    assert shown.returncode == 0, shown.stdout + shown.stderr
    assert "the token also allows mail.send" in shown.stdout
