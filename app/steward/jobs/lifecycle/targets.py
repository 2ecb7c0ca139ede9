"""Resolving a request to forget: messages by ref, a person, or whatever exclusions cover."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from steward.base.errors import BadInput, NotFound
from steward.evidence import identity_links, messages, parties
from steward.evidence.calendar import events, meetings
from steward.evidence.exclusions import Exclusions
from steward.evidence.owner.identity import load_owner, party_id
from steward.ledger.preferences.rule import channel_subject
from steward.memory import catalogue
from steward.store.home import Home

_HELD = "state != 'forgotten'"
_MENTIONS = """
    SELECT 1 FROM parties WHERE id = ?1 UNION SELECT 1 FROM obligations WHERE counterparty = ?1
    UNION SELECT 1 FROM priorities, json_each(people) WHERE value = ?1"""


@dataclass(frozen=True)
class Target:
    kind: str
    """ref, person or exclusion."""
    messages: list[int]
    people: list[str] = field(default_factory=list)
    channels: list[str] = field(default_factory=list)
    """As preferences name them."""
    histories: list[int] = field(default_factory=list)
    """Other messages whose quoted history names these people."""
    hints: list[str] = field(default_factory=list)
    events: list[str] = field(default_factory=list)
    """Their keys."""


def by_ref(home: Home, refs: Iterable[str]) -> Target:
    found, keys = [], set()
    for ref in map(str.strip, refs):
        if ref.startswith(meetings.REF):
            keys |= events.held(home, meetings.key_of(ref))
            continue
        if not ref.startswith(("mail:", "slack:")) and "@" in ref:
            raise BadInput(f"{ref!r} is not a ref. For a mail, write mail:ID. For a person, use --person ADDRESS.")
        found.append(messages.get(home, ref))
    return Target("ref", sorted({each.id for each in found if each.state != "forgotten"}), events=sorted(keys))


def by_person(home: Home, who: str) -> Target:
    """An address, a Slack id or the name of a page, with every identity that the owner has linked to it."""
    try:
        party = party_id(who)
    except BadInput:
        party = catalogue.find(home, who, "person").party or ""
    identities = identity_links.identities_of(home, party)
    if not identities.isdisjoint(load_owner(home).identities):
        raise BadInput(f"{party} is you. `steward reset` removes everything.")
    if parties.is_forgotten(home, party):
        return Target("person", [])
    sent: list[int] = []
    quoting: list[int] = []
    for each in identities:
        sent += _ids(home, f"sender = ? AND {_HELD}", each)
        quoting += _ids(home, "rest != '' AND instr(lower(rest), ?)", each)
    if not (sent or quoting or home.db.execute(_MENTIONS, (party,)).fetchall() or party in events.people_named(home)):
        raise NotFound(f"Steward has not seen {party}. `steward people` shows everyone's identities.")
    others = {each.first for each in identity_links.suggestions(home) if each.second in identities}
    others |= {each.second for each in identity_links.suggestions(home) if each.first in identities}
    hints = [f"{each} may be the same person, and stays: `steward forget --person {each}`." for each in sorted(others)]
    return Target("person", sorted(sent), sorted(identities), histories=sorted({*quoting} - {*sent}), hints=hints)


def by_exclusion(home: Home, exclusions: Exclusions) -> Target:
    """What these rules would have kept out."""
    people = {
        party
        for party, email in home.db.execute("SELECT id, coalesce(email, '') FROM parties")
        if exclusions.covers_party(party) or exclusions.covers_party(email)
    }
    people |= set(filter(exclusions.covers_party, events.people_named(home)))
    covered, histories, channels = [], [], set()
    for message in map(messages.from_row, home.db.execute(f"SELECT * FROM messages WHERE {_HELD} ORDER BY id")):
        if exclusions.covers(message) or message.sender in people:
            covered.append(message.id)
            channel = message.conversation.removeprefix("slack:")
            if message.venue != "mail" and message.subject and exclusions.covers_channel(channel, message.subject):
                channels.add(channel_subject(message.subject))
        elif exclusions.quoted_in(message):
            histories.append(message.id)
    return Target("exclusion", covered, sorted(people - load_owner(home).identities), sorted(channels), histories)


def _ids(home: Home, where: str, value: str) -> list[int]:
    return [row[0] for row in home.db.execute(f"SELECT id FROM messages WHERE {where}", (value,))]
