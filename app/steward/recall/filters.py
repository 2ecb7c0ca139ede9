"""What a search may see, and which of that it was asked for. Both are settled before anything is ranked."""

import json
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from steward.errors import BadInput
from steward.home import Home
from steward.memory.projects import list_projects
from steward.recall import people
from steward.recall.catalogue import SOURCES, Layout, Mask
from steward.recall.matching import match_term
from steward.recall.query import Term, project_term
from steward.recall.words import words


@dataclass(frozen=True, kw_only=True)
class Filters:
    person: str | None = None
    """Sent by them, or by the owner to them: a name, an address, a Slack id, or `me`."""
    project: str | None = None
    """Naming the project by any of its names, or cited on its page."""
    source: str | None = None
    """mail, slack, or memory (claims that cite no message)."""
    since: datetime | None = None
    until: datetime | None = None
    as_of: datetime | None = None
    """Search as if nothing had been written since."""

    def __post_init__(self) -> None:
        if self.source is not None and self.source not in SOURCES:
            raise BadInput(f"There is no source {self.source!r}. Choose from: {', '.join(SOURCES)}.")
        if self.since and self.until and self.since > self.until:
            raise BadInput("`since` is later than `until`, so nothing can match. Swap them.")

    @property
    def narrows(self) -> bool:
        return any((self.person, self.project, self.source, self.since, self.until))


def visible(home: Home, layout: Layout, filters: Filters) -> Mask:
    """The records that exist as far as this search knows. The others affect no score, neighbour or link."""
    moment = filters.as_of.timestamp() if filters.as_of else float("inf")
    standing = home.db.execute(
        "SELECT -id FROM claims WHERE message IS NULL "
        "AND (state IN ('current', 'disputed') OR state = 'replaced' AND valid_until > ?)",
        (moment,),
    )
    return ((layout.key > 0) | layout.among(row[0] for row in standing)) & (layout.at <= moment)


def wanted(home: Home, layout: Layout, filters: Filters) -> Mask:
    """The records that may be hits. A visible one that is not still lends its neighbours context."""
    mask = np.ones(layout.size, np.bool_)
    if filters.person:
        parties = people.resolve(home, filters.person)
        mask &= layout.sent_by(parties) | layout.among(_addressed_to(home, parties))
    if filters.project:
        mask &= match_term(home, layout, _project(home, filters.project)).records > 0
    if filters.source:
        mask &= layout.source == SOURCES.index(filters.source)
    if filters.since:
        mask &= layout.at >= filters.since.timestamp()
    if filters.until:
        mask &= layout.at <= filters.until.timestamp()
    return mask


def _addressed_to(home: Home, parties: frozenset[str]) -> list[int]:
    rows = home.db.execute(
        "SELECT messages.id FROM messages, json_each(addressees) AS addressee "
        "WHERE own AND addressee.value ->> 0 IN (SELECT value FROM json_each(?))",
        (json.dumps(sorted(parties)),),
    )
    return [row[0] for row in rows]


def _project(home: Home, name: str) -> Term:
    """A name that memory does not know is looked for as it stands."""
    phrase = " ".join(words(name))
    terms = (project_term(project) for project in list_projects(home))
    return next((term for term in terms if phrase in term.phrases or name == term.page), Term((phrase,)))
