"""Which pages are out of date.

Messages and claims are many, so triggers note which pages they touch (`touched`). Whatever else a page shows is cheap
to read for all pages, and is compared with a digest of what the page was last written from.
"""

import json
import time
from collections.abc import Collection
from typing import NamedTuple

import steward
from steward.memory import touched
from steward.memory.catalogue import Entry
from steward.memory.claim_text import digest
from steward.memory.pages.composing import compose
from steward.memory.pages.lines import item_line
from steward.memory.pages.material import Material
from steward.memory.pages.person import PeoplePages
from steward.memory.people import pages_by_party
from steward.store.home import Home

_OVERVIEWS = ("index", "attention", "goals")
# The pages that link to a person's: their projects, and the pages of those who said something about them.
_LINKING = """
    SELECT 'page', pages.name FROM messages JOIN sightings ON message = messages.id
    JOIN project_names USING (name) JOIN pages ON pages.id = page
    WHERE sender IN (SELECT value FROM json_each(:parties))
    UNION SELECT 'author', author FROM claims WHERE page IN (SELECT value FROM json_each(:pages))"""


class Inputs(NamedTuple):
    digest: str
    seen_as: str


def take_changes(home: Home) -> dict[int, int]:
    """Mark the pages that noted changes touch, before their rows are read. Returns the noted messages."""
    with home.transaction() as db:
        everything, pages, authors = (touched.read(home, kind) for kind in ("everything", "page", "author"))
        if everything:
            db.execute("DELETE FROM page_inputs")
            touched.note(home, "message", [each for (each,) in db.execute("SELECT DISTINCT message FROM page_sources")])
        people = pages_by_party(home) if authors else {}
        mark(home, [*pages, *(people[author].name for author in authors if author in people)])
        db.execute(
            "UPDATE page_inputs SET digest = '' WHERE page IN "
            "(SELECT page FROM memory_changes JOIN page_sources ON message = key WHERE kind = 'message')"
        )
        touched.clear(home, "everything", everything)
        touched.clear(home, "page", pages)
        touched.clear(home, "author", authors)
        return touched.read(home, "message")


def mark(home: Home, names: Collection[str]) -> None:
    home.db.execute(
        "UPDATE page_inputs SET digest = '' "
        "WHERE page IN (SELECT id FROM pages WHERE name IN (SELECT value FROM json_each(?)))",
        (json.dumps(list(names)),),
    )


def find(material: Material) -> dict[str, Inputs]:
    """The pages to write, each with what `record` is to be given once it is written."""
    home, now = material.home, _inputs(material)
    rows = home.db.execute("SELECT name, digest, seen_as FROM page_inputs JOIN pages ON id = page")
    before = {name: Inputs(*inputs) for name, *inputs in rows}
    names = {name for name, inputs in now.items() if inputs != before.get(name)}
    shown_otherwise = {name for name in names if name not in before or now[name].seen_as != before[name].seen_as}
    if shown_otherwise and len(names) < len(now):
        parties = [party for party, page in material.people.items() if page.name in shown_otherwise]
        linking = set()
        for kind, key in home.db.execute(
            _LINKING, {"parties": json.dumps(parties), "pages": json.dumps(sorted(shown_otherwise))}
        ):
            linking.add(material.people[key].name if kind == "author" and key in material.people else key)
        names |= linking
    if names:
        mark(home, names)
    return {name: inputs for name, inputs in now.items() if name in names}


def record(home: Home, page: int, inputs: Inputs) -> None:
    home.db.execute("INSERT OR REPLACE INTO page_inputs VALUES (?, ?, ?)", (page, *inputs))


def _inputs(material: Material) -> dict[str, Inputs]:
    people = PeoplePages(material)
    names = material.home.db.execute("SELECT name, page FROM project_names WHERE page IS NOT NULL ORDER BY name")
    shared = digest(ascii((steward.__version__, time.tzname, material.projects, [*map(tuple, names)])))
    coming: dict[str, list[int]] = {}
    for claim in material.upcoming:
        coming.setdefault(claim.page, []).append(claim.id)

    def seen_as(entry: Entry) -> object:
        known = [(each, each in material.known) for each in material.identities(entry)]
        return material.link(entry.name), entry.id, known

    appearances = {name: digest(ascii(seen_as(entry))) for name, entry in material.entries.items()}

    def shown(entry: Entry) -> object:
        if entry.kind in _OVERVIEWS:
            return next(compose(material, [entry]))
        if entry.kind == "patterns":
            return appearances
        items = [item_line(material, item) for item in material.open_on.get(entry.name, [])]
        return items, people.lines_from_elsewhere(entry) if entry.party else None

    return {
        name: Inputs(digest(ascii((shared, entry, coming.get(name), shown(entry)))), appearances[name])
        for name, entry in material.entries.items()
    }
