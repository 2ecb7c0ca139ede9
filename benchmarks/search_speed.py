"""Warm search time and memory as the store grows, and against mem0 open source if `mem0ai` is installed.

usage: python benchmarks/search_speed.py LOCOMO_FOLDER [--messages 50000 500000] [--queries 60]

The messages are LoCoMo's turns, repeated, and the queries are its questions. Stored vectors are synthetic (random
unit vectors); each query is embedded by the real model, the same one for both systems. Every system has a process
of its own, and they take each query in turn, so that a busy machine slows them alike. mem0 runs at the first size.
"""

import argparse
import importlib.util
import itertools
import json
import multiprocessing
import os
import re
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator, Sized
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from locomo import Dialogue, read_dialogues

from steward.base.settings import Settings
from steward.evidence import intake
from steward.evidence.exclusions import load_exclusions
from steward.evidence.message import Message
from steward.recall import embedder, index, job, model, vectors
from steward.recall.searcher import Searcher
from steward.store.home import Home

_BATCH = 2000
_LIMIT = 10
_search: Callable[[str], Sized]  # Of the one system in this process.


def batches(dialogues: list[Dialogue], count: int) -> Iterator[list[Message]]:
    copies = (
        replace(each, ref=f"{each.ref}.{copy}", conversation=f"slack:D{copy}", at=each.at + timedelta(hours=copy))
        for copy, dialogue in enumerate(itertools.cycle(dialogues))
        for each in dialogue.messages
    )
    for start in range(0, count, _BATCH):
        yield list(itertools.islice(copies, min(_BATCH, count - start)))


def unit_vectors(count: int, seed: int) -> np.ndarray:
    drawn = np.random.default_rng(seed).standard_normal((count, embedder.DIMENSIONS), np.float32)
    return drawn / np.linalg.norm(drawn, axis=1, keepdims=True)


def fill_home(folder: Path, dialogues: list[Dialogue], count: int) -> float:
    """Returns the processor seconds that indexing the words took."""
    home = Home.create(folder, Settings())
    exclusions = load_exclusions(home)
    for batch in batches(dialogues, count):
        with home.transaction():
            for message in batch:
                intake.add(home, message, exclusions)
    started = time.process_time()
    index.catch_up(home)
    seconds = time.process_time() - started
    vectors.adopt_model(home, model.locate(home.settings).fingerprint)
    waiting = vectors.lacking(home)
    for start in range(0, len(waiting), _BATCH):
        vectors.save(home, zip(waiting[start : start + _BATCH], unit_vectors(_BATCH, start), strict=False))
    home.close()
    return seconds


def open_steward(folder: Path) -> None:
    global _search
    searcher = Searcher(Home(folder, Settings()))
    _search = lambda query: searcher.search(query, limit=_LIMIT)  # noqa: E731


def open_mem0(folder: Path, dialogues: list[Dialogue], count: int) -> None:
    """With local Qdrant, its default, holding what `add(infer=False)` would store. No language model is called."""
    global _search
    os.environ |= {"MEM0_TELEMETRY": "False", "MEM0_DIR": str(folder), "OPENAI_API_KEY": "unused"}
    from mem0 import Memory
    from qdrant_client import QdrantClient

    store = {"embedding_model_dims": embedder.DIMENSIONS, "client": QdrantClient(":memory:")}
    memory = Memory.from_config({"vector_store": {"provider": "qdrant", "config": store}})
    encoder = embedder.load(model.locate(Settings()))
    memory.embedding_model = SimpleNamespace(embed=lambda text, _=None: encoder.embed(text).tolist())
    for number, batch in enumerate(batches(dialogues, count)):
        payloads = [{"data": each.text, "user_id": "owner", "created_at": each.at.isoformat()} for each in batch]
        ids = [str(uuid.uuid4()) for _ in batch]
        memory.vector_store.insert(unit_vectors(len(batch), number).tolist(), payloads, ids)
    _search = lambda query: memory.search(query, top_k=_LIMIT, filters={"user_id": "owner"})["results"]  # noqa: E731


def timed(query: str) -> tuple[float, float, int]:
    """Milliseconds by the clock and on the processor, and the number of hits."""
    clock, processor = time.perf_counter(), time.process_time()
    hits = len(_search(query))
    return 1000 * (time.perf_counter() - clock), 1000 * (time.process_time() - processor), hits


def peak_megabytes() -> int:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 // 10**6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--messages", type=int, nargs="+", default=[50_000, 500_000])
    parser.add_argument("--queries", type=int, default=60)
    options = parser.parse_args()
    dialogues = read_dialogues(options.folder)
    questions = [question.text for dialogue in dialogues for question in dialogue.questions]
    queries = questions[:: max(len(questions) // options.queries, 1)][: options.queries]
    job.fetch_model()

    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        systems = []

        def start(facts: dict[str, object], *opening: object) -> None:
            process = stack.enter_context(ProcessPoolExecutor(1, multiprocessing.get_context("spawn")))
            process.submit(*opening).result()
            systems.append((facts | {"first_ms": round(process.submit(timed, questions[-1]).result()[0])}, process))

        for count in options.messages:
            seconds = round(fill_home(scratch / str(count), dialogues, count), 1)
            start({"system": "steward", "messages": count, "index_cpu_s": seconds}, open_steward, scratch / str(count))
        if importlib.util.find_spec("mem0"):
            count = options.messages[0]
            start({"system": "mem0", "messages": count}, open_mem0, scratch / "mem0", dialogues, count)

        runs = np.array([[process.submit(timed, query).result() for _, process in systems] for query in queries])
        for (facts, process), (clock, processor, hits) in zip(systems, runs.transpose(1, 2, 0), strict=True):
            figures = {
                "p50_ms": np.median(clock),
                "p95_ms": np.percentile(clock, 95),
                "cpu_p50_ms": np.median(processor),
                "mean_hits": hits.mean(),
                "peak_mb": process.submit(peak_megabytes).result(),
            }
            print(json.dumps(facts | {name: round(value, 1) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
