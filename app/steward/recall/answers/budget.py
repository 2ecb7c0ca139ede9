"""What one question may spend. A model is sent its evidence again in every round, so the rounds share an allowance."""

from dataclasses import dataclass

from steward_protocol.answers import MAX_SEARCHES
from steward_protocol.proposals import Judge

MAX_TRIES = 2

# Bytes stand in for tokens: they need no tokenizer, and they charge more for scripts that cost more.
_MODEL_ALLOWANCE = 19_000
_ROUND_OVERHEAD = 2_800
"""The instructions, the reply's schema and the reply."""
_LEAST_EVIDENCE = 1_500
_SHARE_OF_A_ROUND = 0.55


@dataclass
class Budget:
    judge: Judge
    searches: int = 0
    failures: int = 0
    spent: int = 0

    def room(self, question: str) -> int:
        """The bytes of evidence that the next round may hold: most of what is left, or all when that is little."""
        left = _MODEL_ALLOWANCE - self.spent - _overhead(question)
        share = int(left * _SHARE_OF_A_ROUND)
        return share if left - share >= _overhead(question) + _LEAST_EVIDENCE else left

    def searches_left(self, question: str, evidence: int) -> int:
        """The searches to offer in a round of this size: none, unless another round can be paid for."""
        affords = self.judge == "model" and self._affords(question, _overhead(question) + evidence)
        return MAX_SEARCHES - self.searches if affords else 0

    def spend(self, question: str, evidence: int) -> None:
        self.spent += _overhead(question) + evidence

    def allows_another_try(self, question: str) -> bool:
        return self.failures < MAX_TRIES and self._affords(question, 0)

    def _affords(self, question: str, first: int) -> bool:
        return self.judge == "builtin" or self.spent + first + _overhead(question) + _LEAST_EVIDENCE <= _MODEL_ALLOWANCE


def _overhead(question: str) -> int:
    return _ROUND_OVERHEAD + len(question.encode())
