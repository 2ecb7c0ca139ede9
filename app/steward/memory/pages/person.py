"""A person's page."""

import json
from collections import defaultdict
from functools import cached_property

from steward.base.text import count
from steward.evidence import identity_links, messages
from steward.evidence.acquaintance import is_public_provider
from steward.evidence.message import StoredMessage
from steward.evidence.threads import without_prefixes
from steward.memory.catalogue import Entry
from steward.memory.claim_text import digest, opening_of
from steward.memory.claims import Claim
from steward.memory.pages.lines import MOST_OPEN, claim_elsewhere, claim_sections, first_items, left_out, related_lines
from steward.memory.pages.material import Material
from steward.memory.pages.page import Line, Section
from steward.memory.people import KEPT
from steward_protocol.language.words import folded, shortened

_MOST_RECENT = 5
_MOST_TOPICS = 8
_MOST_WEIGHED = 25
_BYTES_OF_SUBSTANCE = 30


class PeoplePages:
    def __init__(self, material: Material) -> None:
        self._material = material
        self._db = material.home.db

    def sections(self, page: Entry) -> list[Section]:
        material = self._material
        identities = material.identities(page)
        own = claim_sections(material, page.name)
        roles = next(section for section in own if section.heading == "Roles")
        contact = next(section for section in own if section.heading == "Contact")
        if not any(claim.topic == "organisation" for claim in material.on_page(page.name)):
            contact.lines.extend(self._organisation(identities))
        duties, perhaps_also = self.lines_from_elsewhere(page)
        roles.lines.extend(duties)
        said = material.said_by(page, _MOST_RECENT)
        items = sorted(material.open_on.get(page.name, []), key=lambda item: item.kind)
        exchanged = self._exchanged(identities)
        recent = _recent(exchanged, shown={claim.message for claim in said})
        return [
            roles,
            contact,
            Section("Identities", [*filter(None, map(self._identity, identities)), *perhaps_also]),
            Section("Projects", related_lines(material, page.name)),
            Section("Open between you", first_items(material, items, "xmore", most=MOST_OPEN, name_them=False)),
            *(section for section in own if section is not roles and section is not contact),
            Section("What they reported", [claim_elsewhere(material, claim) for claim in said]),
            Section("Recent topics", _topics(exchanged)),
            Section("Recent exchanges", [self._exchange(message) for message in recent]),
            left_out(material, page.name),
        ]

    def lines_from_elsewhere(self, page: Entry) -> tuple[list[Line], list[Line]]:
        """The lines that other people's messages and names can change: roles, and who may be the same person."""
        material, identities = self._material, self._material.identities(page)
        has_duties = self._duties and not material.known.isdisjoint(identities)
        duties = self._duties.get(folded(page.title), []) if has_duties else []
        return [claim_elsewhere(material, claim) for claim in duties], self._perhaps_also(identities)

    @cached_property
    def _duties(self) -> dict[str, list[Claim]]:
        """Roles on other pages, by their holder's full name. A first name counts if one known person has it."""
        material = self._material
        meant = defaultdict(set)
        for party, page in material.people.items():
            if party in material.known and (name := folded(page.title)):
                meant[name].add(name)
                meant[name.split()[0]].add(name)
        duties = defaultdict(list)
        for claim in material.roles:
            holders = meant.get(folded(claim.value), set())
            elsewhere = material.entries[claim.page].kind == "project"
            if elsewhere and claim.trust != "stranger" and len(holders) == 1:
                duties[min(holders)].append(claim)
        return duties

    def _written_to(self, party: str) -> list[int]:
        """The owner's messages to them, newest first."""
        rows = self._db.execute("SELECT message FROM sent_to WHERE party = ? ORDER BY at DESC, message DESC", (party,))
        return [message for (message,) in rows]

    @cached_property
    def suggestions(self) -> list[identity_links.Suggestion]:
        return identity_links.suggestions(self._material.home)

    def _identity(self, party: str) -> Line | None:
        heard, first = self._db.execute(
            f"SELECT count(*), (SELECT id FROM messages WHERE sender = ?1 AND {KEPT} ORDER BY at LIMIT 1) "
            f"FROM messages WHERE sender = ?1 AND {KEPT}",
            (party,),
        ).fetchone()
        written = self._written_to(party)
        earliest = messages.by_id(self._material.home, [first] if first else written[-1:])
        if not earliest:
            return None
        return Line(
            marker=f"a{digest(party)[:6]}",
            label="Mail" if "@" in party else "Slack",
            text=f"{party} ({count(heard, 'message')} from them, {len(written):,} from you)",
            source=self._material.source(earliest[0]),
        )

    def _organisation(self, identities: list[str]) -> list[Line]:
        """With no signature to name it, the domain that they write from."""
        for party in identities:
            domain = party.partition("@")[2]
            if domain and not is_public_provider(domain) and (line := self._identity(party)):
                return [Line(marker="aorganisation", label="Organisation", text=domain, source=line.source)]
        return []

    def _perhaps_also(self, identities: list[str]) -> list[Line]:
        lines = []
        for each in self.suggestions:
            if each.first in identities or each.second in identities:
                other = each.second if each.first in identities else each.first
                page = self._material.people.get(other)
                lines.append(
                    Line(
                        marker=f"x{digest(other)[:6]}",
                        link=self._material.link(page.name) if page else None,
                        label="May be the same person",
                        text=f"{other} is kept apart until you decide with steward people",
                    )
                )
        return lines

    def _exchanged(self, identities: list[str]) -> list[StoredMessage]:
        """Their latest messages, and the owner's to them."""
        theirs = self._db.execute(
            "SELECT id FROM messages WHERE sender IN (SELECT value FROM json_each(?)) AND state = 'present' "
            "AND NOT bulk ORDER BY addressing = 'broadcast', at DESC LIMIT ?",
            (json.dumps(identities), _MOST_WEIGHED),
        )
        ids = [message for (message,) in theirs]
        ids += [message for party in identities for message in self._written_to(party)[:_MOST_WEIGHED]]
        return messages.by_id(self._material.home, ids)

    def _exchange(self, message: StoredMessage) -> Line:
        places = {"dm": "Direct message", "group": "Group message", "channel": f"In {message.subject.lstrip('#')}"}
        return Line(
            marker=f"m{message.id}",
            label=shortened(places.get(message.venue, without_prefixes(message.subject)), 80) or "Mail",
            quote=opening_of(message.text),
            source=self._material.source(message),
        )


