"""`steward memory`."""

import re
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from steward.base.errors import BadInput
from steward.base.text import count
from steward.cli.output import emit, json_option, one_line, say, warn
from steward.memory import catalogue
from steward.memory.claim_text import day
from steward.memory.pages.page import CLAIM_SECTIONS, Line, Page
from steward.store.home import Home

if TYPE_CHECKING:
    from steward.memory.checking import Defect


@click.group()
def memory() -> None:
    """Read, correct and check the pages that Steward keeps.

    You can also edit them in any editor: they are Markdown files in the home's memory folder.
    """


@memory.command("list")
@json_option
def list_pages(as_json: bool) -> None:
    """List the pages."""
    home = Home.open()
    entries = sorted(catalogue.entries(home), key=lambda entry: entry.name)
    lines = [f"{entry.name:44} {one_line(entry.title)}" for entry in entries]
    footer = f"\nThey are in {home.memory}." if entries else "There are no pages yet. `steward run` writes them."
    pages = [{"page": entry.name, "kind": entry.kind, "title": entry.title} for entry in entries]
    emit(pages, as_json, lambda _: say("\n".join([*lines, footer])))


@memory.command()
@click.argument("page", default=catalogue.INDEX)
@click.option("--all", "everything", is_flag=True, help="Include archived claims and the whole history.")
@json_option
def show(page: str, everything: bool, as_json: bool) -> None:
    """Print a page, by its path, title or alias."""
    from steward.memory import page_files

    home = Home.open()
    page_files.refresh(home)
    emit(page_files.read_page(home, page, everything=everything), as_json, _print_page)


@memory.command()
@click.argument("claim")
@click.argument("text")
@json_option
def correct(claim: str, text: str, as_json: bool) -> None:
    """Put your words in place of a claim, such as c12."""
    from steward.memory import corrections

    _change(lambda home: corrections.correct(home, _claim_id(claim), text), "Corrected.", as_json)


@memory.command()
@click.argument("claim")
@json_option
def drop(claim: str, as_json: bool) -> None:
    """Drop a claim, such as c12. Older mail cannot bring it back."""
    from steward.memory import corrections

    _change(lambda home: corrections.retract(home, _claim_id(claim)), "Dropped.", as_json)


@memory.command()
@click.argument("page")
@click.argument("text")
@click.option("--kind", type=click.Choice(list(CLAIM_SECTIONS.values())), default="fact", show_default=True)
@json_option
def add(page: str, text: str, kind: str, as_json: bool) -> None:
    """Add a claim of your own to a page."""
    from steward.memory import corrections

    _change(lambda home: corrections.add_claim(home, catalogue.find(home, page), text, kind), "Added.", as_json)


@memory.command()
@click.argument("page")
@click.argument("text")
@json_option
def note(page: str, text: str, as_json: bool) -> None:
    """Add to a page's notes."""
    from steward.memory import corrections

    _change(lambda home: corrections.add_note(home, catalogue.find(home, page), text), "Noted.", as_json)


@memory.command()
@click.argument("name")
@json_option
def project(name: str, as_json: bool) -> None:
    """Start a page for a project that Steward has not found."""
    from steward.memory import corrections

    _change(lambda home: corrections.add_project(home, name), "Started. `steward run` fills it in.", as_json)


@memory.command()
@click.argument("project")
@click.argument("name")
@json_option
def alias(project: str, name: str, as_json: bool) -> None:
    """Give a project another name that people use."""
    from steward.memory import corrections

    done = "Added. `steward run` reads the messages that use it."
    _change(lambda home: corrections.add_alias(home, catalogue.find(home, project, "project"), name), done, as_json)


@memory.command()
@click.argument("page")
@click.argument("name")
@json_option
def rename(page: str, name: str, as_json: bool) -> None:
    """Rename a project, which keeps its former name, or a person."""
    from steward.memory import corrections

    _change(lambda home: corrections.rename(home, catalogue.find(home, page), name), "Renamed.", as_json)


@memory.command()
@click.argument("project")
@click.argument("into")
@json_option
def merge(project: str, into: str, as_json: bool) -> None:
    """Merge one project into another, with its claims and notes."""
    from steward.memory import corrections

    def change(home: Home) -> bool:
        return corrections.merge_projects(home, *(catalogue.find(home, each, "project") for each in (project, into)))

    _change(change, "Merged.", as_json)


@memory.command()
@click.argument("project")
@json_option
def dismiss(project: str, as_json: bool) -> None:
    """Say that a page is not a project."""
    from steward.memory import corrections

    done = "Dismissed. What it held is now under Other matters."
    _change(lambda home: corrections.dismiss_project(home, catalogue.find(home, project, "project")), done, as_json)


@memory.command()
@json_option
def check(as_json: bool) -> None:
    """Find broken links, unsourced claims, index gaps and bad front matter."""
    from steward.memory import checking

    defects = checking.check(Home.open())
    emit(defects, as_json, _print_defects)
    sys.exit(1 if defects else 0)


@memory.command()
@json_option
def repair(as_json: bool) -> None:
    """Mend the defects that need no decision."""
    from steward.memory.repair import repair as repair_pages

    report = repair_pages(Home.open())
    emit(report, as_json, lambda _: say(report.summary or "Nothing to repair."))
    for problem in report.problems:
        warn(problem)
    sys.exit(1 if report.problems else 0)


def _change(change: Callable[[Home], bool], done: str, as_json: bool) -> None:
    from steward.memory import page_files

    home = Home.open()
    with page_files.correcting(home):
        changed = change(home)
    emit({"changed": changed}, as_json, lambda _: say(done if changed else "That was already so."))


def _claim_id(text: str) -> int:
    if found := re.fullmatch(r"\^?c?([0-9]{1,18})", text.strip().lower()):
        return int(found[1])
    raise BadInput(f"{text!r} is not a claim's id. They look like c12, and `steward memory show PAGE` prints them.")


def _print_page(page: Page) -> None:
    say(one_line(page.title), bold=True)
    for section in page.sections:
        say(f"\n{section.heading}", bold=True)
        for line in section.lines:
            _print_line(line, "  ")
            for earlier in line.history:
                _print_line(earlier, "      ")
    if page.notes:
        say("\nNotes", bold=True)
        say(page.notes)


def _print_line(line: Line, indent: str) -> None:
    parts = (line.link.title if line.link else "", line.label, line.text, line.quote and f"“{line.quote}”")
    say(indent + one_line(": ".join(filter(None, parts)), 1000))
    if source := line.source:
        claim = line.marker if line.marker.startswith("c") else None
        details = (claim, source.by, day(source.at), source.trust, *line.remarks, source.ref)
        say(f"{indent}  {one_line(' · '.join(filter(None, details)), 1000)}", dim=True)


def _print_defects(defects: list["Defect"]) -> None:
    for defect in defects:
        say(one_line(f"{defect.page}.md: {defect.kind.replace('_', ' ')}: {defect.detail}", 300))
    mendable = sum(defect.mechanical for defect in defects)
    advice = f" `steward memory repair` mends {mendable}." if mendable else ""
    say(f"{count(len(defects), 'defect')}.{advice}" if defects else "Memory is sound.")
