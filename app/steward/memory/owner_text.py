"""Page notes and reworded lines, copied into claims so that search and `ask` find them. No page lists the copies."""

import re

from steward.memory.claim_text import digest
from steward.memory.claims import COPIED_KINDS, LINE_EDIT, PAGE_NOTE
from steward.store.home import Home
from steward.store.keys import OWNER


def paragraphs(notes: str) -> list[str]:
    return [each for each in re.split(r"\n\s*\n", notes) if each.strip()]


def update_copies(home: Home) -> None:
    now = home.now().timestamp()
    wanted = {
        (page, PAGE_NOTE, title, " ".join(paragraph.split()), None): now
        for page, title, notes in home.db.execute("SELECT name, title, notes FROM pages WHERE notes != ''")
        for paragraph in paragraphs(notes)
    }
    for page, title, text, anchor, at in home.db.execute(
        "SELECT name, title, text, iif(marker GLOB 'm*', anchor, NULL), at FROM line_corrections "
        "JOIN pages ON id = page WHERE text != '' AND (anchor IS NULL OR marker GLOB 'm*')"
    ):
        wanted[page, LINE_EDIT, title, text, anchor] = at
    rows = home.db.execute(
        f"SELECT id, page, kind, topic, text, anchor FROM claims WHERE message IS NULL AND kind IN {COPIED_KINDS}"
    )
    outdated = [(claim,) for claim, *copy in rows.fetchall() if wanted.pop(tuple(copy), None) is None]
    if not (outdated or wanted):
        return
    with home.transaction() as db:
        db.executemany("DELETE FROM claims WHERE id = ?", outdated)
        # A copy that `borrows` is erased with the message, as the reworded line is.
        db.executemany(
            "INSERT INTO claims (page, kind, topic, text, anchor, key, said_at, author, trust, borrows) "
            "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, 'owner', ?5 IS NOT NULL)",
            [(*copy, f"{copy[1]} {digest(copy[3])}", at, OWNER) for copy, at in wanted.items()],
        )
