"""Who has a page, and the owner's decisions on who is one person."""

import json
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from steward.base.errors import BadInput, NotFound
from steward.evidence import identity_links
from steward.evidence.names import display_name
from steward.evidence.owner.choosing import party_named
from steward.evidence.owner.identity import load_owner
from steward.evidence.owner.known import known_parties
from steward.memory import catalogue, claims, link_undo, separation
from steward.memory.catalogue import Entry
from steward.memory.trust import trusted_parties
from steward.store import audit, undo_log
from steward.store.home import Home
from steward_protocol.language.words import shortened

KEPT = "messages.state IN ('present', 'cleared') AND NOT bulk"
_AMONG = "IN (SELECT value FROM json_each(?))"
_REGULAR = 3
_A_TEAM = 25
_CIRCLE = 150


@dataclass(frozen=True)
class Person:
    page: str
    name: str
    identities: tuple[str, ...]
    known: bool


def pages_by_party(home: Home) -> dict[str, Entry]:
    groups = identity_links.linked(home)
    return {
        identity: page
        for page in catalogue.entries(home, "person")
        if page.party
        for identity in groups.get(page.party, [page.party])
    }


def list_people(home: Home) -> list[Person]:
    known, groups = known_parties(home), identity_links.linked(home)
    return [
        Person(page.name, page.title, identities, known=not known.isdisjoint(identities))
        for page in catalogue.entries(home, "person")
        if page.party and (identities := tuple(sorted(groups.get(page.party, [page.party]))))
    ]


def affected(home: Home, parties: Iterable[str], pages: Iterable[str]) -> set[str]:
    """These parties and those of these pages, under all their identities."""
    rows = home.db.execute(
        f"SELECT party FROM pages WHERE party IS NOT NULL AND name {_AMONG}", (json.dumps([*pages]),)
    )
    groups = identity_links.linked(home)
    return {each for party in (*parties, *(party for (party,) in rows)) for each in groups.get(party, [party])}


def update_pages(home: Home, among: Collection[str] | None = None) -> None:
    """Give a page to each person who has earned one, and take it from each of whom nothing is left."""
    known, trusted, own = known_parties(home), trusted_parties(home), load_owner(home).identities
    parties = {party for (party,) in home.db.execute("SELECT id FROM parties WHERE id != ''")} - own
    chosen = (json.dumps(sorted(parties if among is None else parties.intersection(among))),)
    pages = catalogue.entries(home, "person")
    looked_at = [page for page in pages if among is None or page.party in among]
    written_to = Counter[str](
        party
        for (party,) in home.db.execute(
            f"SELECT party FROM sent_to JOIN messages ON id = message WHERE party {_AMONG} "
            "AND json_array_length(addressees) <= 5",
            chosen,
        )
    )
    reporters = {
        each for (each,) in home.db.execute(f"SELECT DISTINCT author FROM claims WHERE author {_AMONG}", chosen)
    }
    teammates = {
        sender
        for (sender,) in home.db.execute(
            f"SELECT sender FROM messages WHERE sender {_AMONG} AND {KEPT} AND NOT automatic GROUP BY 1 "
            f"HAVING count(DISTINCT conversation) >= {_REGULAR} OR max(recipients BETWEEN 2 AND {_A_TEAM})",
            chosen,
        )
    }
    heard, earned = set[str](), set[str]()
    room = _CIRCLE - (len(pages) - len(looked_at))
    for sender, conversations in home.db.execute(
        "SELECT sender, count(DISTINCT iif(addressing = 'broadcast', NULL, conversation)) FROM messages "
        f"WHERE sender {_AMONG} AND NOT own AND {KEPT} GROUP BY sender ORDER BY count(*) DESC, sender",
        chosen,
    ):
        heard.add(sender)
        # In a large workspace, someone who only ever posts to channels has to be among the most active.
        familiar = sender in known and (conversations or written_to[sender] or len(earned) < room)
        colleague = sender in trusted and (conversations or sender in teammates)
        if familiar or colleague or conversations + (sender in reporters) >= _REGULAR:
            earned.add(sender)
    earned |= {party for party, count in written_to.items() if count >= 2}
    heard |= earned
    with home.transaction() as db:
        groups = identity_links.linked(home)
        for page in looked_at:
            identities = {each for each in groups.get(page.party or "", [page.party or ""]) if each in parties}
            # The owner's own words keep a page for as long as its person is not forgotten.
            written_in = page.notes or claims.select(home, "page = ? AND message IS NULL", (page.name,))
            if not identities or (not written_in and identities.isdisjoint(heard)):
                catalogue.remove(home, page)
            elif page.party not in identities:
                db.execute("UPDATE pages SET party = ? WHERE id = ?", (min(identities), page.id))
            elif page.title == page.party and (title := _title(home, page.party)) != page.title:
                db.execute("UPDATE pages SET title = ? WHERE id = ?", (title, page.id))
        identity_links.drop_orphans(home)
        paged = set(pages_by_party(home))
        for party in sorted(earned & parties, key=lambda each: (each not in known, "@" not in each, each)):
            if party not in paged:
                _add_page(home, party)
                paged.update(groups.get(party, ()))


