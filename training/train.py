"""Remakes the scorer's weights.

usage: python -m training.train DATA_FOLDER [--cross-validate | --held-out]

With --cross-validate nothing is written: each mailbox is scored by weights that were fitted without it.
With --held-out, the shipped weights score the mailboxes that are never trained on.
"""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path
from statistics import mean

from steward_agent.triage.scorer import LISTED, MAYBE, SURELY_NOTHING, shipped_model
from steward_protocol.triage import TriageBatch
from training import fitting
from training.examples import Example, examples_of, scripted, senders_promises, singles
from training.mailboxes import HERE, Mailbox, for_training, held_out

WEIGHTS = HERE.parent / "sandbox/steward_agent/triage/weights.json"
LEAST_WEIGHT = 0.03

Results = dict[str, list[tuple[bool, float]]]
"""For each group of examples: whether each is an obligation, and the probability that it was given."""


def read_examples(data: Path, vocabulary: frozenset[str]) -> list[Example]:
    sources = [_source(mailbox) for mailbox in for_training(data)]
    examples = [each for source in (*sources, scripted(), singles()) for each in examples_of(*source, vocabulary)]
    return examples + [each for source in sources for each in senders_promises(*source, vocabulary)]


def write_weights(examples: list[Example], vocabulary: frozenset[str]) -> None:
    fitted = fitting.fit(examples)
    bias = round(fitted.pop(fitting.BIAS), 2)
    weights = {name: round(weight, 2) for name, weight in fitted.items() if abs(weight) >= LEAST_WEIGHT}
    stored = {"bias": bias, "vocabulary": " ".join(sorted(vocabulary)), "weights": weights}
    WEIGHTS.write_text(json.dumps(stored, indent=0) + "\n", "utf-8")
    print(f"Wrote {len(weights):,} weights, from {len(examples):,} examples, to {WEIGHTS}")


def cross_validate(examples: list[Example]) -> None:
    results: Results = {}
    for name in sorted({each.mailbox for each in examples if each.corpus not in {"scripts", "singles"}}):
        weights = fitting.fit([each for each in examples if each.mailbox != name])
        own = [each for each in examples if each.mailbox == name]
        results.setdefault(own[0].corpus, []).extend(_marked(own, weights))
    _report(results)


def score_held_out(data: Path) -> None:
    model = shipped_model()
    weights = model.weights | {fitting.BIAS: model.bias}
    _report({box.name: _marked(examples_of(*_source(box), model.vocabulary), weights) for box in held_out(data)})


def _source(mailbox: Mailbox) -> tuple[Mailbox, list[TriageBatch]]:
    return mailbox, [batch for batch, _ in mailbox.batches()]


def _marked(examples: Iterable[Example], weights: dict[str, float]) -> list[tuple[bool, float]]:
    """A doubtful label counts neither way."""
    certain = (each for each in examples if each.label is None or each.label.sure)
    return [(each.label is not None, fitting.predict(each, weights)) for each in certain]


def _report(results: Results) -> None:
    for corpus, scored in results.items():
        real = [chance for is_real, chance in scored if is_real]
        found, listed = sum(chance >= LISTED for chance in real), sum(chance >= LISTED for _, chance in scored)
        print(
            f"{corpus}: {len(real)} obligations, F1 {2 * found / (listed + len(real)):.2f}, "
            f"recall with maybes {mean(chance >= MAYBE for chance in real):.2f}, "
            f"taken for surely nothing {mean(chance < SURELY_NOTHING for chance in real):.3f}"
        )
    pooled = [each for scored in results.values() for each in scored]
    for fifth in range(5):
        band = [is_real for is_real, chance in pooled if int(chance * 5) == fifth]
        print(f"Scored {fifth / 5:.1f} to {(fifth + 1) / 5:.1f}: {mean(band):.2f} of {len(band):,} were real")


def main() -> None:
    parser = argparse.ArgumentParser(description="Remake the built-in judge's weights.")
    parser.add_argument("data", type=Path, help="the folder of public corpora; see training/mailboxes.py")
    measures = parser.add_mutually_exclusive_group()
    measures.add_argument("--cross-validate", action="store_true")
    measures.add_argument("--held-out", action="store_true")
    arguments = parser.parse_args()
    if arguments.held_out:
        score_held_out(arguments.data)
        return
    vocabulary = frozenset((HERE / "vocabulary.txt").read_text("utf-8").split())
    examples = read_examples(arguments.data, vocabulary)
    if arguments.cross_validate:
        cross_validate(examples)
    else:
        write_weights(examples, vocabulary)


if __name__ == "__main__":
    main()
