"""Keeping the files in memory/ and the rows in step: edits are read back first, then pages are written."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from steward.base.errors import BadInput
from steward.base.files import MAX_EDITED_BYTES, read_edited
from steward.memory import catalogue, claim_store, discovery, people, undo, watermarks
from steward.memory.claim_text import digest
from steward.memory.pages import revisions, sources
from steward.memory.pages.composing import compose
from steward.memory.pages.markdown import page_text
from steward.memory.pages.material import Material
from steward.memory.pages.page import Page
from steward.memory.readback import read_back
from steward.store.home import Home
from steward_protocol.files import write_atomically


@dataclass
class Refreshed:
    corrections: int = 0
    written: int = 0
    removed: int = 0
    problems: list[str] = field(default_factory=list)


def path_of(home: Home, name: str) -> Path:
    return home.memory / f"{name}.md"


def refresh(home: Home, *, force: bool = False) -> Refreshed:
    """Read back edits and rewrite each page that is out of date. With nothing changed, nothing is written."""
    with home.lock("pages"):
        result = read_edits(home)
        if force or not _is_written(home):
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
            path = path_of(home, name)
            try:
                if page is None or (found := _digest_of(path)) in (recorded, None):
                    continue
                text = read_edited(path)
            except BadInput as error:
                result.problems.append(f"{error} Until then Steward leaves that page as it is.")
                continue
            with home.transaction() as db, undo.recorded(home):
                result.corrections += read_back(home, catalogue.by_id(home, page), text)
                db.execute("INSERT OR REPLACE INTO page_files VALUES (?, ?, ?)", (name, page, found))
                watermarks.write(home, "written", "")
    return result


def bring_rows_up_to_date(home: Home) -> None:
    with home.transaction():
        catalogue.add_fixed_pages(home)
        discovery.drop_nameless_projects(home)
    people.update_pages(home)
    claim_store.update_trust(home)
    claim_store.settle(home)


def _files(home: Home) -> dict[str, tuple[int | None, str]]:
    """Each page's file, and each file left by a page that was renamed or removed, with its page and digest."""
    files: dict[str, tuple[int | None, str]] = {entry.name: (entry.id, "") for entry in catalogue.entries(home)}
    return files | {name: (page, recorded) for name, page, recorded in home.db.execute("SELECT * FROM page_files")}


def _digest_of(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return digest(file.read(MAX_EDITED_BYTES + 1))
    except FileNotFoundError:
        return None
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path and its permissions.") from error


def _stamp(home: Home) -> str:
    """Changes whenever a page might: every correction, judgement and erasure is audited."""
    counts = home.db.execute(
        "SELECT (SELECT max(id) FROM audit), (SELECT max(id) FROM messages), (SELECT max(id) FROM claims), "
        "(SELECT count(*) || ' ' || total(written_to + full_member) FROM parties)"
    ).fetchone()
    return repr((*counts, home.now().date().isoformat()))


def _is_written(home: Home) -> bool:
    return (
        watermarks.read(home, "written") == _stamp(home)
        and not home.db.execute("SELECT 1 FROM pages WHERE unsettled").fetchone()
        and all(path_of(home, entry.name).exists() for entry in catalogue.entries(home))
    )


def _write_pages(home: Home, result: Refreshed) -> None:
    stamp, files, material = _stamp(home), _files(home), Material(home)
    cited: set[int] = set()
    complete = True
    for page in compose(material, material.entries.values()):
        cited.update(line.source.message for line in page.every_line() if line.source and line.source.message)
        complete &= _write_page(home, material.entries[page.name].id, page, files[page.name][1], result)
    sources.write_copies(home, cited)
    sources.remove_other_copies(home, cited)
    for name in files.keys() - material.entries.keys():
        path_of(home, name).unlink(missing_ok=True)
        home.db.execute("DELETE FROM page_files WHERE name = ?", (name,))
        result.removed += 1
    for leftover in home.memory.rglob(".*.partial"):
        leftover.unlink()
    if complete:
        watermarks.write(home, "written", stamp)


def _write_page(home: Home, page_id: int, page: Page, recorded: str, result: Refreshed) -> bool:
    """False when the file holds an edit that has not been read back. It is then left for the next run."""
    path, text = path_of(home, page.name), page_text(page)
    try:
        found = _digest_of(path)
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
