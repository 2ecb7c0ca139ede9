"""Read-only copies of the messages that pages cite, so that a source opens in any editor. No others are copied."""

from collections.abc import Collection
from pathlib import Path

from steward.evidence import messages
from steward.memory import claims
from steward.memory.pages.markdown import source_text
from steward.store.home import Home
from steward_protocol.files import write_atomically

FOLDER = "sources"
_MOST_COPIED = 6000


def path_of(home: Home, message: int) -> Path:
    return home.memory / FOLDER / f"{message}.md"


def write_copies(home: Home, cited: Collection[int]) -> None:
    for message in messages.by_id(home, cited):
        quotes = [claim.quote for claim in claims.select(home, "message = ?", (message.id,))]
        shown = message.text[:_MOST_COPIED]
        flat = " ".join(shown.split())
        text = "\n\n".join(filter(None, [shown, *(each for each in dict.fromkeys(quotes) if each not in flat)]))
        path, content = path_of(home, message.id), source_text(message, text).encode()
        if not path.is_file() or path.read_bytes() != content:
            write_atomically(path, content)
            path.chmod(0o400)


def remove_other_copies(home: Home, cited: Collection[int]) -> None:
    for path in (home.memory / FOLDER).glob("*.md"):
        if path.stem.isdecimal() and int(path.stem) not in cited:
            path.unlink()
