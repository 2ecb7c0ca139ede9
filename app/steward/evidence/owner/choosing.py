"""Choosing a person by name, so that the owner never needs a Slack id."""

from collections import Counter

from steward.base.errors import BadInput
from steward.evidence import identity_links
from steward.evidence.names import display_name
from steward.evidence.owner.identity import party_id
from steward.store.home import Home
from steward_protocol.language.words import folded, folded_words

_MOST_NAMED = 5


def name_of(party: str, written: str) -> str:
    return display_name(written, party) if "@" in party else written or party


def labels(home: Home) -> dict[str, str]:
    """Each party's label, the closest to the owner first. It is their name, with more only where people share one."""
    groups = identity_links.linked(home)
    rows = home.db.execute(
        "SELECT id, name FROM parties WHERE id NOT IN (SELECT identity FROM owner) "
        "ORDER BY written_to DESC, full_member DESC, instr(id, '@') = 0, id"
    ).fetchall()
    first_of: dict[frozenset[str], tuple[str, str]] = {}
    for party, name in rows:
        first_of.setdefault(groups.get(party, frozenset([party])), (party, name_of(party, name)))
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


def party_named(home: Home, text: str) -> str:
    """The party meant by an address, a Slack id, a label, or part of a name that only one person has."""
    try:
        return party_id(text)
    except BadInput:
        wanted = set(folded_words(text))
    labelled, written = labels(home), dict(home.db.execute("SELECT id, name FROM parties").fetchall())
    parties = {label: party for party, label in reversed(labelled.items())}
    if party := parties.get(text := text.strip()):
        return party
    names = {party: f"{label.partition('<')[0]} {written.get(party, '')}" for party, label in labelled.items()}
    matching = sorted({labelled[party] for party in names if wanted and wanted <= set(folded_words(names[party]))})
    if not matching:
        raise BadInput(f"Nobody here is called {text!r}. Check the name, or give a mail address.")
    if len(matching) > 1:
        raise BadInput(f"{text!r} could be {' or '.join(matching[:_MOST_NAMED])}. Give the one that you mean.")
    return parties[matching[0]]
