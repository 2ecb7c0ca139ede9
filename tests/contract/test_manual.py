import dataclasses
import re
from pathlib import Path

import click

from steward.base.settings import Settings
from tests.contract import surface

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("skills/*/*.md")]


def section(page, heading):
    return (ROOT / "docs" / page).read_text().partition(f"\n## {heading}\n")[2].partition("\n## ")[0]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_command_and_option_is_in_the_reference():
    assert (ROOT / "docs/commands.md").read_text() == surface.reference(), "Run scripts/freeze reference."
    assert [path for path, command in surface.commands() if not command.help] == []


def test_every_setting_is_documented_with_its_default():
    rows = re.findall(r"^\| `([a-z_]+)` \|(.*?)\|", section("reference.md", "Settings"), re.MULTILINE)
    defaults = {field.name: str(field.default) for field in dataclasses.fields(Settings)}
    assert {name: default.strip() for name, default in rows} == defaults


def test_every_page_is_in_the_readme_and_every_link_leads_somewhere():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []
    for page in PAGES:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            assert not anchor or anchor in anchors(target), f"{page.name} links to {path}#{anchor}"


def test_every_page_that_the_source_names_exists():
    folders = ("app", "sandbox", "credential_broker", "training", "benchmarks")
    sources = [file for folder in folders for file in (ROOT / folder).rglob("*.py")]
    named = {page for file in sources for page in re.findall(r"docs/[\w-]+\.md", file.read_text())}
    assert named and [page for page in named if not (ROOT / page).exists()] == []


def test_the_documented_tables_and_columns_exist(home):
    text = section("reference.md", "The tables of ledger.db")
    rows = re.findall(r"^\| `(\w+)` \|.*?\|(.*?)\|", text, re.MULTILINE)
    assert rows
    for table, cell in rows:
        columns = {column["name"] for column in home.db.execute(f"PRAGMA table_info({table})")}
        assert set(re.findall(r"`(\w+)`", cell)) <= columns, table
    home.db.execute(re.search(r'"(SELECT .*)"', text)[1])


def test_every_command_and_flag_that_a_page_or_a_message_names_exists():
    commands = dict(surface.commands())
    sources = [file for folder in ("app", "credential_broker") for file in (ROOT / folder).rglob("*.py")]
    for file in PAGES + sources:
        for words, rest in re.findall(r"`steward ([a-z]+(?: [a-z]+)?)\b([^`\n]*)`", file.read_text()):
            first = words.split()[0]
            is_group = isinstance(commands.get(first), click.Group)
            path = words if is_group else first
            assert path in commands, f"{file.name}: steward {words}"
            flags = {"--help", *(flag for each in commands[path].params for flag in each.opts + each.secondary_opts)}
            assert set(re.findall(r"(?<= )--[a-z-]+", rest)) <= flags, f"{file.name}: steward {words}{rest}"
