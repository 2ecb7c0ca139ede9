"""Read-only copies of the messages that pages cite, so that a source opens in any editor. No others are copied."""

import os
from collections.abc import Collection
from pathlib import Path

from steward.evidence import messages
from steward.evidence.message import StoredMessage
from steward.memory import claims
from steward.memory.pages.markdown import source_text
from steward.memory.pages.page import Page
from steward.store.home import Home
from steward_protocol.files import write_atomically

FOLDER = "sources"
_MOST_COPIED = 6000


def path_of(home: Home, message: int) -> Path:
    return home.memory / FOLDER / f"{message}.md"


def record(home: Home, page_id: int, page: Page) -> None:
    """Note what a page's file cites, in the caller's transaction."""
    now = {line.source.message for line in page.every_line() if line.source and line.source.message}
    before = {message for (message,) in home.db.execute("SELECT message FROM page_sources WHERE page = ?", (page_id,))}
    home.db.executemany("INSERT INTO page_sources VALUES (?, ?)", [(page_id, each) for each in now - before])
    home.db.executemany(
        "DELETE FROM page_sources WHERE page = ? AND message = ?", [(page_id, each) for each in before - now]
    )


def update_copies(home: Home, changed: Collection[int]) -> None:
    """Write again the copies of these messages, write those that are missing, and remove those that no page cites."""
    cited, copied = _cited(home), _copied(home)
    for message in sorted(cited.intersection(changed) | (cited - copied)):
        _write_copy(home, *messages.by_id(home, [message]))
    for message in copied - cited:
        path_of(home, message).unlink(missing_ok=True)


def misplaced(home: Home) -> set[int]:
    """The messages that are cited and have no copy, or have a copy and are not cited."""
    return _cited(home) ^ _copied(home)


def _cited(home: Home) -> set[int]:
    return {message for (message,) in home.db.execute("SELECT DISTINCT message FROM page_sources")}


def _copied(home: Home) -> set[int]:
    names = next(os.walk(home.memory / FOLDER), ("", [], []))[2]
    stems = (name.removesuffix(".md") for name in names if name.endswith(".md"))
    return {int(stem) for stem in stems if stem.isdecimal() and len(stem) < 19}


def _write_copy(home: Home, message: StoredMessage) -> None:
    quotes = [claim.quote for claim in claims.select(home, "message = ?", (message.id,))]
    shown = message.text[:_MOST_COPIED]
    flat = " ".join(shown.split())
    text = "\n\n".join(filter(None, [shown, *(each for each in dict.fromkeys(quotes) if each not in flat)]))
    path, content = path_of(home, message.id), source_text(message, text).encode()
    if not path.is_file() or path.read_bytes() != content:
        write_atomically(path, content)
        path.chmod(0o400)
