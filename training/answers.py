"""Fits the built-in answerer's weights, and reports each home's score under weights that were fitted without it.

usage: python -m training.answers FOLDER... [--write] [--misses]

Each FOLDER holds `home`, an indexed Steward home, and one or more files named `*questions.jsonl`. A line of those is
{"question", "mode": "string_any" or "abstain", "accept": [strings, of which a right answer has one]}.
"""

import argparse
import json
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import mean

import numpy as np

from steward.base.clock import instant
from steward.boundary.proposals.batches import owner_party
from steward.boundary.proposals.routing import Routing
from steward.evidence.owner.identity import load_owner
from steward.recall.answers.gathering import Gatherer
from steward.recall.answers.inquiry import Inquiry
from steward.recall.searcher import Searcher
from steward.store.home import Home
from steward_agent.answer import builtin, timeline, wording
from steward_agent.answer.candidates import Candidate, Reader
from steward_agent.answer.scoring import WEIGHTS_FILE, Weights, confidence_features
from steward_protocol.answers import MAX_ANSWER, AnswerBatch
from steward_protocol.language.questions import read_question

sys.path.append(str(Path(__file__).resolve().parent.parent / "benchmarks"))
from mnemo_keys import Key, is_right, read_keys

# Weights are drawn towards these, and the rest towards zero. Some features are too rare to be learned from scratch.
RANKING_PRIOR = {
    "is_subject": -1,
    "relevance": 2,
    "passage_cover": 1,
    "lacks_value": -1,
    "own_contact": 1.5,
    "is_later": -1.5,
    "asks": -1,
}
CONFIDENCE_PRIOR = {
    "bias": 0,
    "relevance": 0.5,
    "message_cover": 1,
    "passage_cover": 1,
    "share": 1,
    "lacks_value": -2,
    "missing_name": -1,
    "unknown_terms": -1,
    "asks": -1,
    "missing_verb": -0.5,
    "only_planned": -1,
    "mostly_missing": -1.5,
    "own_contact": 1.5,
    "look_alike": -1,
    "lacks_reason": -1,
}
RANKING_PENALTY, CONFIDENCE_PENALTY = 2.0, 1.0
SURE, RELATED = 0.45, 0.05


@dataclass(frozen=True)
class Example:
    group: str
    key: Key
    batch: AnswerBatch | None
    candidates: list[Candidate]
    """Empty unless the question has one topic."""
    good: list[bool]
    """For each candidate, whether its quote holds the answer."""


def gather(folder: Path, *, embeddings: str) -> list[Example]:
    home = Home.open(folder / "home")
    last = instant(home.db.execute("SELECT max(at) FROM messages").fetchone()[0])
    home.settings = replace(home.settings, embeddings=embeddings)
    gatherer = Gatherer(home, Searcher(home), Routing(("builtin",)), "builtin", owner_party(load_owner(home)))
    examples = []
    for key in (key for path in sorted(folder.glob("*questions.jsonl")) for key in read_keys(path)):
        offer = Inquiry(gatherer, key["question"], last).next_offer()
        examples.append(example(folder.name, key, offer.batch if offer else None))
    return examples


def example(group: str, key: Key, batch: AnswerBatch | None) -> Example:
    question = batch and read_question(batch.question, batch.today)
    if not (batch and question) or len(question.topics) > 1:
        return Example(group, key, batch, [], [])
    candidates = Reader(question.topics[0], batch.rankings[0], question.held_on).candidates()
    good = [is_right(key, wording.answer_line(each, MAX_ANSWER).text, abstained=False) for each in candidates]
    return Example(group, key, batch, candidates, good)


def fit(examples: list[Example]) -> Weights:
    usable = [each for each in examples if each.candidates]
    always = Weights(_fit_ranking(usable), {}, sure=0, related=0)
    rows = [_confidence_features(each, always) for each in usable]
    table = np.array([[row[name] for name in CONFIDENCE_PRIOR] for row in rows])
    right = np.array([each.good[each.candidates.index(always.rank(each.candidates)[0][1])] for each in usable])

    def gradient(weights: np.ndarray) -> np.ndarray:
        return table.T @ (1 / (1 + np.exp(-table @ weights)) - right)

    return Weights(always.ranking, _descend(gradient, CONFIDENCE_PRIOR, CONFIDENCE_PENALTY), SURE, RELATED)


