"""What pages are composed from, read once however many are written."""

import json
from collections import Counter, defaultdict
from datetime import datetime
from functools import cached_property

from steward.evidence import identity_links, messages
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
        self.entries = {entry.name: entry for entry in catalogue.with_fixed_pages(home)}
        self._namesakes = Counter(entry.title for entry in self.entries.values() if entry.party)
        self.known = trusted_parties(home)
        self.people: dict[str, Entry] = people.pages_by_party(home)
        self.projects: list[Project] = projects.list_projects(home)
        self._linked = identity_links.linked(home)

    def identities(self, page: Entry) -> list[str]:
        return sorted(self._linked.get(page.party, [page.party])) if page.party else []

    def standing(self, where: str, *parameters: object, most: int = -1) -> list[Claim]:
        """The claims that pages show and that meet a condition, newest first."""
        shown = f"state IN {STANDING}" + ("" if self.everything else " AND NOT archived")
        found = claims.select(
            self.home,
            f"claims.id IN (SELECT id FROM claims WHERE {shown} AND ({where}) "
            "AND +page IN (SELECT name FROM pages) ORDER BY +said_at DESC, +id DESC LIMIT ?)",
            (*parameters, most),
        )
        return found[::-1]

    def on_page(self, page: str) -> list[Claim]:
        return self.standing("page = ?", page)

    def said_by(self, page: Entry, most: int) -> list[Claim]:
        """The latest that a person said on pages other than their own, but for roles."""
        theirs = "author IN (SELECT value FROM json_each(?)) AND page != ? AND kind != 'role'"
        return self.standing(theirs, json.dumps(self.identities(page)), page.name, most=most)

    @cached_property
    def roles(self) -> list[Claim]:
        return self.standing("kind = 'role'")

    @cached_property
    def blockers(self) -> list[Claim]:
        return self.standing("kind = 'blocker'")

    @cached_property
    def upcoming(self) -> list[Claim]:
        return self.standing("kind = 'date' AND planned = 1 AND value >= ?", self.now.date().isoformat())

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

    def involved_with(self, page: Entry) -> list[tuple[str, int]]:
        """A project's people or a person's projects, with how many messages they wrote on it, most first."""
        counts = Counter[str]()
        for sender, project, written in self.home.db.execute(
            "SELECT sender, pages.name, count(DISTINCT message) FROM project_names JOIN sightings USING (name) "
            "JOIN pages ON pages.id = page JOIN messages ON messages.id = message WHERE NOT dmarc_failed "
            f"AND {'sender IN (SELECT value FROM json_each(?))' if page.party else 'page = ?'} "
            "GROUP BY 1, 2 ORDER BY 1, 2",
            (json.dumps(self.identities(page)) if page.party else page.id,),
        ):
            if sender in self.people and sender in self.known:
                counts[project if page.party else self.people[sender].name] += written
        # Until two identities of one name are linked, the busier one stands for the name.
        by_title: dict[str, tuple[str, int]] = {}
        for other, written in counts.most_common():
            by_title.setdefault(self.entries[other].title, (other, written))
        return list(by_title.values())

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