def _recent(exchanged: list[StoredMessage], shown: set[int | None]) -> list[StoredMessage]:
    """One message from each of the latest conversations or days. Those between the two of you come first."""
    found = [each for each in exchanged if each.text and each.id not in shown]
    found = [each for each in found if _has_substance(each)] or found
    found.sort(key=lambda each: each.at)
    latest = {(each.conversation, None if each.venue == "mail" else each.at.date()): each for each in found}
    chosen = sorted(latest.values(), key=lambda each: (each.own or each.addressing != "broadcast", each.at))
    return sorted(chosen[-_MOST_RECENT:], key=lambda each: each.at, reverse=True)


def _topics(exchanged: list[StoredMessage]) -> list[Line]:
    """The subjects of the latest mail, when there are enough to be worth a line of their own."""
    mails = sorted((each for each in exchanged if each.venue == "mail"), key=lambda each: each.at, reverse=True)
    subjects: dict[str, str] = {}
    for mail in mails:
        if name := folded(subject := without_prefixes(mail.subject)):
            subjects.setdefault(name, shortened(subject, 50))
    return [Line(marker="xtopics", text="; ".join(list(subjects.values())[:_MOST_TOPICS]))] if len(subjects) > 1 else []


def _has_substance(message: StoredMessage) -> bool:
    """More than a "thanks!" in chat."""
    return message.venue == "mail" or len(message.text.encode()) >= _BYTES_OF_SUBSTANCE
