"""Which pages there are. A page is a row here before it is a file."""

import itertools
from typing import NamedTuple

from steward.base.errors import BadInput, NotFound
from steward.memory.claim_text import slug
from steward.store.home import Home
from steward_protocol.language.words import folded

INDEX, ATTENTION, GOALS, PATTERNS = "index", "attention/now", "goals/priorities", "patterns/habits"
GLOSSARY, OTHER_MATTERS = "concepts/glossary", "projects/other-matters"
_FIXED = {
    INDEX: ("index", "Memory"),
    ATTENTION: ("attention", "Attention"),
    GOALS: ("goals", "Goals"),
    PATTERNS: ("patterns", "Patterns"),
    GLOSSARY: ("concepts", "Glossary"),
    OTHER_MATTERS: ("project", "Other matters"),
}
_FOLDERS = {"person": "people", "project": "projects"}
_COLUMNS = "id, name, kind, title, party, notes, properties"


class Entry(NamedTuple):
    id: int
    name: str
    kind: str
    title: str
    party: str | None
    notes: str
    properties: str


def entries(home: Home, kind: str | None = None) -> list[Entry]:
    rows = home.db.execute(
        f"SELECT {_COLUMNS} FROM pages WHERE kind = coalesce(?, kind) ORDER BY title COLLATE NOCASE, id", (kind,)
    )
    return list(map(Entry._make, rows))


def with_fixed_pages(home: Home, kind: str | None = None) -> list[Entry]:
    """For reading: before the first run, the fixed pages have no rows yet, and are given ids below 1."""
    stored = entries(home, kind)
    names = {entry.name for entry in stored}
    return stored + [
        Entry(-number, name, its_kind, title, None, "", "")
        for number, (name, (its_kind, title)) in enumerate(_FIXED.items())
        if name not in names and kind in (None, its_kind)
    ]


def by_id(home: Home, page: int) -> Entry:
    return Entry(*home.db.execute(f"SELECT {_COLUMNS} FROM pages WHERE id = ?", (page,)).fetchone())


def find(home: Home, wanted: str, kind: str | None = None) -> Entry:
    """A page by its path, file name, title, address, or any name of its project."""
    path = wanted.strip().removeprefix(f"{home.memory}/").removeprefix("memory/").removesuffix(".md")
    named = home.db.execute("SELECT page FROM project_names WHERE name = ?", (folded(path),)).fetchone()
    pages = with_fixed_pages(home, kind)
    found = [each for each in pages if path.lower() in (each.name, (each.party or each.name).lower())] or [
        each
        for each in pages
        if folded(path) in (folded(each.title), folded(each.name.split("/")[-1])) or (named and named[0] == each.id)
    ]
    if len(found) > 1:
        raise BadInput(f"{wanted!r} could be {' or '.join(each.name for each in found)}. Give one of those.")
    if not found:
        raise NotFound(
            f"There is no {kind or 'page'} {wanted!r}.",
            step="`steward memory list` shows what there is.",
            web_step="Memory shows what there is.",
        )
    return found[0]


def add_fixed_pages(home: Home) -> None:
    home.db.executemany(
        "INSERT INTO pages (name, kind, title) SELECT ?1, ?2, ?3 WHERE ?1 NOT IN (SELECT name FROM pages)",
        [(name, *rest) for name, rest in _FIXED.items()],
    )


def add(home: Home, kind: str, title: str, *, party: str | None = None, hint: str = "") -> Entry:
    (page,) = home.db.execute(
        "INSERT INTO pages (name, kind, title, party) VALUES (?, ?, ?, ?) RETURNING id",
        (_free_name(home, kind, title, hint), kind, title, party),
    ).fetchone()
    return by_id(home, page)


def retitle(home: Home, page: Entry, title: str) -> Entry:
    same_file = slug(title) == page.name.split("/")[-1]
    name = page.name if same_file else _free_name(home, page.kind, title)
    home.db.execute("UPDATE pages SET name = ?, title = ? WHERE id = ?", (name, title, page.id))
    home.db.execute("UPDATE claims SET page = ? WHERE page = ?", (name, page.name))
    return by_id(home, page.id)


def absorb(home: Home, page: Entry, into: Entry) -> None:
    """Move a page's claims, notes and corrections to another, and remove it."""
    notes = "\n\n".join(filter(None, (into.notes, page.notes)))
    home.db.execute(
        "UPDATE pages SET notes = ?, properties = ?, unsettled = 1 WHERE id = ?",
        (notes, into.properties or page.properties, into.id),
    )
    home.db.execute("UPDATE claims SET page = ? WHERE page = ?", (into.name, page.name))
    for table in ("line_corrections", "project_names", "page_files", "page_revisions"):
        home.db.execute(f"UPDATE OR IGNORE {table} SET page = ? WHERE page = ?", (into.id, page.id))
    remove(home, page)


def remove(home: Home, page: Entry) -> None:
    """Its file goes when the pages are next written."""
    home.db.execute("DELETE FROM claims WHERE page = ?", (page.name,))
    home.db.execute("DELETE FROM pages WHERE id = ?", (page.id,))


def _free_name(home: Home, kind: str, title: str, hint: str = "") -> str:
    """A name that no page has, nor any file of the owner's own."""
    base = f"{_FOLDERS[kind]}/{slug(title)}"
    choices = itertools.chain(
        [base], [f"{base}-{slug(hint)}"] if hint else [], (f"{base}-{n}" for n in itertools.count(2))
    )
    return next(
        name
        for name in choices
        if name not in _FIXED
        and not home.db.execute("SELECT 1 FROM pages WHERE name = ?", (name,)).fetchone()
        and not (home.memory / f"{name}.md").exists()
    )
