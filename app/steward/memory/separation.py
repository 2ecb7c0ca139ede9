"""What goes with whom when the owner separates identities that they had linked."""

import json
from collections.abc import Collection

from steward.evidence import identity_links
from steward.memory import catalogue
from steward.memory.catalogue import Entry
from steward.memory.claim_text import digest
from steward.memory.claims import COPIED_KINDS
from steward.memory.owner_text import paragraphs
from steward.store.home import Home

_AMONG = "(SELECT value FROM json_each(:parties))"
_THEIR_MESSAGES = f"(SELECT id FROM messages WHERE sender IN {_AMONG})"
_BROUGHT = f"(SELECT item FROM brought_to_link WHERE party IN {_AMONG})"


def join(home: Home, page: Entry, into: Entry) -> None:
    """Fold one person's page into another, and record what the owner had written on it. Notes are kept as digests."""
    identities = identity_links.identities_of(home, page.party or "") - {into.party or ""}
    rows = home.db.execute(
        f"SELECT 'c' || id FROM claims WHERE page = :name AND message IS NULL AND kind NOT IN {COPIED_KINDS} "
        "UNION SELECT marker FROM line_corrections WHERE page = :id",
        {"name": page.name, "id": page.id},
    )
    items = {item for (item,) in rows} | {digest(each) for each in (*paragraphs(page.notes), page.properties) if each}
    home.db.executemany(
        "INSERT OR IGNORE INTO brought_to_link VALUES (?, ?)",
        [(page.party, item) for item in items - _brought(home, identities)],
    )
    catalogue.absorb(home, page, into)


def move_what_is_theirs(home: Home, parties: Collection[str], page: Entry, to: Entry) -> None:
    """Move what these identities said, its corrections, and what they brought. The rest stays."""
    named = {"parties": json.dumps(list(parties)), "old": page.name, "new": to.name, "from": page.id, "to": to.id}
    home.db.execute(
        "UPDATE claims SET page = :new WHERE page = :old AND "
        f"(author IN {_AMONG} OR anchor IN {_THEIR_MESSAGES} OR 'c' || id IN {_BROUGHT})",
        named,
    )
    home.db.execute(
        "UPDATE line_corrections SET page = :to WHERE page = :from AND "
        f"(anchor IN {_THEIR_MESSAGES} OR marker IN {_BROUGHT})",
        named,
    )
    brought = _brought(home, parties)
    staying = paragraphs(page.notes)
    theirs = list(dict.fromkeys(each for each in staying if digest(each) in brought))
    for each in theirs:
        # If both pages had this paragraph, the later copy is theirs.
        del staying[max(place for place, other in enumerate(staying) if other == each)]
    left = "\n\n".join(staying) if theirs else page.notes
    properties = ("", page.properties) if digest(page.properties) in brought else (page.properties, "")
    home.db.executemany(
        "UPDATE pages SET notes = ?, properties = ?, unsettled = 1 WHERE id = ?",
        [(left, properties[0], page.id), ("\n\n".join(theirs), properties[1], to.id)],
    )
    home.db.execute("DELETE FROM brought_to_link WHERE party = ?", (to.party,))


def _brought(home: Home, parties: Collection[str]) -> set[str]:
    return {item for (item,) in home.db.execute(f"SELECT * FROM {_BROUGHT}", {"parties": json.dumps(list(parties))})}
