"""What was written to each page, kept as fingerprints so that no message's text is copied here."""

import json
from dataclasses import dataclass

from steward.memory.claim_text import digest
from steward.memory.pages.edits import as_written
from steward.memory.pages.page import Page
from steward.memory.pages.parsing import parse
from steward.store.home import Home

KEPT = 30


@dataclass(frozen=True)
class Revision:
    name: str
    lines: dict[str, str]
    cited: dict[str, int]
    """The message behind each line that has one."""


def record(home: Home, page_id: int, page: Page, text: str) -> None:
    """Call this before the file is written: a kill in between leaves the old file, which names its revision."""
    parsed = parse(text)
    cited = {line.marker: line.source.message for line in page.every_line() if line.source}
    # Reading a line's Markdown is slow, and most lines are the same as in the last revision.
    typed = {block.marker: digest("\n".join(block.typed)) for block in parsed.blocks}
    before = _last_fingerprints(home, page_id)
    unchanged = {marker: before[line] for marker, line in typed.items() if marker and line in before}
    written = as_written(parsed, unchanged)
    lines = [(marker, line, cited.get(marker), typed.get(marker)) for marker, line in written.items()]
    home.db.execute(
        "INSERT OR REPLACE INTO page_revisions (page, revision, lines) VALUES (?, ?, ?)",
        (page_id, parsed.revision, json.dumps(lines)),
    )
    home.db.execute(
        "DELETE FROM page_revisions WHERE id IN "
        "(SELECT id FROM page_revisions WHERE page = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
        (page_id, KEPT),
    )


def _last_fingerprints(home: Home, page_id: int) -> dict[str, str]:
    """By the digest of each line as typed. Revisions from before format 26 have no such digests."""
    row = home.db.execute(
        "SELECT lines FROM page_revisions WHERE page = ? ORDER BY id DESC LIMIT 1", (page_id,)
    ).fetchone()
    return {typed[0]: line for _, line, _, *typed in json.loads(row[0]) if typed} if row else {}


def of_page(home: Home, page_id: int) -> list[Revision]:
    """Newest first."""
    rows = home.db.execute("SELECT revision, lines FROM page_revisions WHERE page = ? ORDER BY id DESC", (page_id,))
    return [
        Revision(
            name,
            {marker: line for marker, line, *_ in lines},
            {marker: message for marker, _, message, *_ in lines if message},
        )
        for name, lines in ((name, json.loads(encoded)) for name, encoded in rows)
    ]
