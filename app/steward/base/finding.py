"""One line of `steward sandbox check` or `steward doctor`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

State = Literal["ok", "warning", "failed"]


@dataclass(frozen=True)
class Finding:
    name: str
    state: State
    detail: str
    fix: str = ""


def failures(findings: Iterable[Finding]) -> list[str]:
    return [finding.name for finding in findings if finding.state == "failed"]
