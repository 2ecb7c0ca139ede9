"""The results of jobs and of checks."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Report:
    summary: str = ""
    """One line for the owner. Empty when there was nothing to do."""
    counts: dict[str, int] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    """What the owner should know, each with its next step."""
    exit_code: int = 0


State = Literal["ok", "warning", "failed"]


@dataclass(frozen=True)
class Finding:
    """One line of `steward doctor` or `steward sandbox check`."""

    name: str
    state: State
    detail: str
    fix: str = ""


def failures(findings: Iterable[Finding]) -> list[str]:
    return [finding.name for finding in findings if finding.state == "failed"]
