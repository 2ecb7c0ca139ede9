"""What was written to each page, kept as fingerprints so that no message's text is copied here."""

import json
from dataclasses import dataclass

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
    lines = [(marker, line, cited.get(marker)) for marker, line in as_written(parsed).items()]
    home.db.execute(
        "INSERT OR REPLACE INTO page_revisions (page, revision, lines) VALUES (?, ?, ?)",
        (page_id, parsed.revision, json.dumps(lines)),
    )
    home.db.execute(
        "DELETE FROM page_revisions WHERE id IN "
        "(SELECT id FROM page_revisions WHERE page = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
        (page_id, KEPT),
    )


def of_page(home: Home, page_id: int) -> list[Revision]:
    """Newest first."""
    rows = home.db.execute("SELECT revision, lines FROM page_revisions WHERE page = ? ORDER BY id DESC", (page_id,))
    return [
        Revision(
            name,
            {marker: line for marker, line, _ in lines},
            {marker: message for marker, _, message in lines if message},
        )
        for name, lines in ((name, json.loads(encoded)) for name, encoded in rows)
    ]
