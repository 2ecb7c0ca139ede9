"""Taking back a decision on who is one person: the links, and the pages that it joined or parted."""

import json
from collections.abc import Iterable
from typing import Any

from steward.base.errors import Refused
from steward.evidence import identity_links
from steward.memory import catalogue
from steward.memory.catalogue import Entry
from steward.memory.pages.parsing import fingerprint
from steward.store import audit, undo_log
from steward.store.home import Home

AREA = "people"
_AMONG = "IN (SELECT value FROM json_each(?))"


def describe(home: Home, page: Entry) -> dict[str, object]:
    """What belongs to a page that is about to be absorbed. Its notes are known by their digests."""
    claims = home.db.execute("SELECT id FROM claims WHERE page = ?", (page.name,))
    markers = home.db.execute("SELECT marker FROM line_corrections WHERE page = ?", (page.id,))
    return {
        "party": page.party,
        "title": page.title,
        "notes": [fingerprint(each) for each in page.notes.split("\n\n")],
        "claims": [claim for (claim,) in claims],
        "markers": [marker for (marker,) in markers],
    }


def take_back(home: Home, step: int) -> str:
    made = undo_log.details_of(home, step)
    first, second = made["pair"]
    if _links(identity_links.decisions_on(home, made["identities"])) != _links(made["after"]):
        raise Refused(
            f"The links of {first} or {second} have changed since.",
            step="Undo that first, or use `steward people link` or `separate`.",
            web_step="Undo that first, or decide afresh.",
        )
    identity_links.replace_decisions(home, made["identities"], made["before"])
    pages = [_pages_of(home, identity_links.identities_of(home, each)) for each in (first, second)]
    if second in identity_links.identities_of(home, first):
        if len(both := sorted(pages[0], key=lambda page: page.id)) > 1:
            catalogue.absorb(home, both[1], both[0])
        standing = "are one person again"
    else:
        if made["absorbed"] and len(joined := pages[0] + pages[1]) == 1:
            _part(home, joined[0], made["absorbed"])
        standing = "are no longer linked" if made["same"] else "may be suggested as one person again"
    audit.record(home, "identity_decision_undone", correction=step)
    return f"{first} and {second} {standing}."


def _links(decisions: Iterable[Iterable[object]]) -> set[tuple[object, ...]]:
    return {(first, second) for first, second, same in decisions if same}


def _pages_of(home: Home, identities: frozenset[str]) -> list[Entry]:
    return [page for page in catalogue.entries(home, "person") if page.party in identities]


def _part(home: Home, joined: Entry, absorbed: dict[str, Any]) -> None:
    """Give the absorbed page back its claims, notes and corrections, and what its person has said since."""
    db, identities = home.db, identity_links.identities_of(home, absorbed["party"])
    if joined.party in identities:
        return
    page = catalogue.add(home, "person", absorbed["title"], party=absorbed["party"])
    claims = (page.name, joined.name, json.dumps(absorbed["claims"]), json.dumps(sorted(identities)))
    db.execute(f"UPDATE claims SET page = ? WHERE page = ? AND (id {_AMONG} OR author {_AMONG})", claims)
    markers = (page.id, joined.id, json.dumps(absorbed["markers"]))
    db.execute(f"UPDATE line_corrections SET page = ? WHERE page = ? AND marker {_AMONG}", markers)
    staying, leaving = joined.notes.split("\n\n"), []
    for digest in absorbed["notes"]:
        if places := [place for place, each in enumerate(staying) if fingerprint(each) == digest]:
            leaving.append(staying.pop(places[-1]))
    for each, notes in ((joined, staying), (page, leaving)):
        db.execute("UPDATE pages SET notes = ?, unsettled = 1 WHERE id = ?", ("\n\n".join(notes), each.id))
