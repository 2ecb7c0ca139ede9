"""Remakes the scorer's weights.

usage: python -m training.train DATA_FOLDER [--cross-validate]

With --cross-validate nothing is written: each mailbox is scored by weights that were fitted without it.
"""

import argparse
import json
from pathlib import Path
from statistics import mean

from steward_agent.triage.scorer import LISTED, MAYBE, SURELY_NOTHING
from training import fitting
from training.examples import Example, examples_of, scripted, senders_promises, singles
from training.mailboxes import HERE, for_training

WEIGHTS = HERE.parent / "sandbox/steward_agent/triage/weights.json"
LEAST_WEIGHT = 0.03


def read_examples(data: Path, vocabulary: frozenset[str]) -> list[Example]:
    sources = [(mailbox, [batch for batch, _ in mailbox.batches()]) for mailbox in for_training(data)]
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
    results: dict[str, list[tuple[bool, float]]] = {}
    for name in sorted({each.mailbox for each in examples if each.corpus not in {"scripts", "singles"}}):
        weights = fitting.fit([each for each in examples if each.mailbox != name])
        for each in examples:
            if each.mailbox == name and (each.label is None or each.label.sure):
                results.setdefault(each.corpus, []).append((each.label is not None, fitting.predict(each, weights)))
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
    parser.add_argument("--cross-validate", action="store_true")
    arguments = parser.parse_args()
    vocabulary = frozenset((HERE / "vocabulary.txt").read_text("utf-8").split())
    examples = read_examples(arguments.data, vocabulary)
    if arguments.cross_validate:
        cross_validate(examples)
    else:
        write_weights(examples, vocabulary)


if __name__ == "__main__":
    main()
