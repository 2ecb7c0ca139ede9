"""What a job says when it is done."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Report:
    summary: str = ""
    """One line for the owner. Empty when there was nothing to do."""
    counts: dict[str, int] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    """What the owner should know, each with its next step."""
    exit_code: int = 0
