"""Whose word memory takes."""

from steward.evidence.owner.known import colleagues_among, known_parties
from steward.store.home import Home


def trusted_parties(home: Home) -> frozenset[str]:
    """Known people and colleagues. Callers also check that a message did not fail DMARC."""
    parties = home.db.execute("SELECT id FROM parties WHERE NOT (written_to OR full_member)")
    return known_parties(home) | colleagues_among(home, [party for (party,) in parties])
