import codecs
import hashlib
import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from steward.boundary.broker import running_broker
from steward.jobs.lifecycle import tables
from steward.ledger.listing import list_items
from steward.store import instance, migrations
from steward.store.home import Home
from tests.evidence.files import zipped
from tests.jobs.lifecycle.disk import files_in, killed_at
from tests.judging import raise_item
from tests.standins.services import Services
from tests.world import ME, NOW, store


def forge(snapshot, change=lambda described: None, **rows):
    """Edit an export as anyone can: new rows for some tables, new hashes, and no signature."""
    described = json.loads((snapshot / "manifest.json").read_text()) | {"key": None}
    for table, edit in rows.items():
        path = snapshot / f"tables/{table}.json"
        edited = edit(json.loads(path.read_text()))
        path.write_text("[\n" + ",\n".join(map(json.dumps, edited)) + "\n]\n")
        described["rows"][table] = len(edited)
    change(described)
    for name in described["files"]:
        if (snapshot / name).is_file():
            content = (snapshot / name).read_bytes()
            described["files"][name] = {"sha256": hashlib.sha256(content).hexdigest(), "bytes": len(content)}
    (snapshot / "manifest.json").write_text(json.dumps(described))


def first_row(**values):
    return lambda rows: [rows[0] | values, *rows[1:]]


def naming(path):
    return lambda described: described["files"].update({path: {"sha256": "0" * 64, "bytes": 1}})


def test_a_restored_home_has_the_same_list_pages_preferences_and_audit(lived_in, steward, tmp_path, monkeypatch):
    def seen():
        shown = [steward(*command.split(), "--json").stdout for command in ("list --all", "audit", "exclude")]
        with closing(Home.open()) as home:
            pages = {name: text for name, text in files_in(home.memory).items() if not name.startswith(".")}
            return shown, pages, (home.path / "preferences.md").read_bytes(), tables.counters(home.db)

    key = json.loads((lived_in / "export/signature.json").read_text())["key"]
    told = steward("restore", lived_in / "export", "--key", key.upper()).output
    assert all(words in told for words in ("key that you gave", "steward connect", "egress.toml was not restored"))
    restored = seen()
    assert b"Typed just before the export." in restored[1]["projects/elm-wharf.md"]
    assert "survey" in steward("search", "survey").stdout
    with closing(Home.open()) as home:
        assert raise_item(home)[1] == "4"  # The third was forgotten.
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            home.db.execute("DELETE FROM audit")
    monkeypatch.setenv("STEWARD_HOME", str(shutil.copytree(lived_in / "home", tmp_path / "original")))
    assert restored == seen()


def test_a_restore_allows_nothing(snapshot, steward):
    (snapshot / "config.toml").write_text('sandbox = "none"')
    (snapshot / "broker").mkdir()
    (snapshot / "broker/model.json").write_text("{}")
    forge(snapshot, lambda described: [naming(name)(described) for name in ("config.toml", "broker/model.json")])
    steward("restore", snapshot)
    with closing(Home.open()) as home:
        assert (home.path / "config.toml").read_text() == "lapse_days = 40\n"
        assert not any((home.path / name).exists() for name in ("egress.toml", "broker", "image.json"))
        assert [tables.count(home.db, name) for name in ("keys", "capabilities", "scratch")] == [0, 0, 0]
        assert home.db.execute("SELECT until FROM capability_grants").fetchone()[0] == NOW.timestamp()
        assert home.path.stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("tables/messages.json", "lease", "cheque"),
        ("memory/index.md", "Memory", "Memoir"),
        ("manifest.json", "2027", "2028"),
        ("signature.json", '"signature": "', '"signature": "0'),
    ],
)
@pytest.mark.parametrize("edited", [True, False])
def test_an_altered_or_incomplete_export_is_refused(snapshot, steward, tmp_path, name, old, new, edited):
    path = snapshot / name
    path.write_text(path.read_text().replace(old, new)) if edited else path.unlink()
    steward("restore", snapshot, code=2 if name == "manifest.json" and not edited else 4)
    assert not (tmp_path / "home").exists()


def test_only_the_expected_key_tells_a_rewritten_export_from_the_real_one(snapshot, steward):
    key = json.loads((snapshot / "signature.json").read_text())["key"]
    steward("restore", snapshot, "--key", "0" * 64, code=4)
    steward("restore", snapshot, "--key", "short", code=2)
    forge(snapshot, obligations=first_row(title="Wire the money"))
    steward("restore", snapshot, "--key", key, code=4)
    assert "not signed" in steward("restore", snapshot).output


@pytest.mark.parametrize(
    "forgery",
    [
        {"change": naming("../outside.md")},
        {"change": naming("/etc/passwd")},
        {"change": naming("memory/.git/config")},
        {"change": naming("list.md/inside")},
        {"change": lambda described: described["settings"].update(podman_flags=1)},
        {"change": lambda described: described["settings"].update(sandbox="none")},
        {"change": lambda described: described["settings"].update(triage_days=0)},
        {"change": lambda described: described["rows"].update(keys=0)},
        {"change": lambda described: described["rows"].update({'audit"; DROP TABLE owner; --': 0})},
        {"change": lambda described: described["files"].pop("tables/claims.json")},
        {"pages": first_row(name="../../../outside")},
        {"page_files": first_row(name="../../../outside")},
        {"messages": first_row(**{"id) VALUES (1); --": 1})},
        {"messages": first_row(at="yesterday")},
        {"messages": first_row(at=float("nan"))},
        {"messages": first_row(id=2**70)},
        {"messages": lambda rows: [[]]},
        {"messages": lambda rows: []},
        {"obligations": first_row(due="soon")},
        {"audit": lambda rows: rows[1:]},
        {"owner": lambda rows: []},
    ],
)
def test_a_forged_export_is_refused_and_touches_nothing(snapshot, steward, tmp_path, forgery):
    (tmp_path / "outside.md").write_text("mine")
    forge(snapshot, **forgery)
    steward("restore", snapshot, code=4)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["export", "outside.md"]
    assert (tmp_path / "outside.md").read_text() == "mine"


