"""Who a name in a query or a filter means."""

from collections import defaultdict
from collections.abc import Iterable

from steward.base.errors import NotFound
from steward.evidence import identity_links
from steward.recall.words import index_words
from steward.store.home import Home


class Names:
    """Senders by their full name, each part of it, and their address, all as `words` joined by spaces."""

    def __init__(self, senders: Iterable[tuple[str, str]]) -> None:
        self._parties: defaultdict[str, set[str]] = defaultdict(set)
        for party, name in senders:
            parts = [] if "@" in name else index_words(name)
            for written in (" ".join(parts), " ".join(index_words(party)), *(part for part in parts if len(part) > 1)):
                self._parties[written].add(party)

    def parties(self, written: str) -> frozenset[str]:
        return frozenset(self._parties.get(written, ()))


def with_links(home: Home, parties: frozenset[str]) -> frozenset[str]:
    """These identities, and those that the owner has confirmed to be the same people."""
    groups = identity_links.linked(home)
    return parties.union(*(groups.get(party, ()) for party in parties))


def resolve(home: Home, person: str) -> frozenset[str]:
    """The identities meant by an address, a Slack id, `me`, or a name in whole or part."""
    typed = person.strip().lower()
    if typed == "me":
        return frozenset(row[0] for row in home.db.execute("SELECT identity FROM owner"))
    known = home.db.execute("SELECT id, name FROM parties UNION SELECT identity, name FROM owner").fetchall()
    parts = set(index_words(person))
    found = [party for party, _ in known if party.lower() == typed]
    found = found or [party for party, name in known if parts and parts <= set(index_words(name))]
    if not found:
        raise NotFound(
            f"Nobody is known as {person!r}.",
            step="Give a name, an address or a Slack id; see `steward people`.",
            web_step="Give a name, an address or a Slack id; see People.",
        )
    return with_links(home, frozenset(found))
