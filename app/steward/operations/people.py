"""All that is open with one person."""

from dataclasses import dataclass

from steward.base.errors import NotFound
from steward.evidence import identity_links
from steward.evidence.owner.choosing import name_of
from steward.ledger.listing import Item, list_items
from steward.memory.people import pages_by_party
from steward.store.home import Home


@dataclass(frozen=True)
class Dealings:
    party: str
    name: str
    addresses: list[str]
    has_messages: bool
    page: str | None
    """Their page in memory."""
    items: list[Item]
    """What is still owed either way, under any of their identities."""


def dealings(home: Home, party: str) -> Dealings:
    identities = identity_links.identities_of(home, party)
    items = [item for item in list_items(home, everything=True) if item.counterparty in identities]
    row = home.db.execute("SELECT name FROM parties WHERE id = ?", (party,)).fetchone()
    if not (row or items or "@" in party):  # Someone who was only invited to a meeting has just an address.
        raise NotFound("Steward knows no such person. People lists those that it does.")
    page = pages_by_party(home).get(party)
    return Dealings(
        party=party,
        name=page.title if page else name_of(party, row["name"] if row else ""),
        addresses=sorted(each for each in identities if "@" in each),
        has_messages=row is not None,
        page=page.name if page else None,
        items=[item for item in items if item.status not in ("done", "ignored")],
    )
