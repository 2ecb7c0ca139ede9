"""A preference. It can move an item between low and medium, or out of high, and never into high."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Direction = Literal["raise", "lower"]


@dataclass(frozen=True)
class Rule:
    direction: Direction
    subject: str
    """A party id, or a lower-case channel name after `#`."""
    corrections: tuple[int, ...] = ()

    def __str__(self) -> str:
        return f"{self.direction} {'in' if self.subject.startswith('#') else 'from'} {self.subject}"


def channel_subject(name: str) -> str:
    return "#" + "-".join(name.casefold().split())


def rule_for(rules: Sequence[Rule], identities: Sequence[str | None], channel: str | None) -> Rule | None:
    """A rule about the person comes before one about the channel."""
    for subject in (*identities, channel and channel_subject(channel)) if rules else ():
        for rule in rules:
            if rule.subject == subject:
                return rule
    return None
