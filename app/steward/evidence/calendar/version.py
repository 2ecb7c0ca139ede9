"""An event as one mail, file or service stated it."""

from dataclasses import dataclass, field
from typing import Literal

from steward.evidence.calendar.timing import Timing

Method = Literal["request", "publish", "reply", "erased", "forgotten"]
"""A request invites the owner. The last two mark where a version was, so that it is not replaced by an older one."""
Answer = Literal["accepted", "tentative", "declined", "unanswered", ""]
"""Empty when none is known or none was asked for."""


@dataclass(frozen=True)
class Person:
    address: str
    name: str = ""
    answer: Answer = ""


@dataclass(frozen=True, kw_only=True)
class Version:
    uid: str
    method: Method = "publish"
    cancelled: bool = False
    sequence: int = 0
    stamp: float = 0
    title: str = ""
    place: str = ""
    description: str = ""
    """Never stored with the event."""
    timing: Timing = field(default_factory=Timing)
    organiser: Person = field(default_factory=lambda: Person(""))
    attendees: tuple[Person, ...] = ()
    answer: Answer | None = None
    """The owner's, or in a reply the sender's. With None, it is looked for among the attendees."""


@dataclass
class Events:
    versions: list[Version] = field(default_factory=list)
    faults: list[tuple[str, str]] = field(default_factory=list)
    """What was refused, and why."""