def _confidence_features(each: Example, weights: Weights) -> dict[str, float]:
    assert each.batch
    question, ranked = read_question(each.batch.question, each.batch.today), weights.rank(each.candidates)
    return confidence_features(ranked, timeline.timeline(ranked, question.topics[0], question.held_on))


def _fit_ranking(examples: list[Example]) -> dict[str, float]:
    """A softmax over each question's candidates, which is to favour those whose quote holds the answer."""
    prior = dict.fromkeys(examples[0].candidates[0].features, 0.0) | RANKING_PRIOR
    questions = [
        (np.array([[one.features[name] for name in prior] for one in each.candidates]), np.array(each.good))
        for each in examples
        if any(each.good)
    ]

    def gradient(weights: np.ndarray) -> np.ndarray:
        total = np.zeros_like(weights)
        for table, good in questions:
            odds = np.exp(table @ weights)
            total += table.T @ (odds / odds.sum() - odds * good / (odds * good).sum())
        return total

    return _descend(gradient, prior, RANKING_PENALTY)


def _descend(gradient: Callable[[np.ndarray], np.ndarray], prior: dict[str, float], penalty: float) -> dict[str, float]:
    start = np.array(list(prior.values()), float)
    weights, step = start.copy(), np.zeros_like(start)
    for _ in range(200):
        step = 0.85 * step - 0.01 * (gradient(weights) + penalty * (weights - start))
        weights = np.where((weights + step) * start < 0, 0, weights + step)  # No weight turns against its prior.
    return {name: round(float(weight), 2) for name, weight in zip(prior, weights, strict=True)}


def mark(each: Example, weights: Weights) -> tuple[str, str]:
    proposal = builtin.answer(each.batch, weights) if each.batch else None
    text, abstained = (proposal.text, proposal.abstained) if proposal else ("", True)
    if each.key["mode"] == "abstain":
        return "declined" if abstained else "not declined", text
    return "abstained" if abstained else "right" if is_right(each.key, text, abstained=False) else "wrong", text


def report(examples: list[Example], *, misses: bool) -> None:
    marks: dict[str, list[str]] = {}
    for group in dict.fromkeys(each.group for each in examples):
        weights = fit([each for each in examples if each.group != group])
        for each in (each for each in examples if each.group == group):
            verdict, text = mark(each, weights)
            marks.setdefault(group, []).append(verdict)
            if misses and verdict not in ("right", "declined"):
                print(f"{verdict}: {each.key['question']} -> {text}")
    for group, verdicts in (*marks.items(), ("all", [verdict for each in marks.values() for verdict in each])):
        answerable = [each for each in verdicts if "declined" not in each]
        shares = {name: mean(each == name for each in answerable) for name in ("right", "wrong")}
        shares["declined"] = verdicts.count("declined") / max(len(verdicts) - len(answerable), 1)
        print(json.dumps({"home": group, "questions": len(verdicts)} | {k: round(v, 2) for k, v in shares.items()}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--write", action="store_true", help="replace the agent's weights")
    parser.add_argument("--misses", action="store_true", help="print each wrong answer too")
    options = parser.parse_args()
    if len(options.folders) < 2:
        parser.error("Give at least two folders, so that each can be left out in turn.")
    fitted = {}
    for name, embeddings in (("reranker", "auto"), ("words", "off")):
        examples = [each for folder in options.folders for each in gather(folder, embeddings=embeddings)]
        print(f"With {name}:")
        report(examples, misses=options.misses)
        fitted[name] = asdict(fit(examples))
    if options.write:
        WEIGHTS_FILE.write_text(json.dumps(fitted, indent=2) + "\n")


if __name__ == "__main__":
    main()
