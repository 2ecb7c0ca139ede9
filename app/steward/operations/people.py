"""People by name: choosing one from a list, and all that is open with them."""

from collections import Counter
from dataclasses import dataclass

from steward.base.errors import BadInput, NotFound
from steward.evidence import identity_links
from steward.evidence.names import display_name
from steward.evidence.owner.identity import party_id
from steward.ledger.listing import Item, list_items
from steward.memory.people import pages_by_party
from steward.store.home import Home
from steward_protocol.language.words import folded, folded_words

_MOST_NAMED = 5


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


def labels(home: Home) -> dict[str, str]:
    """Each party's label, the closest to the owner first. It is their name, with more only where people share one."""
    groups = identity_links.linked(home)
    rows = home.db.execute(
        "SELECT id, name FROM parties WHERE id NOT IN (SELECT identity FROM owner) "
        "ORDER BY written_to DESC, full_member DESC, instr(id, '@') = 0, id"
    ).fetchall()
    first_of: dict[frozenset[str], tuple[str, str]] = {}
    for party, name in rows:
        first_of.setdefault(groups.get(party, frozenset([party])), (party, _name(party, name)))
    sharing = Counter(folded(name) for _, name in first_of.values())
    in_slack: Counter[str] = Counter()
    found: dict[str, str] = {}
    for identities, (party, name) in first_of.items():
        label, key = name, folded(name)
        if sharing[key] > 1 and "@" in party:
            label = f"{name} <{party}>"
        elif sharing[key] > 1:
            in_slack[key] += 1
            label = f"{name} (Slack)" if in_slack[key] == 1 else f"{name} (Slack {in_slack[key]})"
        found |= dict.fromkeys([party, *sorted(identities)], label)
    return found


def picked(home: Home, text: str) -> str:
    """The party meant by a label, an address, or part of a name that only one person has."""
    parties = {label: party for party, label in reversed(labels(home).items())}
    if party := parties.get(text := text.strip()):
        return party
    try:
        return party_id(text)
    except BadInput:
        wanted = set(folded_words(text))
    matching = sorted(label for label in parties if wanted and wanted <= set(folded_words(label.partition("<")[0])))
    if not matching:
        raise BadInput(f"Nobody here is called {text!r}. Choose a name from the list, or give a mail address.")
    if len(matching) > 1:
        raise BadInput(f"{text!r} could be {' or '.join(matching[:_MOST_NAMED])}. Give the one that you mean.")
    return parties[matching[0]]


def dealings(home: Home, party: str) -> Dealings:
    identities = identity_links.identities_of(home, party)
    items = [item for item in list_items(home, everything=True) if item.counterparty in identities]
    row = home.db.execute("SELECT name FROM parties WHERE id = ?", (party,)).fetchone()
    if not (row or items or "@" in party):  # Someone who was only invited to a meeting has just an address.
        raise NotFound("Steward knows no such person. People lists those that it does.")
    page = pages_by_party(home).get(party)
    return Dealings(
        party=party,
        name=page.title if page else _name(party, row["name"] if row else ""),
        addresses=sorted(each for each in identities if "@" in each),
        has_messages=row is not None,
        page=page.name if page else None,
        items=[item for item in items if item.status not in ("done", "ignored")],
    )


def _name(party: str, written: str) -> str:
    return display_name(written, party) if "@" in party else written or party
