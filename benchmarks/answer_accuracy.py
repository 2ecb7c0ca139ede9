"""How often the built-in judge answers mnemo's questions rightly, by question type.

usage: python benchmarks/answer_accuracy.py FOLDER [--questions FILE] [--misses]

FOLDER holds corpus/ and questions.jsonl. The corpus goes in part by part, as in NVIDIA's harness.
"""

import argparse
import json
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import Any

from mnemo_adapter import answer_all, ingest
from mnemo_corpus import parts_of
from mnemo_keys import is_right, read_keys


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--questions", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each wrong answer too")
    options = parser.parse_args()
    keys = read_keys(options.questions or options.folder / "questions.jsonl")
    replies: list[dict[str, Any]] = []
    with tempfile.TemporaryDirectory() as state:
        for part in parts_of(options.folder / "corpus"):
            ingest(part, Path(state))
        answer_all(Path(state), keys, replies.append)
    groups = defaultdict(list)
    for key, reply in zip(keys, replies, strict=True):
        right = is_right(key, reply["answer"], abstained=reply["abstained"])
        for group in ("all", key["type"]):
            groups[group].append(right)
        if options.misses and not right:
            print(json.dumps({"missed": key["question"], "answer": reply["answer"]}, ensure_ascii=False))
    for group, marks in sorted(groups.items()):
        print(json.dumps({"group": group, "questions": len(marks), "accuracy": round(mean(marks), 3)}))


if __name__ == "__main__":
    main()
