"""From corrections to rules, by counting."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from steward.ledger.preferences.rule import Direction, Rule, channel_subject

LIKE_CORRECTIONS = 3


@dataclass(frozen=True)
class Stance:
    """The owner's last word on one item."""

    correction: int
    direction: Direction
    counterparty: str | None
    channel: str | None


def learn(stances: Iterable[Stance]) -> list[Rule]:
    """A rule for each person, then each channel, with three like corrections net of opposite ones."""
    unused = list(stances)
    by_person = _rules((each.counterparty, each) for each in unused if each.counterparty)
    explained = {rule.subject for rule in by_person}
    in_channels = (each for each in unused if each.counterparty not in explained)
    return by_person + _rules((channel_subject(each.channel), each) for each in in_channels if each.channel)


def _rules(stances: Iterable[tuple[str, Stance]]) -> list[Rule]:
    votes: dict[str, dict[Direction, list[int]]] = defaultdict(lambda: {"raise": [], "lower": []})
    for subject, stance in stances:
        votes[subject][stance.direction].append(stance.correction)
    rules = []
    for subject, cast in votes.items():
        if abs(net := len(cast["raise"]) - len(cast["lower"])) >= LIKE_CORRECTIONS:
            direction: Direction = "raise" if net > 0 else "lower"
            rules.append(Rule(direction, subject, tuple(cast[direction])))
    return rules
