"""How much of each LoCoMo question's evidence is among the top hits, by question type and by dialogue.

usage: python benchmarks/search_recall.py FOLDER [--limit 10] [--embeddings auto|off|FOLDER]
"""

import argparse
import json
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from locomo import Dialogue, Question, read_dialogues

from steward.base.settings import Settings
from steward.evidence import intake
from steward.recall import job
from steward.recall.searcher import Searcher
from steward.recall.status import status
from steward.store.home import Home


def shares(dialogue: Dialogue, embeddings: str, limit: int) -> Iterator[tuple[Question, float]]:
    with tempfile.TemporaryDirectory() as folder:
        home = Home.create(Path(folder), Settings(embeddings=embeddings, now="2025-01-01T00:00Z"))
        with home.transaction():
            for message in dialogue.messages:
                intake.add(home, message)
        job.run(home)
        if embeddings != "off" and (notice := status(home).notice):
            sys.exit(notice)
        searcher = Searcher(home)
        for question in dialogue.questions:
            found = {hit.ref for hit in searcher.search(question.text, limit=limit)}
            yield question, len(found & question.evidence) / len(question.evidence)
        home.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--limit", type=int, default=10)
    parser.add_argument("--embeddings", default="auto")
    options = parser.parse_args()
    groups = defaultdict(list)
    for dialogue in read_dialogues(options.folder):
        for question, share in shares(dialogue, options.embeddings, options.limit):
            for group in ("all", question.type, f"dialogue {dialogue.name}"):
                groups[group].append(share)
    for group, marks in sorted(groups.items()):
        print(json.dumps({"group": group, "questions": len(marks), "recall": round(mean(marks), 3)}))


if __name__ == "__main__":
    main()
