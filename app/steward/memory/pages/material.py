"""What pages are composed from, read once however many are written."""

from collections import Counter, defaultdict
from datetime import datetime
from functools import cached_property

from steward.evidence import messages
from steward.evidence.message import StoredMessage
from steward.ledger.listing import Item, list_items
from steward.memory import catalogue, claims, people, projects
from steward.memory.catalogue import Entry
from steward.memory.claim_text import names, writer_name
from steward.memory.claims import STANDING, Claim
from steward.memory.pages.page import Link, Source
from steward.memory.projects import Project
from steward.memory.trust import trusted_parties
from steward.store.home import Home
from steward_protocol.language.words import folded


class Material:
    def __init__(self, home: Home, *, everything: bool = False) -> None:
        """With `everything`, nothing is left out to keep a page short."""
        self.home = home
        self.everything = everything
        self.now: datetime = home.now()
        self.entries = {entry.name: entry for entry in catalogue.entries(home)}
        self._namesakes = Counter(entry.title for entry in self.entries.values() if entry.party)
        self.known = trusted_parties(home)
        self.people: dict[str, Entry] = people.pages_by_party(home)
        self.projects: list[Project] = projects.list_projects(home)

    @cached_property
    def standing(self) -> list[Claim]:
        """Newest first."""
        found = claims.select(self.home, f"claims.state IN {STANDING} AND (? OR NOT archived)", (self.everything,))
        return [claim for claim in reversed(found) if claim.page in self.entries]

    @cached_property
    def on_page(self) -> dict[str, list[Claim]]:
        grouped = defaultdict(list)
        for claim in self.standing:
            grouped[claim.page].append(claim)
        return grouped

    @cached_property
    def said_by(self) -> dict[str, list[Claim]]:
        """What each person said on pages other than their own, by the name of their own."""
        grouped = defaultdict(list)
        for claim in self.standing:
            if (person := self.people.get(claim.author)) and person.name != claim.page:
                grouped[person.name].append(claim)
        return grouped

    @cached_property
    def items(self) -> list[Item]:
        return list_items(self.home)

    @cached_property
    def raised_in(self) -> dict[str, StoredMessage]:
        """The message that raised each open item, by the item's id."""
        found = {item.id: messages.find(self.home, item.sources[0]) for item in self.items if item.sources}
        return {item: message for item, message in found.items() if message}

    @cached_property
    def open_on(self) -> dict[str, list[Item]]:
        """The open items of each person and project, by page."""
        grouped = defaultdict(list)
        for item in self.items:
            raised = self.raised_in.get(item.id)
            # Naming a project does not earn a stranger's request a place on its page.
            if raised is None or self.source(raised).trust != "stranger":
                subject = raised.subject if raised else ""
                for project in self.projects_in(f"{item.title} {item.quote}") or self.projects_in(subject):
                    grouped[project.page].append(item)
            if person := self.people.get(item.counterparty or ""):
                grouped[person.name].append(item)
        return grouped

    @cached_property
    def involved_with(self) -> dict[str, list[tuple[str, int]]]:
        """Each project's people and each person's projects, with how many messages they wrote on it, most first."""
        counts = Counter[tuple[str, str]]()
        for sender, project, written in self.home.db.execute(
            "SELECT sender, pages.name, count(DISTINCT message) FROM project_names JOIN sightings USING (name) "
            "JOIN pages ON pages.id = page JOIN messages ON messages.id = message WHERE NOT dmarc_failed "
            "GROUP BY 1, 2 ORDER BY 1, 2"
        ):
            if sender in self.people and sender in self.known:
                counts[self.people[sender].name, project] += written
        related = defaultdict(list)
        for (person, project), written in counts.most_common():
            related[person].append((project, written))
            # Until two identities of one name are linked, the busier one stands for the name.
            if all(self.entries[other].title != self.entries[person].title for other, _ in related[project]):
                related[project].append((person, written))
        return related

    @cached_property
    def _folded_names(self) -> list[tuple[Project, list[str]]]:
        return [(project, [folded(name) for name in project.all_names]) for project in self.projects]

    def projects_in(self, text: str) -> list[Project]:
        text = folded(text)
        return [project for project, known_as in self._folded_names if any(names(text, name) for name in known_as)]

    def link(self, page: str) -> Link:
        """Two people of one name are told apart by where they write from."""
        entry = self.entries[page]
        if entry.party and self._namesakes[entry.title] > 1:
            return Link(page, f"{entry.title} ({'mail' if '@' in entry.party else 'Slack'})")
        return Link(page, entry.title)

    def source(self, message: StoredMessage) -> Source:
        known = message.sender in self.known and not message.dmarc_failed
        trust = "you" if message.own else "known" if known else "stranger"
        return Source(
            writer_name(message.sender_name or message.sender), message.at.astimezone(), trust, message.id, message.ref
        )