def test_a_zip_that_unpacks_to_far_more_than_itself_is_refused(snapshot, steward, tmp_path):
    (snapshot / "list.md").write_bytes(bytes(30 * 2**20))
    forge(snapshot)
    assert "times its size" in steward("restore", zipped(tmp_path / "bomb.zip", files_in(snapshot)), code=2).output


@pytest.mark.parametrize("field", ["format", "store_format"])
def test_a_newer_format_asks_for_an_upgrade(snapshot, steward, field):
    forge(snapshot, lambda described: described.update({field: 999, "novelty": True}))
    assert "Upgrade Steward" in steward("restore", snapshot, code=3).output


def test_an_older_format_is_migrated(snapshot, steward, tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db", isolation_level=None)) as db:
        migrations.migrate(db, 9)
        known = {name: {row[1] for row in db.execute(f"PRAGMA table_info({name})")} for name in tables.exported(db)}

    def with_only(columns):
        return lambda rows: [{name: value for name, value in row.items() if name in columns} for row in rows]

    forge(
        snapshot,
        lambda described: described.update(store_format=9, rows={name: described["rows"][name] for name in known}),
        **{name: with_only(columns) for name, columns in known.items()},
    )
    steward("restore", snapshot)
    with closing(Home.open()) as home:
        assert {wall for (wall,) in home.db.execute("SELECT wall FROM claims")} == {"me"}
        assert len(list_items(home)) == 2


@pytest.mark.parametrize(
    "resave",
    [
        lambda files: {name: text.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n") for name, text in files.items()},
        lambda files: {name: codecs.BOM_UTF8 + text.replace(b"\r\n", b"\n") for name, text in files.items()},
        lambda files: {f"backup/{name}": text for name, text in files.items()} | {"__MACOSX/._backup": b"\0"},
        lambda files: {f"backup/{name}".replace("/", "\\"): text for name, text in files.items()},
    ],
)
def test_an_export_saved_again_by_other_tools_restores_the_same(snapshot, steward, tmp_path, resave):
    steward("restore", zipped(tmp_path / "again.zip", resave(files_in(snapshot))))
    assert files_in(tmp_path / "home/memory") == files_in(snapshot / "memory")


def test_what_is_not_an_export_is_bad_input(snapshot, steward, tmp_path):
    cut = tmp_path / "cut.zip"
    cut.write_bytes(zipped(tmp_path / "whole.zip", files_in(snapshot)).read_bytes()[:-100])
    for path in (tmp_path / "nowhere", snapshot / "tables", snapshot / "list.md", cut):
        assert "export" in steward("restore", path, code=2).output


def test_a_home_with_data_or_a_service_is_refused_and_an_empty_one_is_not(snapshot, steward, home):
    steward("run")
    with instance.only_instance(home):
        instance.announce(home, 1)
        assert "Stop it" in steward("restore", snapshot, code=3).output
    (home.memory / "mine.md").write_text("Not what the export has.")
    assert "in the way" in steward("restore", snapshot, code=3).output
    (home.memory / "mine.md").rename(home.memory / "other.md")
    (home.path / "checkpoint.json").write_text("{}")
    home.close()
    steward("restore", snapshot.parent)
    assert not (home.path / "checkpoint.json").exists()
    assert files_in(home.memory) == files_in(snapshot / "memory") | {"other.md": b"Not what the export has."}
    kept = store(home, "Mine.", sender=ME)
    assert "already has data" in steward("restore", snapshot, code=3).output
    assert "Mine." in steward("get", kept.ref).stdout


# Three renames fill the home that is built aside. The seventh would bring ledger.db.
@pytest.mark.parametrize(
    ("module", "name", "call"), [("steward.jobs.lifecycle.tables", "load", 9), ("os", "rename", 7)]
)
def test_a_kill_leaves_no_home_and_the_same_command_then_works(snapshot, steward, module, name, call):
    killed_at(module, name, "restore", snapshot, call=call)
    assert "no Steward home" in steward("list", code=3).output
    steward("restore", snapshot)
    assert len(json.loads(steward("list", "--json").stdout)) == 2


def test_a_restored_source_asks_to_be_connected_and_then_goes_on(home, steward, tmp_path, monkeypatch):
    with running_broker(home), Services(home, tmp_path) as services:
        services.connect_outlook()
        services.graph.deliver("Before.")
        services.collect()
        steward("export", tmp_path / "out")
        monkeypatch.setenv("STEWARD_HOME", str(tmp_path / "second"))
        steward("restore", tmp_path / "out")
        shutil.copy(home.path / "egress.toml", tmp_path / "second")
        with closing(Home.open()) as services.home, running_broker(services.home):
            services.approve()
            assert "steward connect" in services.collect(code=4).problems[0]
            services.connect_outlook()
            services.graph.deliver("After.")
            assert services.collect().summary == "Outlook: 1 new message."
            assert services.texts() == ["After.", "Before."]
            steward("verify")
