"""Attached files as `get` shows them, and the passages of them that bear on a question."""

from collections.abc import Iterable
from dataclasses import dataclass

from steward.base.errors import NotFound
from steward.evidence.attachments import stored
from steward.evidence.attachments.stored import PAGE_END, STATES, Attachment
from steward.evidence.message import StoredMessage
from steward.evidence.parts import UNNAMED
from steward.recall import shards
from steward.store.home import Home

_NOT_COLLECTED = "not collected; `steward policy allow attachments` reads Outlook's"
_PASSAGES_OF_A_MESSAGE = 4
_BEST = """
    SELECT attachment, start, stop FROM {table}(?1) AS hits JOIN search_passages ON id = hits.rowid
    WHERE hits.rowid BETWEEN ?2 AND ?3 AND message = ?4 AND attachment IS NOT NULL ORDER BY rank LIMIT {most}"""


@dataclass(frozen=True)
class Page:
    number: int
    text: str


@dataclass(frozen=True)
class File:
    name: str
    state: str
    """read, cut (read in part), waiting, or why it was not read, such as encrypted."""
    note: str
    """The state in words."""
    size: int | None = None
    unit: str = ""
    """What its pages are: page, sheet or slide. Empty for a file that has none, whose text is all in page 1."""
    pages: tuple[Page, ...] = ()
    """Those that have text."""


def of_message(home: Home, message: StoredMessage, name: str | None = None, from_page: int = 1) -> tuple[File, ...]:
    """With a `name`, only the files of that name."""
    files = [_file(each, from_page) for each in stored.of_message(home, message.id)]
    held = {each.name for each in files}
    for named in message.attachments:
        if named not in held and not named.lower().endswith(".ics"):
            files.append(File(named, "missing", _NOT_COLLECTED if named == UNNAMED else STATES["missing"]))
    chosen = tuple(each for each in files if name is None or each.name.casefold() == name.casefold())
    if name is not None and not chosen:
        names = ", ".join(each.name for each in files)
        raise NotFound(f"{message.ref} has no attachment {name[:200]!r}. It has {names or 'none'}.")
    return chosen


def best_passages(home: Home, message_id: int, phrases: Iterable[str]) -> list[tuple[Attachment, int, int]]:
    """The stretches of a message's files that best match these runs of index words, or else the first."""
    first, last, *opening = home.db.execute(
        "SELECT id, max(id) OVER (), attachment, start, stop FROM search_passages "
        "WHERE message = ? AND attachment IS NOT NULL ORDER BY id LIMIT 1",
        (message_id,),
    ).fetchone() or (None, None)
    if first is None:
        return []
    query = _BEST.format(table=shards.table_of(message_id), most=_PASSAGES_OF_A_MESSAGE)
    rows = home.db.execute(query, (shards.any_of(phrases), first, last, message_id)).fetchall() or [opening]
    files = {each.id: each for each in stored.of_message(home, message_id)}
    return [(files[file], start, stop) for file, start, stop in rows if file in files]


def place_of(home: Home, passage: int) -> str:
    """The file and page that a passage of the index is from. Empty for any other passage."""
    query = "SELECT message, attachment, start FROM search_passages WHERE id = ? AND attachment IS NOT NULL"
    if not (row := home.db.execute(query, (passage,)).fetchone()):
        return ""
    message, file, start = row
    return next((each.place(start) for each in stored.of_message(home, message) if each.id == file), "")


def _file(held: Attachment, from_page: int) -> File:
    numbered = enumerate(held.text.split(PAGE_END), 1)
    pages = tuple(Page(number, text) for number, text in numbered if text and number >= from_page)
    return File(held.name, held.state, STATES[held.state], held.size or None, held.unit, pages)
