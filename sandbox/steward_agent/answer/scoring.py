"""Two small linear models: one ranks the candidates, and the other says how likely the best is to be right.

`training/answers.py` fits them, once with the reranker's scores and once without.
"""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from steward_agent.answer.candidates import Candidate

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

Scored = tuple[float, Candidate]


@dataclass(frozen=True)
class Weights:
    ranking: Mapping[str, float]
    confidence: Mapping[str, float]
    sure: float
    """The least confidence that gives an answer."""
    related: float
    """The least that gives the closest passages."""

    def rank(self, candidates: list[Candidate]) -> list[Scored]:
        """Best first."""
        return sorted(((_sum(self.ranking, each.features), each) for each in candidates), key=lambda each: -each[0])

    def confidence_in(self, ranked: list[Scored], said: list[Candidate]) -> float:
        return 1 / (1 + math.exp(-_sum(self.confidence, confidence_features(ranked, said))))


def load_weights() -> dict[str, Weights]:
    """Under `reranker` and `words`."""
    return {name: Weights(**each) for name, each in json.loads(WEIGHTS_FILE.read_text("utf-8")).items()}


def confidence_features(ranked: list[Scored], said: list[Candidate]) -> dict[str, float]:
    """Those of the best candidate, and how far the messages that `said` it, or changed it, stand out from the rest."""
    top, best = ranked[0]
    refs = {each.passage.ref for each in said}
    of_the_matter = sum(math.exp(score - top) for score, each in ranked if each.passage.ref in refs)
    share = of_the_matter / sum(math.exp(score - top) for score, _ in ranked)
    return best.features | {"bias": 1, "share": share}


def _sum(weights: Mapping[str, float], features: Mapping[str, float]) -> float:
    return sum(weight * features[name] for name, weight in weights.items())
