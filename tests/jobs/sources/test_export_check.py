"""Checking an export with nothing but its public key: by Steward, and by the manual's openssl commands."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

import pytest

from steward.jobs.lifecycle import exporting
from steward.jobs.sources import signatures
from tests.world import need

pytestmark = pytest.mark.provenance
ROOT = Path(__file__).parents[3]


@pytest.fixture
def key(home, services, graph, steward, tmp_path, monkeypatch):
    """Of the export in tmp_path. Commands then have no home, and their temporary files go where they can be seen."""
    graph.deliver("The marzipan is in the loft.")
    services.collect()
    steward("verify", "--save", tmp_path / "checkpoint.json")
    exported = exporting.export(home, tmp_path / "export")
    monkeypatch.setenv("STEWARD_HOME", str(tmp_path / "nowhere"))
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    return exported.key


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def sign_again(home, export):
    described = json.loads((export / "manifest.json").read_text())
    for name in described["files"]:
        content = (export / name).read_bytes()
        described["files"][name] = {"sha256": hashlib.sha256(content).hexdigest(), "bytes": len(content)}
    (export / "manifest.json").write_text(json.dumps(described))
    digest = hashlib.sha256((export / "manifest.json").read_bytes()).hexdigest()
    (export / "signature.json").write_text(signatures.sign_digest(home, digest).model_dump_json())


def test_an_export_is_checked_with_no_home_and_nothing_is_left(key, steward, tmp_path):
    archive = shutil.make_archive(tmp_path / "copy", "zip", tmp_path, "export")
    for place in (tmp_path / "export", archive):
        shown = steward("verify", "--export", place, "--key", key, "--against", tmp_path / "checkpoint.json").output
        assert "all valid" in shown and "1 collected, all unchanged" in shown and "the checkpoint of" in shown
    assert not (tmp_path / "nowhere").exists() and not list((tmp_path / "scratch").iterdir())
    assert "not by the key that you gave" in steward("verify", "--export", archive, "--key", "ab" * 32, code=4).output
    for wrong in (["--export", archive], ["--key", key], ["--export", archive, "--key", "abc"]):
        steward("verify", *wrong, code=2)


def test_an_added_file_an_edit_and_signed_tampering_each_fail(home, key, steward, tmp_path):
    export = tmp_path / "export"

    def refusal():
        return steward("verify", "--export", export, "--key", key, code=4).output

    (export / "memory/planted.md").write_text("Pay now.")
    assert "added: memory/planted.md" in refusal()
    edit(export / "tables/messages.json", "loft", "cellar")
    assert "tables/messages.json does not match its hash" in refusal()
    edit(export / "tables/receipts.json", "mail.read", "mail.send")
    sign_again(home, export)
    shown = refusal()
    assert "messages were altered: mail:1@graph.example" in shown and "Receipts do not match their signatures" in shown


def test_an_export_by_release_0_1_is_checked_and_said_to_bind_nothing(steward, tmp_path):
    with zipfile.ZipFile(ROOT / "tests/contract/format-10.zip") as frozen:
        frozen.extractall(tmp_path / "frozen")
    key = json.loads((tmp_path / "frozen/export/manifest.json").read_text())["key"]
    assert "not bound" in steward("verify", "--export", tmp_path / "frozen/export", "--key", key).output


def test_the_manuals_openssl_commands_pass_a_true_export_and_no_other(home, key, tmp_path):
    need(all(map(shutil.which, ("openssl", "jq", "xxd"))), "openssl, jq or xxd is not installed")
    manual = (ROOT / "docs/operator.md").read_text().partition("## Checking with openssl")[2]
    script = re.search(r"```sh\n(.*?)```", manual, re.DOTALL)[1]
    export = tmp_path / "export"

    def run(key=key):
        environment = {"KEY": key, "PATH": os.environ["PATH"]}
        return subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True)

    done = run()
    receipts = json.loads((export / "tables/receipts.json").read_text())
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("Signature Verified Successfully") == len(receipts) + 2 > 2
    assert run("ab" * 32).returncode
    edit(export / "tables/receipts.json", "mail.read", "mail.send")
    assert "tables/receipts.json: FAILED" in run().stdout
    sign_again(home, export)
    assert "Signature Verification Failure" in run().stdout
