"""Fitting the scorer: logistic regression in which a message's odds are the sum of its candidates' odds."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from steward_agent.triage.features import OTHER_WORDS, SUBJECT, WORDING, Features
from training.examples import Example

PENALTIES = {WORDING: 0.08, OTHER_WORDS: 1.5, SUBJECT: 1.5}
"""L2 penalties on words."""
PENALTY, DETAIL_PENALTY = 0.2, 1.0
"""On the other features: without a detail after the colon, and with one."""
CORPUS_WEIGHTS = {"enron": 1.0, "invented": 2.0, "mnemo": 2.0, "scripts": 2.0, "singles": 2.0}
"""Today's mail and chat count for more than the mail of 2001."""
DOUBTFUL_TARGET, DOUBTFUL_WEIGHT = 0.5, 0.3
QUOTE_WEIGHT = 0.3
"""How much it matters that the sentence which a label quotes is its message's best."""
LEAST_MAILBOXES = 2
FOR = {
    *("from a colleague", "from someone you write to", "sent to you alone", "calls you by name", "your name is in it"),
    *("the message names you", "puts work in your name", "names what it is about", "a deadline", "a question mark"),
    *("a deadline in the message", "opens with a verb", "about work", "wants to talk"),
    *("asks for something back", "wants your view or consent", "says please", "asks you to attend", "states a need"),
    *("turns on your consent", "presses for speed", "would be grateful", "followed by thanks"),
    *("owes someone something", "says that something is due"),
}
AGAINST = {
    *("from a stranger", "bulk mail", "sent by a program", "many recipients", "you are only copied", "a condition"),
    *("sent to a list or a crowd", "calls someone else by name", "no clear request"),
    *("friendly talk", "nothing about work", "reads like a footer or banner"),
    *("says that nothing is needed", "reads like an away message", "reads like a sales pitch"),
    *("points to something to read", "tells you how to help yourself", "only if something is wrong"),
    *("only if you wish", "retells what happened", "says what the writer will do", "gives thanks or praise"),
    *("only a hope or a guess", "reads like an announcement", "written impersonally", "from a shared address"),
    *("reports that it is over", "says where the writer will be", "only agrees to what was said"),
}
"""These may weigh only one way, so that what the owner is shown makes sense."""
STEPS = 200
BIAS = ""


class _Rows:
    """Features as a sparse matrix."""

    def __init__(self, rows: Sequence[Features], columns: dict[str, int]) -> None:
        cells = [
            (n, columns[name], value) for n, row in enumerate(rows) for name, value in row.items() if name in columns
        ]
        self._row, self._column, self._value = map(np.array, zip(*cells, strict=True))
        self._shape = len(rows), len(columns)

    def times(self, weights: np.ndarray) -> np.ndarray:
        return np.bincount(self._row, self._value * weights[self._column], self._shape[0])

    def gradient(self, errors: np.ndarray) -> np.ndarray:
        return np.bincount(self._column, self._value * errors[self._row], self._shape[1])


def fit(examples: Sequence[Example]) -> dict[str, float]:
    """Each feature's weight, with the bias under BIAS. The same examples always give the same weights."""
    examples = [each for each in examples if each.candidates]
    columns = {name: n for n, name in enumerate([BIAS, *_common_features(examples)])}
    shared = _Rows([each.shared | {BIAS: 1.0} for each in examples], columns)
    own = _Rows([row for each in examples for row in each.candidates], columns)
    message = np.array([n for n, each in enumerate(examples) for _ in each.candidates])
    is_quoted = np.array([n == each.quoted for each in examples for n in range(len(each.candidates))])
    has_quote = np.array([each.quoted is not None for each in examples])
    target, weight = map(np.array, zip(*map(_target_and_weight, examples), strict=True))
    penalty = np.array([*map(_penalty, columns)])
    lowest = np.array([0 if name.partition(":")[0] in FOR else -np.inf for name in columns])
    highest = np.array([0 if name.partition(":")[0] in AGAINST else np.inf for name in columns])

    def gradient(weights: np.ndarray) -> np.ndarray:
        odds = np.exp(own.times(weights))
        total = np.bincount(message, odds)
        share = odds / total[message]
        error = weight * (1 - 1 / (1 + total * np.exp(shared.times(weights))) - target)
        misquoted = (QUOTE_WEIGHT * weight * has_quote)[message] * (share - is_quoted)
        return shared.gradient(error) + own.gradient(error[message] * share + misquoted) + penalty * weights

    # Adam, with a step that shrinks to nothing.
    weights, mean, square = np.zeros((3, len(columns)))
    for step in range(1, STEPS + 1):
        slope = gradient(weights)
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
        rate = 0.15 * (1 - step / STEPS)
        weights -= rate * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
        weights = weights.clip(lowest, highest)
    return dict(zip(columns, weights.tolist(), strict=True))


def predict(example: Example, weights: dict[str, float]) -> float:
    def total(row: Features) -> float:
        return sum(value * weights.get(name, 0) for name, value in row.items())

    odds = np.exp(weights[BIAS] + total(example.shared)) * sum(np.exp(total(row)) for row in example.candidates)
    return float(odds / (1 + odds))


def _common_features(examples: Sequence[Example]) -> list[str]:
    """A word or phrase that only one mailbox uses says more about that mailbox than about requests."""
    users = defaultdict(set)
    for each in examples:
        for row in (each.shared, *each.candidates):
            for name in row:
                users[name].add(each.mailbox)
    is_a_word = {name: name.partition(":")[0] in PENALTIES for name in users}
    return sorted(name for name in users if len(users[name]) >= LEAST_MAILBOXES or not is_a_word[name])


def _penalty(name: str) -> float:
    group, _, detail = name.partition(":")
    return PENALTIES.get(group, DETAIL_PENALTY if detail else PENALTY)


def _target_and_weight(example: Example) -> tuple[float, float]:
    weight = CORPUS_WEIGHTS[example.corpus]
    if example.label and not example.label.sure:
        return DOUBTFUL_TARGET, weight * DOUBTFUL_WEIGHT
    return float(example.label is not None), weight
