"""How likely it is that a message raises an item, and what weighed.

A candidate's score is the sum of its features' weights, as log-odds. A message's odds are the sum of its candidates'
odds. `python -m training.train` makes weights.json.
"""

import json
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from steward_agent.triage import features
from steward_agent.triage.acts import Act
from steward_agent.triage.candidates import candidates
from steward_agent.triage.conversation import Conversation, Turn
from steward_agent.triage.topics import things
from steward_protocol.triage import Kind, Signal

LISTED = 0.45
"""The least probability of an item on the list. Just under a half, since a miss costs more than a false item."""
MAYBE = 0.2
"""The least probability of a maybe."""
SURELY_NOTHING = 0.01
"""Below this, a message is not worth a call to a language model."""
MOST_SIGNALS = 5
_LEAST_SIGNAL = 0.1


@dataclass(frozen=True)
class Model:
    bias: float
    weights: dict[str, float]
    vocabulary: frozenset[str]

    def weighed(self, seen: features.Features) -> dict[str, float]:
        weights = self.weights
        return {name: value * weights[name] for name, value in seen.items() if name in weights}


@dataclass(frozen=True)
class Scored:
    act: Act
    score: float
    parts: dict[str, float]
    """What each feature added to the score."""

    @property
    def signals(self) -> list[Signal]:
        """What weighed most, for or against."""
        totals: Counter[str] = Counter()
        for feature, part in self.parts.items():
            totals.update({feature.partition(":")[0]: part})
        heaviest = sorted(totals.items(), key=lambda each: -abs(each[1]))[:MOST_SIGNALS]
        return [Signal(name=name, weight=round(total, 2)) for name, total in heaviest if abs(total) >= _LEAST_SIGNAL]


@cache
def shipped_model() -> Model:
    stored = json.loads(Path(__file__).with_name("weights.json").read_text("utf-8"))
    return Model(stored["bias"], stored["weights"], frozenset(stored["vocabulary"].split()))


def score(turn: Turn, kind: Kind, conversation: Conversation) -> list[Scored]:
    """The message's candidates of one kind, in their order."""
    model, scored = shipped_model(), []
    if not (acts := candidates(turn, kind, conversation)):
        return []
    shared = model.weighed(features.of_message(turn, kind, conversation, model.vocabulary))
    for act in acts:
        parts = shared | model.weighed(features.of_sentence(act, turn, kind, conversation, model.vocabulary))
        scored.append(Scored(act, model.bias + sum(parts.values()), parts))
    return scored


def probability(scored: Sequence[Scored]) -> float:
    """That at least one of these is a real obligation."""
    odds = sum(math.exp(each.score) for each in scored)
    return odds / (1 + odds)


def plausible(scored: Sequence[Scored]) -> list[Scored]:
    """The best candidate of a message that is at least a maybe, and any worded one that would be a maybe alone."""
    if probability(scored) < MAYBE:
        return []
    first = best(scored)
    return [each for each in scored if each is first or (each.act.force and probability([each]) >= MAYBE)]


def best(scored: Sequence[Scored]) -> Scored:
    """The candidate that names the item."""
    return max(scored, key=lambda each: each.score + _head_start(each.act))


def _head_start(act: Act) -> float:
    """The more plainly it is put, and the more it names, the better its title."""
    return act.force + min(len(things(act.words)), 3) * 0.6 if act.force else 0