def decide(home: Home, first: str, second: str, *, same: bool) -> bool:
    """Record that two identities are, or are not, one person. False when that was already so."""
    pair = sorted({_party(home, first), _party(home, second)})
    if len(pair) == 1:
        raise BadInput("Those are one identity. Give two different addresses or Slack ids.")
    with home.transaction() as db:
        together = pair[1] in identity_links.identities_of(home, pair[0])
        earlier = db.execute("SELECT same FROM identity_links WHERE first = ? AND second = ?", pair).fetchone()
        if together == same and (same or earlier):
            return False
        pages, absorbed_page = pages_by_party(home), None
        identities = sorted({each for party in pair for each in identity_links.identities_of(home, party)})
        before = identity_links.decisions_on(home, identities)
        if together:
            _detach(home, _party(home, second), pages)
        identity_links.record(home, pair[0], pair[1], same=same)
        if same and all(each in pages for each in pair):
            kept, absorbed = sorted((pages[each] for each in pair), key=lambda page: page.id)
            absorbed_page = {"party": absorbed.party, "title": absorbed.title}
            separation.join(home, absorbed, kept)
        undo_log.add_step(
            home,
            link_undo.AREA,
            pair=pair,
            same=same,
            identities=identities,
            before=before,
            after=identity_links.decisions_on(home, identities),
            absorbed=absorbed_page,
        )
        audit.record(home, "identities_linked" if same else "identities_kept_apart")
    return True


def _add_page(home: Home, party: str) -> Entry:
    return catalogue.add(home, "person", _title(home, party), party=party, hint=party.partition("@")[2] or "slack")


def _title(home: Home, party: str) -> str:
    (name,) = home.db.execute("SELECT name FROM parties WHERE id = ?", (party,)).fetchone()
    return shortened(display_name(name, party) if "@" in party else name, 80) or party


def _detach(home: Home, party: str, pages: dict[str, Entry]) -> None:
    """Take one identity out of a person. The rest stay linked, and the page stays with whose it first was."""
    others = identity_links.identities_of(home, party) - {party}
    first = identity_links.unlink(home, party)
    if page := pages.get(party):
        leaving, newly_paged = (others, first) if page.party == party else ({party}, party)
        separation.move_what_is_theirs(home, leaving, page, _add_page(home, newly_paged))


def _party(home: Home, text: str) -> str:
    party = party_named(home, text)
    if party in load_owner(home).identities:
        raise BadInput(f"{party} is you. Add an identity of your own with `steward init --me`.")
    if not home.db.execute("SELECT 1 FROM parties WHERE id = ?", (party,)).fetchone():
        raise NotFound(
            f"Steward has not seen {party}.",
            step="`steward people` shows everyone's identities.",
            web_step="People shows everyone's identities.",
        )
    return party
