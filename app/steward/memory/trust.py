"""Whose word memory takes."""

from steward.evidence.acquaintance import is_colleague
from steward.evidence.owner.known import known_parties
from steward.store.home import Home


def trusted_parties(home: Home) -> frozenset[str]:
    """Known people and colleagues. Callers also check that a message did not fail DMARC."""
    own = [identity for (identity,) in home.db.execute("SELECT identity FROM owner")]
    parties = home.db.execute("SELECT id FROM parties WHERE NOT (written_to OR full_member)")
    return known_parties(home) | {party for (party,) in parties if is_colleague(party, own)}
