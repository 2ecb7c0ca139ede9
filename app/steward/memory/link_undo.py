"""Taking back a decision on who is one person: the links, and the pages that it joined or parted."""

from collections.abc import Iterable
from typing import Any

from steward.base.errors import Refused
from steward.evidence import identity_links
from steward.memory import catalogue, separation
from steward.memory.catalogue import Entry
from steward.store import audit, undo_log
from steward.store.home import Home

AREA = "people"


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
            separation.join(home, both[1], both[0])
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
    identities = identity_links.identities_of(home, absorbed["party"])
    if joined.party not in identities:
        page = catalogue.add(home, "person", absorbed["title"], party=absorbed["party"])
        separation.move_what_is_theirs(home, identities, joined, page)
