"""`steward memory`."""

import sys
from typing import TYPE_CHECKING

import click

from steward.base.text import count
from steward.cli.output import emit, json_option, one_line, say, warn
from steward.memory import catalogue
from steward.memory.claim_text import day
from steward.memory.pages.page import CLAIM_SECTIONS, Line, Page
from steward.operations import memory as operations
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
    pages = operations.list_pages(home)
    lines = [f"{each.page:44} {one_line(each.title)}" for each in pages]
    footer = f"\nThey are in {home.memory}." if pages else "There are no pages yet. `steward run` writes them."
    emit(pages, as_json, lambda _: say("\n".join([*lines, footer])))


@memory.command()
@click.argument("page", default=catalogue.INDEX)
@click.option("--all", "everything", is_flag=True, help="Include archived claims and the whole history.")
@json_option
def show(page: str, everything: bool, as_json: bool) -> None:
    """Print a page, by its path, title or alias."""
    home = Home.open()
    operations.refresh_pages(home)
    shown, _ = operations.show_page(home, page, everything=everything)
    emit(shown, as_json, _print_page)


@memory.command()
@click.argument("claim")
@click.argument("text")
@json_option
def correct(claim: str, text: str, as_json: bool) -> None:
    """Put your words in place of a claim, such as c12."""
    _report(operations.correct_claim(Home.open(), claim, text), "Corrected.", as_json)


@memory.command()
@click.argument("claim")
@json_option
def drop(claim: str, as_json: bool) -> None:
    """Drop a claim, such as c12. Older mail cannot bring it back."""
    _report(operations.correct_claim(Home.open(), claim, None), "Dropped.", as_json)


@memory.command()
@click.argument("page")
@click.argument("text")
@click.option("--kind", type=click.Choice(list(CLAIM_SECTIONS.values())), default="fact", show_default=True)
@json_option
def add(page: str, text: str, kind: str, as_json: bool) -> None:
    """Add a claim of your own to a page."""
    _report(operations.add_claim(Home.open(), page, text, kind), "Added.", as_json)


@memory.command()
@click.argument("page")
@click.argument("text")
@json_option
def note(page: str, text: str, as_json: bool) -> None:
    """Add to a page's notes."""
    _report(operations.add_note(Home.open(), page, text), "Noted.", as_json)


@memory.command()
@click.argument("name")
@json_option
def project(name: str, as_json: bool) -> None:
    """Start a page for a project that Steward has not found."""
    _report(operations.add_project(Home.open(), name), "Started. `steward run` fills it in.", as_json)


@memory.command()
@click.argument("project")
@click.argument("name")
@json_option
def alias(project: str, name: str, as_json: bool) -> None:
    """Give a project another name that people use."""
    done = "Added. `steward run` reads the messages that use it."
    _report(operations.add_alias(Home.open(), project, name), done, as_json)


@memory.command()
@click.argument("page")
@click.argument("name")
@json_option
def rename(page: str, name: str, as_json: bool) -> None:
    """Rename a project, which keeps its former name, or a person."""
    _report(operations.rename(Home.open(), page, name), "Renamed.", as_json)


@memory.command()
@click.argument("project")
@click.argument("into")
@json_option
def merge(project: str, into: str, as_json: bool) -> None:
    """Merge one project into another, with its claims and notes."""
    _report(operations.merge_projects(Home.open(), project, into), "Merged.", as_json)


@memory.command()
@click.argument("project")
@json_option
def dismiss(project: str, as_json: bool) -> None:
    """Say that a page is not a project."""
    done = "Dismissed. What it held is now under Other matters."
    _report(operations.dismiss_project(Home.open(), project), done, as_json)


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


def _report(changed: bool, done: str, as_json: bool) -> None:
    emit({"changed": changed}, as_json, lambda _: say(done if changed else "That was already so."))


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
