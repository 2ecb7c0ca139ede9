"""Who is known to the owner. Nothing that a sender writes can put them here."""

from steward.home import Home


def known_parties(home: Home) -> frozenset[str]:
    """Those whom the owner has written to or named, and full members of the owner's Slack workspace.

    A message that failed DMARC is not from a known party, whatever address it shows: callers check that too.
    """
    rows = home.db.execute(
        "SELECT id FROM parties WHERE written_to OR full_member "
        "UNION SELECT person.value FROM priorities, json_each(people) AS person"
    )
    return frozenset(row[0] for row in rows)
