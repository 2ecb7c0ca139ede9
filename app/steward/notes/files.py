"""Notes as Markdown. The home owner's are kept as read-only files in memory/notes/."""

import functools
from pathlib import Path

import jinja2

from steward.files import write_atomically
from steward.home import Home
from steward.memory.claims import NOTES
from steward.memory.pages.markdown import fenced, inert
from steward.notes import listing, note
from steward.notes.caller import OWNER, Caller

_HEADER = "---\ntype: note\n---\n"


def markdown(home: Home, caller: Caller, *, name: str) -> str:
    """A note with its history and questions, as a Markdown page."""
    return _HEADER + _template().render(vars(listing.show(home, caller, name=name)))


def write(home: Home, caller: Caller, name: str) -> None:
    """Bring one note's file up to date. Those behind other walls have none."""
    if caller.wall == OWNER.wall:
        with home.lock("pages"):
            _write(home, name)


def rewrite(home: Home) -> int:
    """Make the folder match the rows, leaving alone any file that is not Steward's. Returns how many files changed."""
    with home.lock("pages"):
        names = {each.name for each in note.select(home, OWNER, "1")}
        others = set((home.memory / NOTES).glob("*.md")) - {path_of(home, name) for name in names}
        stale = [path for path in others if path.is_file() and path.read_bytes().startswith(_HEADER.encode())]
        for path in stale:
            path.unlink()
        return len(stale) + sum(_write(home, name) for name in names)


def path_of(home: Home, name: str) -> Path:
    return home.memory / NOTES / f"{name.replace('/', '+')}.md"


def _write(home: Home, name: str) -> bool:
    path, content = path_of(home, name), markdown(home, OWNER, name=name).encode()
    if path.exists() and path.read_bytes() == content:
        return False
    home.memory.mkdir(mode=0o700, exist_ok=True)
    write_atomically(path, content)
    path.chmod(0o400)
    return True


@functools.cache
def _template() -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(
        loader=loader, trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined
    )
    environment.filters.update(inert=inert, fenced=fenced)
    return environment.get_template("note.md.j2")
