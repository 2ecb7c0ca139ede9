"""The two promises: what a release offered keeps working, and what it stored keeps opening."""

import json
import zipfile

import pytest

from steward.store import migrations
from steward.store.home import Home
from tests.contract.freezing import HERE, promises

FROZEN = sorted(HERE.glob("format-*.zip"))
# Wording and placing may improve from release to release. What the owner stored may not change.
MAY_CHANGE = {"why", "rank", "what"}


def thaw(fixture, folder):
    with zipfile.ZipFile(fixture) as archive:
        archive.extractall(folder)
    return json.loads((folder / "printed.json").read_text())


def assert_holds(now, then, place):
    if isinstance(then, dict):
        for key in then.keys() - MAY_CHANGE:
            assert_holds(now[key], then[key], f"{place}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), place
        for number, (entry_now, entry_then) in enumerate(zip(now, then, strict=True)):
            assert_holds(entry_now, entry_then, f"{place}[{number}]")
    else:
        assert now == then, place


@pytest.mark.parametrize("fixture", FROZEN, ids=lambda path: path.stem)
def test_a_home_of_each_released_format_opens_whole_and_works_on(fixture, tmp_path, steward):
    for command, then in thaw(fixture, tmp_path).items():
        assert_holds(json.loads(steward(*command.split(), "--json").stdout), then, command)
    listed = steward("list", "--all").stdout
    for watch in json.loads(steward("watch", "list", "--json").stdout):  # Watched files are outside the frozen home.
        steward("watch", "remove", watch["path"])
    steward("run")
    steward("memory", "check")
    assert steward("list", "--all").stdout == listed
    atlas = (tmp_path / "home/memory/projects/atlas.md").read_text()
    assert "$52,000" in atlas and "Ask about the pager rota." in atlas
    assert "lower from sam@tidewater.example" in steward("prefs").stdout
    assert "Tuesdays" in steward("search", "releases").stdout


@pytest.mark.parametrize("fixture", FROZEN, ids=lambda path: path.stem)
def test_an_export_of_each_released_format_restores(fixture, tmp_path, steward):
    printed = thaw(fixture, tmp_path / "frozen")
    steward("restore", tmp_path / "frozen/export")
    for command in ("list --all", "memory show Atlas", "notes"):
        assert_holds(json.loads(steward(*command.split(), "--json").stdout), printed[command], command)


def test_todays_format_has_a_frozen_home():
    assert HERE / f"format-{migrations.latest()}.zip" in FROZEN, "Run scripts/freeze."


def test_every_released_command_flag_setting_route_and_json_field_is_still_there(tmp_path, steward, monkeypatch):
    offered = []
    for fixture in FROZEN:  # A field shows only in a home that holds such a thing.
        thaw(fixture, tmp_path / fixture.stem)
        monkeypatch.setenv("STEWARD_HOME", str(tmp_path / fixture.stem / "home"))
        offered.append(promises(Home.open(), lambda *arguments: steward(*arguments).stdout))
    for kind, released in json.loads((HERE / "contract.json").read_text()).items():
        assert set(released).difference(*(each[kind] for each in offered)) == set(), kind
