"""Keeping the files in memory/ and the rows in step: edits are read back first, then pages are written."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from steward.base.errors import BadInput
from steward.base.files import MAX_EDITED_BYTES, read_edited
from steward.memory import catalogue, claim_store, discovery, people, touched, undo
from steward.memory.claim_text import digest
from steward.memory.pages import outdated, revisions, sources
from steward.memory.pages.composing import compose
from steward.memory.pages.markdown import page_text
from steward.memory.pages.material import Material
from steward.memory.pages.page import Page
from steward.memory.readback import read_back
from steward.store.home import Home
from steward_protocol.files import write_atomically

_LEFT_ALONE = "Until then Steward leaves that page as it is."


@dataclass
class Refreshed:
    corrections: int = 0
    written: int = 0
    removed: int = 0
    problems: list[str] = field(default_factory=list)


def path_of(home: Home, name: str) -> Path:
    return home.memory / f"{name}.md"


def refresh(home: Home, *, force: bool = False) -> Refreshed:
    """Read back edits and rewrite the pages that are out of date. `force` takes every page and copy to be so."""
    with home.lock("pages"):
        result = read_edits(home)
        if force:
            touched.note(home, "everything", [""])
        bring_rows_up_to_date(home)
        _write_pages(home, result)
        return result


@contextmanager
def correcting(home: Home) -> Iterator[None]:
    """Make corrections in one transaction, after the edits waiting on pages and before the pages are rewritten."""
    with home.lock("pages"):
        read_edits(home)
        with home.transaction():
            catalogue.add_fixed_pages(home)
            yield
            claim_store.settle(home)
        refresh(home)


def read_page(home: Home, name: str, *, everything: bool = False) -> Page:
    """A page as the rows have it. With `everything`, archived claims and the whole history too."""
    return next(compose(Material(home, everything=everything), [catalogue.find(home, name)]))


def read_edits(home: Home) -> Refreshed:
    result = Refreshed()
    with home.lock("pages"):
        for name, (page, recorded) in _files(home).items():
            try:
                if page is None or (found := _digest_of(home, name)) in (recorded, None):
                    continue
                text = read_edited(path_of(home, name))
            except BadInput as error:
                result.problems.append(f"{error} {_LEFT_ALONE}")
                continue
            with home.transaction() as db, undo.recorded(home):
                result.corrections += read_back(home, catalogue.by_id(home, page), text)
                db.execute("INSERT OR REPLACE INTO page_files VALUES (?, ?, ?)", (name, page, found))
                outdated.mark(home, [catalogue.by_id(home, page).name])
    return result


def unread_edit(home: Home, name: str) -> list[str]:
    """What to tell a reader of this page, if its file holds an edit that the rows do not have yet."""
    recorded = home.db.execute("SELECT digest FROM page_files WHERE name = ?", (name,)).fetchone()
    try:
        if recorded and _digest_of(home, name) not in (recorded[0], None):
            read_edited(path_of(home, name))
            return [f"Your edit to {path_of(home, name)} shows here after Steward's next run, or your next correction."]
    except BadInput as error:
        return [f"{error} {_LEFT_ALONE}"]
    return []


def not_as_written(home: Home) -> dict[str, str | None]:
    """The pages whose files are edited, missing or unreadable, each with its file's digest if it has one."""
    found: dict[str, str | None] = {}
    for name, (_, recorded) in _files(home).items():
        try:
            if (actual := _digest_of(home, name)) != recorded:
                found[name] = actual
        except BadInput:
            found[name] = None
    return found


def bring_rows_up_to_date(home: Home) -> None:
    with home.transaction():
        catalogue.add_fixed_pages(home)
        discovery.drop_nameless_projects(home)
        everything = touched.read(home, "everything")
        _update_people(home, None if everything else touched.read(home, "page"))
        while touched.read(home, "party"):  # Dropping a link notes both its ends.
            _update_people(home, ())
    claim_store.settle(home)


def _update_people(home: Home, pages: Iterable[str] | None) -> None:
    """For the noted parties and those of these pages. None is for everyone."""
    parties = touched.read(home, "party")
    among = None if pages is None else people.affected(home, parties, pages)
    if among is None or among:
        people.update_pages(home, among)
        claim_store.update_trust(home, among)
    touched.note(home, "author", parties)
    touched.clear(home, "party", parties)


def _files(home: Home) -> dict[str, tuple[int | None, str]]:
    """Each page's file, and each file left by a page that was renamed or removed, with its page and digest."""
    files: dict[str, tuple[int | None, str]] = {entry.name: (entry.id, "") for entry in catalogue.entries(home)}
    return files | {name: (page, recorded) for name, page, recorded in home.db.execute("SELECT * FROM page_files")}


def _digest_of(home: Home, name: str) -> str | None:
    """Every page is hashed at every run, so that no edit can be missed. pathlib would take longer than the hashing."""
    path = f"{home.memory}/{name}.md"
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            return digest(file.read(min(os.fstat(file.fileno()).st_size, MAX_EDITED_BYTES) + 1))
    except FileNotFoundError:
        return None
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path and its permissions.") from error


def _write_pages(home: Home, result: Refreshed) -> None:
    files, changed_messages = _files(home), outdated.take_changes(home)
    outdated.mark(home, [name for name in files if not os.access(f"{home.memory}/{name}.md", os.F_OK)])
    material = Material(home)
    due = outdated.find(material)
    for page in compose(material, [material.entries[name] for name in due]):
        page_id = material.entries[page.name].id
        is_written = _write_page(home, page_id, page, files[page.name][1], result)
        with home.transaction():
            sources.record(home, page_id, page)
            if is_written:
                outdated.record(home, page_id, due[page.name])
    sources.update_copies(home, changed_messages)
    touched.clear(home, "message", changed_messages)
    for name in files.keys() - material.entries.keys():
        path_of(home, name).unlink(missing_ok=True)
        home.db.execute("DELETE FROM page_files WHERE name = ?", (name,))
        result.removed += 1
    for folder, _, names in os.walk(home.memory):
        for name in names:
            if name.startswith(".") and name.endswith(".partial"):
                Path(folder, name).unlink()


def _write_page(home: Home, page_id: int, page: Page, recorded: str, result: Refreshed) -> bool:
    """False when the file holds an edit that has not been read back. It is then left for the next run."""
    path, text = path_of(home, page.name), page_text(page)
    try:
        found = _digest_of(home, page.name)
    except BadInput:
        return False
    if found not in (recorded, None):
        return False
    if found != digest(text):
        with home.transaction() as db:
            revisions.record(home, page_id, page, text)
            db.execute("INSERT OR REPLACE INTO page_files VALUES (?, ?, ?)", (page.name, page_id, found or ""))
        home.memory.mkdir(mode=0o700, exist_ok=True)
        write_atomically(path, text)
        home.db.execute("UPDATE page_files SET digest = ? WHERE name = ?", (digest(text), page.name))
        result.written += 1
    return True
