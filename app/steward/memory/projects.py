"""Projects and the names that they go by."""

from collections import defaultdict
from dataclasses import dataclass

from steward.memory import catalogue
from steward.memory.catalogue import Entry
from steward.store.home import Home
from steward_protocol.language.words import folded


@dataclass(frozen=True)
class Project:
    id: int
    page: str
    name: str
    aliases: tuple[str, ...]
    former_names: tuple[str, ...]

    @property
    def all_names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases, *self.former_names)


def list_projects(home: Home) -> list[Project]:
    others: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
    for page, former, written in home.db.execute("SELECT page, former, written FROM project_names ORDER BY name"):
        others[page, former].append(written)
    return [
        Project(
            page.id,
            page.name,
            page.title,
            aliases=tuple(name for name in others[page.id, 0] if folded(name) != folded(page.title)),
            former_names=tuple(others[page.id, 1]),
        )
        for page in catalogue.entries(home, "project")
        if page.name != catalogue.OTHER_MATTERS
    ]


def page_named(home: Home, name: str) -> Entry | None:
    row = home.db.execute("SELECT page FROM project_names WHERE name = ?", (folded(name),)).fetchone()
    return catalogue.by_id(home, row[0]) if row and row[0] else None


def give_name(home: Home, page: Entry, name: str, *, former: bool = False, by_owner: bool = False) -> None:
    home.db.execute(
        "INSERT INTO project_names VALUES (?1, ?2, ?3, ?4, ?5) "
        "ON CONFLICT DO UPDATE SET page = ?2, written = ?3, former = ?4, by_owner = max(by_owner, ?5)",
        (folded(name), page.id, name, former, by_owner),
    )


def start(home: Home, name: str, *, by_owner: bool = False) -> Entry:
    page = catalogue.add(home, "project", name)
    give_name(home, page, name, by_owner=by_owner)
    return page


def rename(home: Home, page: Entry, name: str, *, by_owner: bool = False) -> Entry:
    """The old name is kept as a former one, so that messages which use it still find the page."""
    give_name(home, page, page.title, former=True)
    give_name(home, page, name, by_owner=by_owner)
    return catalogue.retitle(home, page, name)
