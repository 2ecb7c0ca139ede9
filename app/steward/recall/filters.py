"""What a search may see, and which of that it was asked for. Both are settled before anything is ranked."""

import json
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from steward.base.errors import BadInput
from steward.memory.claims import NOTES
from steward.memory.notes import note
from steward.memory.projects import Project, list_projects
from steward.recall import people
from steward.recall.catalogue import SOURCES, Layout, Mask
from steward.recall.matching import match_term
from steward.recall.query import Term, project_term
from steward.recall.words import index_words
from steward.store.caller import OWNER, Caller
from steward.store.home import Home

MAX_NAME_CHARACTERS = 320


@dataclass(frozen=True, kw_only=True)
class Filters:
    person: str | None = None
    """Sent by them, or by the owner to them: a name, an address, a Slack id, or `me`."""
    project: str | None = None
    """Naming the project by any of its names, or cited on its page. Notes filed under it, or under none, too."""
    source: str | None = None
    """mail, slack, or memory (claims that cite no message)."""
    since: datetime | None = None
    until: datetime | None = None
    as_of: datetime | None = None
    """Search as if nothing had been written since."""
    caller: Caller = OWNER
    """Sees the notes behind their own wall, and mail and what comes of it only if they may read mail."""
    unconfirmed: bool = True
    """Whether to see agents' notes that the owner has not adopted."""

    def __post_init__(self) -> None:
        self.caller.require("mail" if self.person or self.source in ("mail", "slack") else "read")
        if max(len(self.person or ""), len(self.project or "")) > MAX_NAME_CHARACTERS:
            raise BadInput(f"A person or project is named in at most {MAX_NAME_CHARACTERS} characters. Shorten it.")
        if self.source is not None and self.source not in SOURCES:
            raise BadInput(f"There is no source {self.source!r}. Choose from: {', '.join(SOURCES)}.")
        if self.since and self.until and self.since > self.until:
            raise BadInput(
                "Nothing can match.",
                step="`since` is later than `until`: swap them.",
                web_step="From is later than Until: swap them.",
            )

    @property
    def narrows(self) -> bool:
        return any((self.person, self.project, self.source, self.since, self.until))


def visible(home: Home, layout: Layout, filters: Filters) -> Mask:
    """The records that exist as far as this search knows. The others affect no score, neighbour or link."""
    moment = filters.as_of.timestamp() if filters.as_of else float("inf")
    reads_mail = filters.caller.may("mail")
    standing = home.db.execute(
        "SELECT -id FROM claims WHERE message IS NULL AND wall = ? AND (? OR page = ?) AND (? OR trust != 'agent') "
        "AND (state IN ('current', 'disputed') OR state = 'replaced' AND valid_until > ?)",
        (filters.caller.wall, reads_mail, NOTES, filters.unconfirmed, moment),
    )
    return (((layout.key > 0) & reads_mail) | layout.among(row[0] for row in standing)) & (layout.at <= moment)


def wanted(home: Home, layout: Layout, filters: Filters) -> Mask:
    """The records that may be hits. A visible one that is not still lends its neighbours context."""
    mask = np.ones(layout.size, np.bool_)
    if filters.person:
        parties = people.resolve(home, filters.person)
        mask &= layout.sent_by(parties) | layout.among(_addressed_to(home, parties))
    if filters.project:
        project = _project(known_projects(home, filters), filters.project)
        notes = layout.among(-each for each in note.in_project(home, filters.caller, project.phrases))
        mask &= notes | (match_term(home, layout, project).records > 0)
    if filters.source:
        mask &= layout.source == SOURCES.index(filters.source)
    if filters.since:
        mask &= layout.at >= filters.since.timestamp()
    if filters.until:
        mask &= layout.at <= filters.until.timestamp()
    return mask


def known_projects(home: Home, filters: Filters) -> list[Project]:
    """Projects and their aliases are learned from mail."""
    return list_projects(home) if filters.caller.may("mail") else []


def _addressed_to(home: Home, parties: frozenset[str]) -> list[int]:
    rows = home.db.execute(
        "SELECT messages.id FROM messages, json_each(addressees) AS addressee "
        "WHERE own AND json_extract(addressee.value, '$[0]') IN (SELECT value FROM json_each(?))",
        (json.dumps(sorted(parties)),),
    )
    return [row[0] for row in rows]


def _project(known: list[Project], name: str) -> Term:
    """A name that memory does not know is looked for as it stands."""
    phrase = " ".join(index_words(name))
    terms = (project_term(project) for project in known)
    return next((term for term in terms if phrase in term.phrases or name == term.page), Term((phrase,)))
