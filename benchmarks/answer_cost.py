"""What the model judge costs in tokens, counted at the broker, and how often its evidence holds the answer.

usage: python benchmarks/answer_cost.py FOLDER [--questions FILE] [--tokenizer TOKENIZER.json]

FOLDER holds corpus/ and questions.jsonl. The model is a scripted stand-in, so this says nothing about accuracy. It
reports its usage by a real tokenizer, by default the embedding model's. Each question is asked twice: once answered at
once, and once searching for as long as the core allows. Exits 1 if a target is missed.
"""

import argparse
import json
import os
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from statistics import mean
from typing import Any

from mnemo_adapter import answer_all, ingest, open_home, use_model
from mnemo_corpus import Document, parts_of, read_documents
from mnemo_keys import Key, holds_answer, read_keys
from tokenizers import Tokenizer

from steward.boundary.activity import tokens_used
from steward.recall.model import locate
from steward_protocol.answers import CUT

sys.path.append(str(Path(__file__).resolve().parent.parent))
from tests.standins.model import ScriptedModel, completion, new_messages

MOST_TOKENS, MOST_INGEST, LEAST_HELD = 6000, 20, 0.95
_SHOWN = re.compile(r"^\[\d+\] \w+ [\d-]+ (.*? \| .*? \| (.*))$", re.MULTILINE)


class StandIn:
    """Talkative on purpose: every question mark raises an ask, and every sentence with a digit is a claim."""

    def __init__(self, count: Callable[[str], int]) -> None:
        self.count = count
        self.searching = False

    def __call__(self, prompt: Any) -> Any:
        is_answer = "\nSearches left: " in prompt.content
        job = self._answer if is_answer else self._memory if '"claims"' in prompt.instructions else self._triage
        text = json.dumps(job(prompt))
        asked = sum(self.count(message["content"]) + 4 for message in prompt.body["messages"])
        return completion(text, usage={"prompt_tokens": asked, "completion_tokens": self.count(text)})

    def _triage(self, prompt: Any) -> object:
        items = [
            {"message": line["id"], "kind": "request", "sentence": 1, "title": line["text"][:70]}
            if "?" in line["text"]
            else {"message": line["id"], "kind": "news"}
            for line in new_messages(prompt)
        ]
        return {"items": items}

    def _memory(self, prompt: Any) -> object:
        lines = json.loads(prompt.content)["messages"]
        noted = [(line["n"], quote) for line in lines for quote in _sentences(line["text"], r"\d")]
        return {"claims": [{"message": n, "kind": "status", "topic": quote[:30], "quote": quote} for n, quote in noted]}

    def _answer(self, prompt: Any) -> object:
        texts = [text for _, text in _SHOWN.findall(prompt.content)]
        sources = [
            {"n": n, "quote": " ".join(_first_piece(text).split()[:20])} for n, text in enumerate(texts[:3], 1) if text
        ]
        searches = [{"query": texts[-1][:80]}] if self.searching else []
        return {"answer": "word " * 50, "abstain": False, "sources": sources, "searches": searches}


def _first_piece(excerpt: str) -> str:
    return excerpt.removeprefix(CUT).partition(CUT)[0].strip()


def _sentences(text: str, holding: str) -> list[str]:
    return [each for each in re.split(r"(?<=[.?!])\s+|\n", text) if re.search(holding, each)]


def was_sent_the_answer(key: Key, prompt: str, documents: list[Document]) -> bool:
    """Where the key names its sources, only what was shown of those counts."""
    gold = " ".join(" ".join(each.body.split()) for each in documents if each.id in key.get("gold_source_ids", []))
    shown = [line for line, text in _SHOWN.findall(prompt) if not gold or _first_piece(text)[:60] in gold]
    return holds_answer(key, "\n".join(shown))


def counter(path: Path) -> Callable[[str], int]:
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.padding = tokenizer.truncation = None
    compiled = tokenizer.compile()
    return lambda text: len(compiled.encode(text, add_special_tokens=False).ids)


def measure(folder: Path, keys: list[Key], state: Path, tokenizer: Path | None) -> bool:
    home = open_home(state)
    stand_in = StandIn(counter(tokenizer or locate(home.settings).vocabulary))
    documents = read_documents(folder / "corpus")
    own = sum(stand_in.count(each.text) for each in documents)

    def spent() -> int:
        return sum(tokens_used(home).by_day.values())

    with ScriptedModel(stand_in) as server:
        use_model(state, server.url)
        for part in parts_of(folder / "corpus"):
            ingest(part, state)
        ratio = spent() / own
        print(json.dumps({"corpus_tokens": own, "ingest_tokens": spent(), "times": round(ratio, 1)}))
        totals = [spent()]
        first_prompts = len(server.prompts)
        for keen in (False, True):
            stand_in.searching = keen
            answer_all(
                state, keys, lambda reply: sys.exit(reply["error"]) if reply["error"] else totals.append(spent())
            )
    costs = [after - before for before, after in pairwise(totals)]
    sent = {
        prompt.content.rpartition("Question: ")[2]: prompt.content
        for prompt in reversed(server.prompts[first_prompts:])
    }
    groups = defaultdict(list)
    for key, once, searching in zip(keys, costs[: len(keys)], costs[len(keys) :], strict=True):
        prompt = sent.get(" ".join(key["question"].split()), "")
        held = None if key["mode"] == "abstain" else was_sent_the_answer(key, prompt, documents)
        for group in ("all", key["type"]):
            groups[group].append((once, searching, held))
    rows = {group: _row(marks) for group, marks in sorted(groups.items())}
    for group, row in rows.items():
        print(json.dumps({"group": group, **row}))
    return (
        ratio <= MOST_INGEST and max(costs) <= MOST_TOKENS and (rows["all"]["evidence_holds_answer"] or 0) >= LEAST_HELD
    )


def _row(marks: list[tuple[int, int, bool | None]]) -> dict[str, float | None]:
    once, searching, held = zip(*marks, strict=True)
    answerable = [each for each in held if each is not None]
    return {
        "questions": len(marks),
        "mean_tokens": round(mean(once)),
        "most_tokens_when_searching": max(searching),
        "evidence_holds_answer": round(mean(answerable), 3) if answerable else None,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--questions", type=Path)
    parser.add_argument("--tokenizer", type=Path)
    options = parser.parse_args()
    keys = read_keys(options.questions or options.folder / "questions.jsonl")
    with tempfile.TemporaryDirectory() as state:
        os.environ |= {"XDG_CONFIG_HOME": state, "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
        sys.exit(not measure(options.folder, keys, Path(state), options.tokenizer))


if __name__ == "__main__":
    main()
