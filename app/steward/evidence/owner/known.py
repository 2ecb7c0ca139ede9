"""Who is known to the owner. Nothing that a sender writes can put them here."""

from collections.abc import Iterable

from steward.evidence.acquaintance import is_colleague
from steward.evidence.identity_links import linked
from steward.store.home import Home

_KNOWN = """
    WITH RECURSIVE known (id) AS (
        SELECT id FROM parties WHERE written_to OR full_member
        UNION SELECT lower(email) FROM parties WHERE full_member AND email != ''
        UNION SELECT person.value FROM priorities, json_each(people) AS person
        UNION SELECT iif(first = id, second, first) FROM known JOIN identity_links ON same AND id IN (first, second)
    ) SELECT id FROM known"""


def known_parties(home: Home) -> frozenset[str]:
    """Those whom the owner has written to or named, and full members of the owner's Slack workspace.

    A member is known at their profile's address too, and anyone known under every identity that the owner linked.
    A message that failed DMARC is not from a known party, whatever address it shows: callers check that too.
    """
    return frozenset(row[0] for row in home.db.execute(_KNOWN))


def colleagues_among(home: Home, parties: Iterable[str]) -> frozenset[str]:
    """Those in the owner's own mail domain, under any linked identity. They are no strangers, yet not known."""
    own, links = [identity for (identity,) in home.db.execute("SELECT identity FROM owner")], linked(home)
    return frozenset(party for party in parties if any(is_colleague(each, own) for each in links.get(party, [party])))
