"""Every file that people edit, saved in each way that editors save, reads as the clean one does."""

import re

import pytest

from steward.base.files import read_edited
from steward.base.settings.loading import load_settings
from steward.evidence.exclusions import load_exclusions
from steward.ledger.preferences.file import read_preferences
from steward.memory import catalogue, claims
from steward.memory.readback import read_back
from steward_protocol.policy_file import BadPolicy, load_policy
from steward_protocol.shipped import shipped
from tests.memory.office import WHARF, builtin_judge, judged_by, open_office, say, text_of


def windows(text):
    return text.replace("\n", "\r\n")


SAVES = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "two BOMs": lambda text: f"\ufeff{text}".encode("utf-8-sig"),
    "CRLF": lambda text: windows(text).encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: windows(text).encode("utf-16"),
    "UTF-16 big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "UTF-16 without a BOM": lambda text: text.encode("utf-16-le"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "Windows-1252": lambda text: windows(text).encode("cp1252"),
    "trailing spaces": lambda text: text.replace("\n", " \t \n").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
    "other case": lambda text: re.sub(r"(?m)^(?:[-#]+ )?(?!type:|revision:)[a-z_A-Z]+\b", _shout, text).encode(),
}


def _shout(start):
    """The first word of a line, but for a title, where case is the owner's to choose."""
    return start[0] if start[0].startswith("# ") else start[0].upper()


FILES = {
    "config.toml": (
        'triage_days = 60\n# Café\nsandbox = "none"\n',
        lambda home: ((settings := load_settings(home.path)).triage_days, settings.sandbox),
        (60, "none"),
    ),
    "egress.toml": (
        (shipped("policies") / "egress.toml").read_text().replace("5_000_000", "7_000"),
        lambda home: load_policy(home.path).policy.judge.inference.daily_tokens,
        7000,
    ),
    "preferences.md": (
        "- lower from sam@firm.example\n- raise in #café\n",
        lambda home: [str(rule) for rule in read_preferences(home).rules],
        ["lower from sam@firm.example", "raise in #café"],
    ),
    "exclusions.txt": (
        "domain clinic.example\nchannel café\n",
        lambda home: [str(rule) for rule in load_exclusions(home).rules],
        ["domain clinic.example", "channel café"],
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_settings_and_rules_read_the_same_however_saved(home, record_property, name):
    text, read, expected = FILES[name]
    for save, saved in SAVES.items():
        (home.path / name).write_bytes(saved(text))
        assert read(home) == expected, save
    record_property("ways of saving", len(SAVES))


@pytest.mark.parametrize("text", ["a." * 5000 + "a = 1", "port = " + "9" * 5000, "port = " + "[" * 5000], ids=len)
def test_toml_that_would_overwhelm_its_parser_is_bad_input(home, steward, text):
    (home.path / "config.toml").write_text(text)
    assert "config.toml is not valid TOML" in steward("list", code=2).stderr


@pytest.mark.parametrize(("text", "words"), [("x" * 3 * 2**20, "2 MiB"), ("- what\n" * 999, "not a rule")], ids=len)
def test_unreadable_preferences_cost_neither_the_brief_nor_the_screen(home, steward, text, words):
    (home.path / "preferences.md").write_text(text)
    assert 1 <= " ".join(steward("today").output.split()).count(words) <= 10


def test_a_policy_key_in_two_cases_is_refused(home):
    (home.path / "egress.toml").write_text("version = 1\nallow_unsandboxed = false\nALLOW_UNSANDBOXED = true\n")
    with pytest.raises(BadPolicy, match="ALLOW_UNSANDBOXED: unknown key"):
        load_policy(home.path)


def test_a_page_gives_its_one_edit_however_saved(home, tmp_path, monkeypatch, record_property):
    open_office(home)
    judged_by(monkeypatch, builtin_judge)
    say(home, "The roof survey is scheduled for 2 April. The fit-out budget is $48,000.")
    edited, path = text_of(home).replace("2 Apr 2027", "23 Apr 2027"), tmp_path / "page.md"
    for save, saved in SAVES.items():
        path.write_bytes(saved(edited))
        home.db.execute("BEGIN")
        assert read_back(home, catalogue.find(home, WHARF), read_edited(path)) == 1, save
        assert [each.value or each.text for each in claims.current(home, WHARF) if each.message] == ["$48,000"], save
        assert "23 Apr 2027" in claims.current(home, WHARF)[-1].text, save
        home.db.execute("ROLLBACK")
    record_property("ways of saving", len(SAVES))
