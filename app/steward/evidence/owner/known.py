"""Who is known to the owner. Nothing that a sender writes can put them here."""

from collections.abc import Iterable

from steward.base.errors import BadInput
from steward.evidence.acquaintance import is_colleague
from steward.evidence.identity_links import linked
from steward.evidence.owner.identity import party_id
from steward.store.home import Home
from steward_protocol.language.words import folded_words

_MOST_NAMED = 5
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


def party_named(home: Home, text: str) -> str:
    """The party that the owner means by an address, a Slack id, or a name that only one person has."""
    try:
        return party_id(text)
    except BadInput:
        wanted = set(folded_words(text))
    everyone = home.db.execute("SELECT id, name FROM parties WHERE id NOT IN (SELECT identity FROM owner) ORDER BY id")
    matching = [party for party, name in everyone if wanted and wanted <= set(folded_words(name))]
    if not matching:
        raise BadInput(f"Nobody here is called {text!r}. Give a mail address or a Slack member id, such as U012AB3CD.")
    if not linked(home).get(matching[0], frozenset(matching[:1])).issuperset(matching):
        raise BadInput(f"{text!r} could be {' or '.join(matching[:_MOST_NAMED])}. Give the one that you mean.")
    return str(matching[0])
