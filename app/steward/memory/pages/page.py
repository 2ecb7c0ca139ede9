"""A page as data. The Markdown file, the terminal and the web all show this."""

from dataclasses import dataclass
from datetime import datetime

PLACEHOLDER = "xnone"
"""The marker of a line that stands in an empty section. Typing over it adds a line."""

# The sections that list claims, each with the kind of claim that a line added there becomes.
CLAIM_SECTIONS = {
    "Blockers": "blocker",
    "Status": "status",
    "Decisions": "decision",
    "Dates": "date",
    "Amounts": "amount",
    "Roles": "role",
    "Terms": "term",
    "Facts": "fact",
    "Contact": "contact",
}
REMARKS = ("disputed", "unverified", "overdue", "no news since", "not confirmed to have happened")


@dataclass(frozen=True)
class Source:
    by: str
    at: datetime
    trust: str
    """you, known, stranger, agent, or counted for a habit."""
    message: int | None = None
    ref: str | None = None


@dataclass(frozen=True)
class Link:
    page: str
    title: str


@dataclass(frozen=True, kw_only=True)
class Line:
    marker: str
    """Its lasting id. The first letter says what it shows: c a claim, i an open item, m a message, g a goal,
    h a habit, a an identity, p another page, and x the page's own structure, which cannot be corrected."""
    link: Link | None = None
    label: str = ""
    text: str = ""
    quote: str = ""
    source: Source | None = None
    remarks: tuple[str, ...] = ()
    history: tuple["Line", ...] = ()

    @property
    def is_owners_wording(self) -> bool:
        """An item's title may be a message's words even when the line cites none."""
        source = self.source
        return source is not None and source.trust == "you" and not source.message and self.marker[0] != "i"


@dataclass(frozen=True)
class Section:
    heading: str
    lines: list[Line]


@dataclass(frozen=True)
class Page:
    name: str
    kind: str
    title: str
    sections: list[Section]
    notes: str
    properties: str = ""

    def every_line(self) -> list[Line]:
        return [each for section in self.sections for line in section.lines for each in (line, *line.history)]
