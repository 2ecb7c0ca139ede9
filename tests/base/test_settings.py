from datetime import UTC, datetime

import pytest

from steward.base.clock import parse_when
from steward.store.home import Home
from tests.world import NOW


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_config_reads_the_same_however_it_was_saved_and_the_environment_wins(home, monkeypatch, encoding):
    config = 'TRIAGE_DAYS = 7  \r\nSandbox = "None"\r\nlapse-days = "9"\r\n'
    (home.path / "config.toml").write_bytes(config.encode(encoding))
    for _ in ("checked", "cached"):
        settings = Home.open().settings
        assert (settings.triage_days, settings.sandbox, settings.lapse_days) == (7, "none", 9)
    monkeypatch.setenv("STEWARD_TRIAGE_DAYS", "12")
    assert Home.open().settings.triage_days == 12


@pytest.mark.parametrize(
    ("config", "advice"),
    [
        ("triage_dys = 3", "Did you mean triage_days?"),
        ("triage_days = -1", "triage_days cannot be -1"),
        ("sandbox = podman", "not valid TOML"),
        ("port = 1\nPORT = 2", "sets port twice"),
        ("a = " + "[" * 5000, "not valid TOML"),
    ],
)
def test_a_bad_config_names_its_fault(home, steward, config, advice):
    (home.path / "config.toml").write_text(config)
    assert advice in steward("list", code=2).output


def test_a_bad_clock_names_its_fault(home, steward, monkeypatch):
    monkeypatch.setenv("STEWARD_NOW", "noon")
    assert "NOW is wrong" in steward("list", code=2).output


@pytest.mark.parametrize(
    ("text", "past", "day"),
    [
        ("Tomorrow", False, 11),
        ("wednesday", False, 17),
        ("next  week", False, 15),
        ("wed", True, 3),
        ("last monday", True, 8),
        ("2027-03-20", False, 20),
    ],
)
def test_days_are_read_as_people_type_them(text, past, day):
    assert parse_when(text, NOW, past=past) == datetime(2027, 3, day, tzinfo=UTC)
