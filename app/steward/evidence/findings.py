"""What a reader finds in a file."""

from dataclasses import dataclass

from steward.evidence.message import Message
from steward.evidence.slack.workspace import Workspace


@dataclass(frozen=True)
class Failure:
    where: str
    reason: str


@dataclass(frozen=True)
class Skipped:
    """Spam, trash, a draft, or a notice that nobody wrote."""


Finding = Message | Failure | Skipped | Workspace
