"""Notes as Markdown. The home owner's are kept as read-only files in memory/notes/."""

import functools
import itertools
from pathlib import Path

import jinja2

from steward.memory.claims import NOTES
from steward.memory.notes import listing, seal
from steward.memory.pages.markdown import fenced, inert
from steward.store.caller import OWNER, Caller
from steward.store.home import Home
from steward_protocol.files import write_atomically

_HEADER = "---\ntype: note\n---\n"
_EDITED = "edited"
# Saving, adopting, erasing, asking and resolving each change one of these numbers.
_VERSIONS = """
    SELECT key, printf(
        '%d.%d.%d.%d.%d', max(id), sum(trust = 'owner'), sum(state = 'retracted'),
        (SELECT count(*) FROM note_questions WHERE wall = :wall AND note = key),
        (SELECT count(*) FROM note_question_steps WHERE wall = :wall
            AND question IN (SELECT id FROM note_questions WHERE wall = :wall AND note = key))
    )
    FROM claims WHERE page = :page AND wall = :wall AND {which} GROUP BY key"""


def markdown(home: Home, caller: Caller, *, name: str) -> str:
    """A note with its history and questions, as a Markdown page."""
    return _HEADER + _template().render(vars(listing.show(home, caller, name=name)))


def write(home: Home, caller: Caller, name: str) -> None:
    """Bring one note's file up to date. Those behind other walls have none."""
    if caller.wall == OWNER.wall:
        with home.lock("pages"):
            _write(home, name, _versions(home, name)[name])


def rewrite(home: Home, *, only_outdated: bool = False) -> int:
    """Make the folder match the rows, and lose nothing that the owner typed. Returns how many files changed."""
    with home.lock("pages"):
        versions = _versions(home)
        others = set((home.memory / NOTES).glob("*.md")) - {path_of(home, name) for name in versions}
        strays = [path for path in others if seal.version_in(path)]
        for path in strays:
            path.unlink()
        return len(strays) + sum(
            _write(home, name, version)
            for name, version in versions.items()
            if not only_outdated or seal.version_in(path_of(home, name)) != version
        )


def unread_edits(home: Home) -> list[str]:
    """What to tell the owner about each edited file that was moved aside."""
    return [
        f"Steward does not read edits to a note's file, so it kept yours as {path}. Save the new words with "
        f"`steward remember --name {path.stem.partition('~')[0].replace('+', '/')} TEXT`, then delete that file."
        for path in sorted((home.memory / NOTES / _EDITED).glob("*.md"))
    ]


def path_of(home: Home, name: str) -> Path:
    return home.memory / NOTES / f"{name.replace('/', '+')}.md"


def _versions(home: Home, name: str | None = None) -> dict[str, str]:
    query = _VERSIONS.format(which="1" if name is None else "key = :name")
    return dict(home.db.execute(query, {"page": NOTES, "wall": OWNER.wall, "name": name}).fetchall())


def _write(home: Home, name: str, version: str) -> bool:
    path, content = path_of(home, name), seal.sealed(markdown(home, OWNER, name=name), version).encode()
    if path.exists() and not seal.version_in(path):
        _move_aside(path)
    elif path.exists() and path.read_bytes() == content:
        return False
    home.memory.mkdir(mode=0o700, exist_ok=True)
    write_atomically(path, content)
    path.chmod(0o400)
    return True


def _move_aside(path: Path) -> None:
    folder = path.with_name(_EDITED)
    folder.mkdir(mode=0o700, exist_ok=True)
    places = (folder / f"{path.stem}~{number}.md" for number in itertools.count(1))
    path.rename(next(place for place in places if not place.exists()))


@functools.cache
def _template() -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(
        loader=loader, trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined
    )
    environment.filters.update(inert=inert, fenced=fenced)
    return environment.get_template("note.md.j2")
