"""Identity links: which addresses and Slack ids are one person. Steward suggests; only the owner decides."""

import itertools
import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from steward.store.home import Home
from steward_protocol.language.words import folded

_MOST_NAMESAKES = 6
_AMONG = "WHERE first IN (SELECT value FROM json_each(?1)) AND second IN (SELECT value FROM json_each(?1))"

Decision = tuple[str, str, bool]


@dataclass(frozen=True)
class Suggestion:
    first: str
    second: str
    name: str
    reason: str
    """profile (a Slack profile gives that address) or name (the full names are the same)."""


def linked(home: Home) -> dict[str, frozenset[str]]:
    """Each identity that has a confirmed link, with all of that person's identities."""
    groups: dict[str, frozenset[str]] = {}
    for first, second in home.db.execute("SELECT first, second FROM identity_links WHERE same"):
        group = groups.get(first, frozenset([first])) | groups.get(second, frozenset([second]))
        groups |= dict.fromkeys(group, group)
    return groups


def identities_of(home: Home, party: str) -> frozenset[str]:
    """`party`, and whatever the owner has confirmed to be the same person."""
    return linked(home).get(party, frozenset([party]))


def record(home: Home, first: str, second: str, *, same: bool) -> None:
    """Store the owner's decision on two identities, given in sorted order."""
    home.db.execute("INSERT OR REPLACE INTO identity_links VALUES (?, ?, ?)", (first, second, same))


def decisions_on(home: Home, identities: Iterable[str]) -> list[Decision]:
    """The decisions among these identities, and their links to any other."""
    everyone = sorted({each for party in identities for each in identities_of(home, party)})
    return [tuple(row) for row in home.db.execute(f"SELECT * FROM identity_links {_AMONG}", (json.dumps(everyone),))]


def replace_decisions(home: Home, identities: list[str], decisions: Iterable[Decision]) -> None:
    home.db.execute(f"DELETE FROM identity_links {_AMONG}", (json.dumps(identities),))
    for first, second, same in decisions:
        record(home, first, second, same=same)


def unlink(home: Home, party: str) -> str:
    """Take one identity out of a person. The others stay linked, and the first of them is returned."""
    first, *others = sorted(identities_of(home, party) - {party})
    home.db.execute("DELETE FROM identity_links WHERE same AND ? IN (first, second)", (party,))
    for other in others:
        record(home, first, other, same=True)
    return first


def drop_orphans(home: Home) -> None:
    """Delete the decisions on identities that are no longer stored."""
    for side in ("first", "second"):
        home.db.execute(f"DELETE FROM identity_links WHERE {side} NOT IN (SELECT id FROM parties)")


def suggestions(home: Home) -> list[Suggestion]:
    """Undecided pairs, of which at least one has a page. Names that are merely alike are never suggested."""
    parties = {
        party: (name, email)
        for party, name, email in home.db.execute(
            "SELECT id, name, lower(email) FROM parties WHERE id IN (SELECT value FROM json_each(?)) "
            "AND id NOT IN (SELECT identity FROM owner) "
            "AND (written_to OR EXISTS (SELECT 1 FROM messages WHERE sender = parties.id AND NOT bulk "
            "AND state IN ('present', 'cleared'))) ORDER BY id",
            (json.dumps(_sharing_a_name_or_address(home)),),
        )
    }
    namesakes = defaultdict(list)
    for party, (name, _) in parties.items():
        if " " in folded(name) and "@" not in name:
            namesakes[folded(name)].append(party)
    reasons = {
        pair: "name"
        for group in namesakes.values()
        if len(group) <= _MOST_NAMESAKES
        for pair in itertools.combinations(group, 2)
    }
    reasons |= {
        (min(party, email), max(party, email)): "profile"
        for party, (_, email) in parties.items()
        if email in parties and email != party
    }
    groups = linked(home)

    def person(party: str) -> frozenset[str]:
        return groups.get(party, frozenset([party]))

    decided = {frozenset(map(person, pair)) for pair in home.db.execute("SELECT first, second FROM identity_links")}
    paged = {person(party) for (party,) in home.db.execute("SELECT party FROM pages WHERE party IS NOT NULL")}
    found = []
    for (first, second), reason in sorted(reasons.items(), key=lambda each: (each[1] != "profile", each[0])):
        pair = frozenset((person(first), person(second)))
        if len(pair) == 2 and pair not in decided and pair & paged:
            decided.add(pair)
            found.append(Suggestion(first, second, parties[first][0] or parties[second][0], reason))
    return sorted(found, key=lambda each: each.name)


def _sharing_a_name_or_address(home: Home) -> list[str]:
    """Few parties do, and only their messages need be looked at."""
    by_name, found = defaultdict(list), []
    for party, name, email in home.db.execute("SELECT id, name, lower(email) FROM parties"):
        by_name[folded(name)].append(party)
        found += [party, email] if email else []
    return found + [party for name, group in by_name.items() if " " in name and len(group) > 1 for party in group]
