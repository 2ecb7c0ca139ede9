"""Reading and correcting memory's pages and people, by the names that the owner types.

Each correction first reads back the owner's edits to the page files, and writes the pages again afterwards.
It returns False when it changes nothing.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from steward.base.errors import BadInput, NotFound
from steward.evidence import identity_links
from steward.memory import catalogue, corrections, people, undo
from steward.memory.catalogue import find
from steward.memory.pages.page import Line, Page
from steward.store import undo_log
from steward.store.home import Home

# By a marker's first letter: claims, habits, identities and messages. Items and goals are corrected elsewhere.
CORRECTABLE = "cham"


@dataclass(frozen=True)
class ListedPage:
    page: str
    kind: str
    title: str


@dataclass(frozen=True)
class People:
    people: list[people.Person]
    suggestions: list[identity_links.Suggestion]


def list_pages(home: Home) -> list[ListedPage]:
    entries = sorted(catalogue.entries(home), key=lambda entry: entry.name)
    return [ListedPage(entry.name, entry.kind, entry.title) for entry in entries]


def show_page(home: Home, name: str, *, everything: bool = False) -> tuple[Page, list[str]]:
    """A page as the rows have it, and a notice if its file holds an edit that they do not. Nothing is written."""
    from steward.memory import page_files  # Loads jinja2, which `--help` and `memory list` do not need.

    page = page_files.read_page(home, name, everything=everything)
    return page, page_files.unread_edit(home, page.name)


def refresh_pages(home: Home) -> None:
    from steward.memory import page_files  # Loads jinja2, which `--help` and `memory list` do not need.

    page_files.refresh(home)


def list_people(home: Home) -> People:
    return People(people.list_people(home), identity_links.suggestions(home))


def decide_identities(home: Home, pairs: Iterable[tuple[str, str]], *, same: bool) -> int:
    """Record that each pair is, or is not, one person. Returns how many that changed."""
    with correcting(home), undo_log.one_action(home):
        return sum(people.decide(home, first, second, same=same) for first, second in pairs)


def correct_claim(home: Home, claim: str, text: str | None) -> bool:
    """Reword a claim, such as c12, or with no text drop it."""
    with _undoable(home):
        return _correct_claim(home, claim, text)


def correct_line(home: Home, page: str, marker: str, text: str | None) -> bool:
    """Reword the line of a page that has this marker, or with no text drop it."""
    with _undoable(home):
        line = _line(home, page, marker)
        if marker.startswith("c"):
            return _correct_claim(home, marker, text)
        message = line.source.message if line.source else None
        return corrections.correct_line(home, find(home, page), marker, " ".join((text or "").split()), message)


def add_claim(home: Home, page: str, text: str, kind: str = "fact") -> bool:
    with _undoable(home):
        return corrections.add_claim(home, find(home, page), text, kind)


def add_note(home: Home, page: str, text: str) -> bool:
    with _undoable(home):
        return corrections.add_note(home, find(home, page), text.replace("\r\n", "\n"))


def add_project(home: Home, name: str) -> bool:
    with _undoable(home):
        return corrections.add_project(home, name)


def add_alias(home: Home, project: str, name: str) -> bool:
    with _undoable(home):
        return corrections.add_alias(home, find(home, project, "project"), name)


def rename(home: Home, page: str, name: str) -> bool:
    with _undoable(home):
        return corrections.rename(home, find(home, page), name)


def merge_projects(home: Home, project: str, into: str) -> bool:
    with _undoable(home):
        return corrections.merge_projects(home, find(home, project, "project"), find(home, into, "project"))


def dismiss_project(home: Home, project: str) -> bool:
    with _undoable(home):
        return corrections.dismiss_project(home, find(home, project, "project"))


def correcting(home: Home) -> AbstractContextManager[None]:
    from steward.memory import page_files  # Loads jinja2, which `--help` and `memory list` do not need.

    return page_files.correcting(home)


@contextmanager
def _undoable(home: Home) -> Iterator[None]:
    with correcting(home), undo.recorded(home):
        yield


def _correct_claim(home: Home, marker: str, text: str | None) -> bool:
    if not (found := re.fullmatch(r"\^?c?([0-9]{1,18})", marker.strip().lower())):
        raise BadInput(
            f"{marker!r} is not a claim's id. They look like c12, and `steward memory show PAGE` prints them."
        )
    claim = int(found[1])
    return corrections.retract(home, claim) if text is None else corrections.correct(home, claim, text)


def _line(home: Home, page: str, marker: str) -> Line:
    from steward.memory import page_files  # Loads jinja2, which `--help` and `memory list` do not need.

    for everything in (False, True):
        for line in page_files.read_page(home, page, everything=everything).every_line():
            if line.marker == marker and marker[0] in CORRECTABLE:
                return line
    raise NotFound("That line is no longer on the page. Reload it to see what is there now.")
