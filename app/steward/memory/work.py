"""Batches for a judge of memory, and the checks on what it proposes."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import takewhile
from typing import Any

from steward.boundary.proposals.backlog import Backlog
from steward.boundary.proposals.batches import batch_message, cited, owner_party
from steward.boundary.proposals.routing import Routing
from steward.boundary.proposals.work import Offer, Refusal
from steward.evidence import messages
from steward.evidence.message import StoredMessage
from steward.evidence.owner.identity import load_owner
from steward.evidence.parties import best_name
from steward.memory import catalogue, claim_store, people, projects
from steward.memory.claim_text import names
from steward.memory.claims import Claim, Trust
from steward.memory.trust import trusted_parties
from steward.store import audit
from steward.store.home import Home
from steward_protocol.language.words import folded, folded_words
from steward_protocol.memory import MemoryBatch, MemoryProposal, ProposedClaim, Subject
from steward_protocol.proposals import BatchKind, Judge
from steward_protocol.quotes import holds_quote

_MOST_TOPICS = 15
_SIGNATURE_LINES = 9
_CONTACT_REPEATS_AFTER = timedelta(days=90)
_HISTORY = re.compile(r"\A>|:\Z|\A(?:From|On|Von|De)\b.*(?:[:@]|\d{4})|(?i:(?:original|forwarded) message)")


class MemoryWork:
    kind: BatchKind = "memory"

    def __init__(self, home: Home, judge: Judge, routing: Routing) -> None:
        self.stored = 0
        self._home, self._judge, self._routing = home, judge, routing
        self._backlog = Backlog(home, "memory", judge, routing)
        self._owner = owner_party(load_owner(home))
        self._known = trusted_parties(home)
        self._projects = [(each.id, each.page, each.all_names) for each in projects.list_projects(home)]
        pages = people.pages_by_party(home)
        self._people = {party: page.id for party, page in pages.items()}
        self._first_names = {
            name: page.id
            for party, page in pages.items()
            if party in self._known
            for name in folded_words(page.title)[:1]
        }

    def next_offer(self, leased: frozenset[Hashable]) -> Offer | None:
        stretch = self._backlog.next_stretch(leased)
        if not stretch:
            return None
        stretch = [replace(each, sender_name=best_name(self._home, each.sender, each.sender_name)) for each in stretch]
        shown = [batch_message(_with_signature(each), pending=True) for each in stretch]
        text = folded(" ".join(f"{each.subject} {each.text}" for each in shown))
        held = {each.id for each in stretch}
        batch = MemoryBatch(
            owner=self._owner,
            messages=shown,
            projects=[
                Subject(id=project, names=used, topics=self._topics(page, text, held))
                for project, page, all_names in self._projects
                if (used := [name for name in all_names if names(text, folded(name))])
            ],
            people=self._people_in(stretch, text),
        )
        return Offer(
            key=stretch[0].conversation,
            batch=batch,
            messages=tuple(held),
            apply=lambda untrusted: self._apply(stretch, batch, untrusted),
            failed=lambda reason: self._backlog.fail(stretch, reason),
        )

    def _people_in(self, stretch: Sequence[StoredMessage], text: str) -> list[Subject]:
        """Those who wrote, and the known people whom they name."""
        senders = {each.sender: each.sender_name for each in stretch if each.sender in self._people}
        named = [
            Subject(id=self._first_names[name], names=[name])
            for name in sorted(self._first_names.keys() & text.split())
        ]
        return [Subject(id=self._people[party], names=[name], party=party) for party, name in senders.items()] + named

    def _topics(self, page: str, text: str, held: set[int]) -> list[str]:
        """For a model, remembered topics that share a word with the batch. Their messages are added to `held`."""
        if self._judge != "model":
            return []
        present, topics = set(text.split()), list[str]()
        rows = self._home.db.execute(
            "SELECT topic, message FROM claims WHERE page = ? AND message AND trust != 'stranger' "
            "AND state != 'retracted' ORDER BY said_at DESC LIMIT 300",
            (page,),
        )
        for topic, message in rows.fetchall():
            if len(topics) < _MOST_TOPICS and topic not in topics and present.intersection(folded_words(topic)):
                (source,) = messages.by_id(self._home, [message])
                if self._routing.judge_for(source) == "model":
                    topics.append(topic)
                    held.add(message)
        return topics

    def _apply(self, stretch: Sequence[StoredMessage], batch: MemoryBatch, untrusted: dict[str, Any]) -> None:
        proposal = MemoryProposal.model_validate(untrusted)
        held = {each.ref: each for each in batch.messages}
        if sorted(verdict.ref for verdict in proposal.verdicts) != sorted(held):
            raise Refusal("verdicts_incomplete")
        for verdict in proposal.verdicts:
            for claim in verdict.claims:
                cited(held, verdict.ref, claim.quote)
                _check(claim, batch)
        proposed = {verdict.ref: verdict.claims for verdict in proposal.verdicts}
        # A message may have been edited or erased while its batch was out.
        now = {each.id: (each.state, each.text) for each in messages.by_id(self._home, [each.id for each in stretch])}
        stored = sum(
            self._store(each, proposed[each.ref]) for each in stretch if now[each.id] == ("present", each.text)
        )
        if stored:
            audit.record(self._home, "claims_added", count=stored, judge=self._judge)
        self._backlog.finish(stretch)
        self.stored += stored

    def _store(self, message: StoredMessage, proposed: Sequence[ProposedClaim]) -> int:
        known = message.sender in self._known and not message.dmarc_failed
        trust: Trust = "owner" if message.own else "known" if known else "stranger"
        placed = [
            Claim(
                id=0,
                page=page,
                kind=claim.kind,
                topic=" ".join(claim.topic.split()),
                value=" ".join(claim.value.split()),
                text=" ".join(claim.quote.split()),
                quote=" ".join(claim.quote.split()),
                message=message.id,
                author=message.sender,
                said_at=message.at,
                trust=trust,
                # Nothing can have happened after the message that reports it.
                planned=claim.planned or (claim.kind == "date" and claim.value > message.at.date().isoformat()),
                revises=claim.revises,
            )
            for claim in proposed
            if (page := self._page_for(claim, stranger=trust == "stranger", sender=message.sender))
        ]
        news = [claim for claim in placed if not self._is_repeated_contact(claim)]
        return claim_store.store_for_message(self._home, message.id, news)

    def _is_repeated_contact(self, claim: Claim) -> bool:
        """A signature is under every mail, and is stored again only when it changes or has not been seen for long."""
        if claim.kind != "contact":
            return False
        since = claim.said_at - _CONTACT_REPEATS_AFTER
        last = self._home.db.execute(
            "SELECT value FROM claims WHERE page = ? AND topic = ? AND message != ? AND said_at BETWEEN ? AND ? "
            "ORDER BY said_at DESC LIMIT 1",
            (claim.page, claim.topic, claim.message, since.timestamp(), claim.said_at.timestamp()),
        ).fetchone()
        return last is not None and last["value"] == claim.value

    def _page_for(self, claim: ProposedClaim, *, stranger: bool, sender: str) -> str | None:
        """A stranger is heard on a project that exists, and about themselves, and nowhere else."""
        if claim.kind == "contact" and claim.person != self._people.get(sender, 0):
            return None
        if claim.kind == "term":
            return None if stranger else catalogue.GLOSSARY
        if stranger and not claim.project and (not claim.person or claim.person != self._people.get(sender)):
            return None
        row = self._home.db.execute("SELECT name FROM pages WHERE id = ?", (claim.project or claim.person,)).fetchone()
        return str(row[0]) if row else catalogue.OTHER_MATTERS


def _check(claim: ProposedClaim, batch: MemoryBatch) -> None:
    senders = [person for person in batch.people if person.party]
    for chosen, offered in ((claim.project, batch.projects), (claim.person, senders)):
        if chosen is not None and chosen not in {each.id for each in offered}:
            raise Refusal("page_not_in_batch")
    if claim.value and claim.kind != "date" and not holds_quote(claim.quote, claim.value):
        raise Refusal("value_not_in_quote")


def _with_signature(message: StoredMessage) -> StoredMessage:
    """A signature says what its sender does, so it is shown with the text. Quoted history is not."""
    lines = [line.strip() for line in message.rest[:800].splitlines() if line.strip(" -_")]
    signature = list(takewhile(lambda each: not _HISTORY.search(each), lines[:_SIGNATURE_LINES]))
    # The name may have been kept with the text, as part of the farewell.
    around = folded(" ".join([*message.text.splitlines()[-3:], *signature[:2]]))
    if signature and any(names(around, surname) for surname in folded_words(message.sender_name)[-1:]):
        return replace(message, text="\n".join([message.text, "", *signature]))
    return message
