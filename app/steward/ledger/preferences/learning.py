"""From corrections to rules, by counting."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from steward.ledger.preferences.rule import Direction, Rule, channel_subject

LIKE_CORRECTIONS = 3


@dataclass(frozen=True, kw_only=True)
class Vote:
    """A correction that says how much an item matters."""

    correction: int
    direction: Direction
    counterparty: str | None
    identities: frozenset[str]
    """The counterparty's, linked ones included."""
    channel: str | None
    stands: bool
    """It is the owner's last word on its item."""
    spent: bool
    answered: bool
    """The owner has written to the counterparty since."""

    def is_about(self, subject: str) -> bool:
        return subject in self.identities or (self.channel is not None and subject == channel_subject(self.channel))

    def counts_for(self, subject: str) -> bool:
        """Writing to someone cancels the votes to lower them."""
        return self.stands and not (self.answered and self.direction == "lower" and subject in self.identities)


def learn(votes: Iterable[Vote]) -> list[Rule]:
    """A rule for each person, then each channel, with three like unspent votes net of opposite ones."""
    unspent = [each for each in votes if not each.spent]
    # A person is named by the identity in their latest vote.
    names = {each.identities: each.counterparty for each in unspent if each.counterparty}
    by_person = _rules((names[each.identities], each) for each in unspent if each.counterparty)
    in_channels = (each for each in unspent if not any(each.is_about(rule.subject) for rule in by_person))
    return by_person + _rules((channel_subject(each.channel), each) for each in in_channels if each.channel)


def remaining_support(rule: Rule, votes: Sequence[Vote]) -> list[int] | None:
    """The votes that still count for a learned rule. None for one that the owner wrote or rewrote."""
    like = [each for each in votes if each.direction == rule.direction and each.is_about(rule.subject)]
    if len(rule.corrections) < LIKE_CORRECTIONS or not {each.correction for each in like} >= set(rule.corrections):
        return None
    first = min(rule.corrections)
    return [each.correction for each in like if each.correction >= first and each.counts_for(rule.subject)]


def _rules(votes: Iterable[tuple[str, Vote]]) -> list[Rule]:
    tallies: dict[str, dict[Direction, list[int]]] = defaultdict(lambda: {"raise": [], "lower": []})
    for subject, vote in votes:
        if vote.counts_for(subject):
            tallies[subject][vote.direction].append(vote.correction)
    rules = []
    for subject, cast in tallies.items():
        if abs(net := len(cast["raise"]) - len(cast["lower"])) >= LIKE_CORRECTIONS:
            direction: Direction = "raise" if net > 0 else "lower"
            rules.append(Rule(direction, subject, tuple(cast[direction])))
    return rules
