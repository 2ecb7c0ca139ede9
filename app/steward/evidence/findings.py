"""What a reader finds in a file."""

from dataclasses import dataclass, replace
from typing import Any

from steward.evidence.message import Message
from steward.evidence.parts import Part
from steward.evidence.slack.workspace import Workspace


@dataclass(frozen=True)
class Failure:
    where: str
    reason: str


@dataclass(frozen=True)
class Skipped:
    """Spam, trash, a draft, or a notice that nobody wrote."""


@dataclass(frozen=True)
class WithParts:
    """A mail with attachments or invitations."""

    message: Message
    parts: tuple[Part, ...]


@dataclass(frozen=True)
class Calendar:
    """iCalendar text from the owner's own calendar, such as an appointment in a .pst file. No mail carried it."""

    where: str
    part: Part


Finding = Message | WithParts | Calendar | Failure | Skipped | Workspace


def amended(finding: Finding, **changes: Any) -> Finding:
    """With these fields of its message changed, if it has one."""
    if isinstance(finding, WithParts):
        return replace(finding, message=replace(finding.message, **changes))
    return replace(finding, **changes) if isinstance(finding, Message) else finding
