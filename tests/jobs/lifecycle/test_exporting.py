import hashlib
import io
import json
import tracemalloc
import zipfile
from fnmatch import fnmatch

import pytest

from steward.jobs.lifecycle import contents, exporting, resetting, snapshot, tables
from steward.store.home import Home
from tests.jobs.lifecycle.disk import files_in, traces
from tests.world import store


def test_every_table_is_exported_or_left_out_for_a_reason(home):
    names = {name for (name,) in home.db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")}
    left_out = {name for name in names for pattern in contents.LEFT_OUT_TABLES if fnmatch(name, pattern)}
    assert names - left_out == set(contents.EXPORTED_TABLES)


def test_every_file_is_exported_or_listed(full_home, steward, lived_in):
    (full_home.path / "image.json").unlink()
    (full_home.path / "egress.toml").unlink()
    steward("run"), steward("verify")
    assert (full_home.path / "checkpoint.json").exists()
    exported = files_in(lived_in / "export").keys()
    listed = {*resetting.plan(full_home).removes, *contents.KEPT_FILES}
    others = {name for name in files_in(full_home.path) if not name.startswith(contents.LOCKS)}
    assert others - exported - listed == {"memory/.obsidian/sync.json"}


def test_an_export_is_plain_json_and_markdown_with_true_hashes_and_no_secrets(lived_in):
    files = files_in(lived_in / "export")
    described = json.loads(files["manifest.json"])
    assert files.keys() - described["files"].keys() == {"manifest.json", "signature.json", ".gitattributes"}
    for name, entry in described["files"].items():
        assert entry == {"sha256": hashlib.sha256(files[name]).hexdigest(), "bytes": len(files[name])}
    assert {table: len(json.loads(files[f"tables/{table}.json"])) for table in described["rows"]} == described["rows"]
    assert "Please sign the lease, 谢谢." in files["list.md"].decode()
    assert json.loads(files["tables/audit.json"])[-1]["action"] == "exported"
    home = Home.open(lived_in / "home")
    (key_hash,) = home.db.execute("SELECT hash FROM keys").fetchone()
    home.close()
    assert (
        traces(lived_in / "export", "hunter2", key_hash, "vault", "image.json", "search_", "quokka", "marzipan") == []
    )
    assert {path.stat().st_mode & 0o077 for path in (lived_in / "export").rglob("*") if path.is_file()} == {0}


def test_a_zip_is_one_snapshot_while_another_writes_and_takes_little_memory(full_home, monkeypatch, steward, tmp_path):
    writer, dump = Home.open(), tables.dump
    with full_home.transaction():
        for number in range(100):
            store(full_home, hashlib.shake_128(bytes(number)).hexdigest(99_000))
    before = tables.count(full_home.db, "messages")

    def dump_after_a_write(db, table):
        store(writer, f"Written before {table} was read.")
        return dump(db, table)

    monkeypatch.setattr(tables, "dump", dump_after_a_write)
    tracemalloc.start()
    chunks = exporting.zip_chunks(full_home)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    writer.close()
    assert peak < 8 * 2**20  # The messages come to 19 MiB.
    assert not full_home.db.in_transaction
    (tmp_path / "all.zip").write_bytes(content := b"".join(chunks))
    assert len(json.loads(zipfile.ZipFile(io.BytesIO(content)).read("tables/messages.json"))) == before
    monkeypatch.setenv("STEWARD_HOME", str(tmp_path / "second"))
    assert json.loads(steward("restore", tmp_path / "all.zip", "--json").stdout)["messages"] == before


def test_a_locked_vault_gives_an_unsigned_export_and_a_link_is_not_followed(full_home, steward, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "no-key"))
    (full_home.memory / "link.md").symlink_to(full_home.path / "config.toml")
    told = steward("export", tmp_path / "out.zip").output
    assert ("not signed" in told, "link.md is left out" in told) == (True, True)
    monkeypatch.setenv("STEWARD_HOME", str(tmp_path / "second"))
    steward("restore", tmp_path / "out.zip", "--key", "0" * 64, code=4)
    assert "not signed" in steward("restore", tmp_path / "out.zip").output


def test_an_export_overwrites_nothing_and_stays_out_of_the_home(home, steward, tmp_path):
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken/mine.txt").write_text("mine")
    steward("export", tmp_path / "taken", code=3)
    steward("export", tmp_path / "taken/mine.txt", code=3)
    steward("export", home.path / "backup", code=2)
    assert files_in(tmp_path / "taken") == {"mine.txt": b"mine"}


def test_an_export_that_fails_leaves_no_files(home, tmp_path, monkeypatch):
    def fill_the_disk(home, opener, by):
        opener("list.md").close()
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(snapshot, "take", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        exporting.export(home, tmp_path / "out")
    assert not (tmp_path / "out").exists() and not list(tmp_path.glob(".*.partial"))
