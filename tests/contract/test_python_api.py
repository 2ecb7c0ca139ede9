"""The Python API that docs/api.md lists, and the paths that the developers' pages name."""

import importlib
import re
from datetime import UTC, datetime
from email.utils import format_datetime
from pathlib import Path

import pytest

from steward.ledger.listing import list_items

ROOT = Path(__file__).parents[2]
SECTION = (ROOT / "docs/api.md").read_text().partition("\n## Python\n")[2]


def test_every_public_name_imports():
    rows = re.findall(r"^\| `(steward[\w.]+)` \|(.*?)\|", SECTION, re.MULTILINE)
    names = [(module, name) for module, cell in rows for name in re.findall(r"`(\w+)`", cell)]
    assert ("steward.store.home", "Home") in names
    assert [(module, name) for module, name in names if not hasattr(importlib.import_module(module), name)] == []


def test_the_example_imports_judges_pins_and_searches(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("STEWARD_HOME", str(tmp_path / "example"))
    monkeypatch.delenv("STEWARD_NOW", raising=False)
    monkeypatch.chdir(tmp_path)
    Path("mail").mkdir()
    Path("mail/1.eml").write_text(
        "From: Ben Okafor <ben@firm.example>\nTo: ada@firm.example\nSubject: Budget\nMessage-ID: <1@firm.example>\n"
        f"Date: {format_datetime(datetime.now(UTC))}\n\nAda, could you send me the harbour budget by Friday?\n"
    )
    (example,) = re.findall(r"```python\n(.*?)```", SECTION, re.DOTALL)
    names = {}
    exec(example, names)
    assert [(item.kind, item.tier) for item in list_items(names["home"])] == [("ask", "high")]
    assert "mail:1@firm.example" in capsys.readouterr().out


@pytest.mark.parametrize("page", ["architecture.md", "contributing.md"])
def test_every_path_on_a_developers_page_exists(page):
    paths = re.findall(r"`((?:[a-z_]+/)+(?:[a-z_]+\.(?:py|toml|json))?)`", (ROOT / "docs" / page).read_text())
    folders = ("", "app", "app/steward", "sandbox", "credential_broker")
    assert paths
    assert [path for path in paths if not any((ROOT / folder / path).exists() for folder in folders)] == []
