"""Have clients read and correct through the local API while the service works on the same home.

usage: python benchmarks/api_load.py [--only speed|stress] [--mails 500] [--mbox FILE] [--steward COMMAND]

  speed    One intake of `--mails` (or of `--mbox`, to ada@firm.example), alone and then beside ten polite clients,
           which each pause for a second after every request. `speed_kept` is the first time over the second.
  stress   20 clients that never pause, during an intake of 100 mails and an import of 3,000.

It starts its own `steward serve` on loopback. Each client corrects three items of its own, so it knows what each must
be. Exits 1 for any error or lost correction, or if the work does not end in time. Other benchmarks can call
`intake_speed`, which drives any release's command.
"""

import argparse
import json
import os
import random
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

import httpx

from steward.store import audit
from steward.store.home import Home

OWNER = "ada@firm.example"
STEWARD = (sys.executable, "-m", "steward")
ITEMS_EACH, MOST_ROUNDS, MOST_SECONDS = 3, 5000, 900
THINGS = ("budget", "contract", "roadmap", "survey", "invoice", "forecast", "rota", "tender")
READS = ("/v1/obligations?limit=50", "/v1/today", "/v1/search?q={thing}", "/v1/status", "/v1/audit?limit=20")


def write_mbox(path: Path, numbers: range, ask_every: int = 10) -> Path:
    with path.open("w") as file:
        for number in numbers:
            thing, sender = THINGS[number % len(THINGS)], f"person{number % 53}@firm.example"
            at = format_datetime(datetime.now(UTC) - timedelta(minutes=10 + number % 20_000))
            ask, news = f"Could you send me {thing} {number} by Friday?", f"The {thing} {number} is on the drive."
            file.write(
                f"From {sender} Mon Jan  1 00:00:00 2024\nFrom: {sender}\nTo: {OWNER}\nDate: {at}\n"
                f"Message-ID: <{number}@load.example>\nSubject: {thing} {number}\n\n"
                f"{news if number % ask_every else ask}\n\n"
            )
    return path


class Steward:
    """A command and a scratch home."""

    def __init__(self, command: Sequence[str], home: Path) -> None:
        self.command, self.home = command, home
        others = {name: value for name, value in os.environ.items() if not name.startswith("STEWARD_")}
        self._environment = others | {"STEWARD_HOME": str(home), "STEWARD_EMBEDDINGS": "off"}

    def __call__(self, *arguments: object) -> Any:
        command = [*self.command, *map(str, arguments), "--json"]
        return json.loads(subprocess.run(command, capture_output=True, check=True, env=self._environment).stdout)

    @contextmanager
    def serving(self) -> Iterator[str]:
        """Gives the URL."""
        command = [*self.command, "serve", "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=self._environment) as service:
            try:
                assert service.stdout
                yield service.stdout.readline().split()[-1]
            finally:
                service.terminate()

    def query(self, sql: str) -> list[Any]:
        with closing(sqlite3.connect(self.home / "ledger.db", timeout=60)) as db:
            return [value for (value,) in db.execute(sql)]

    def has_finished_intake(self) -> bool:
        return "index" in self.query("SELECT job FROM job_runs")  # It is the last job.


class Client:
    def __init__(self, url: str, key: str, items: list[str], pause: float, stop: threading.Event) -> None:
        self.pause, self.stop = pause, stop
        self.http = httpx.Client(base_url=url, headers={"Authorization": f"Bearer {key}"}, trust_env=False, timeout=90)
        self.expected = dict.fromkeys(items, ("open", False))
        self.corrections: list[int] = []
        self.errors: list[str] = []
        self.lost = 0
        self.seconds: dict[str, list[float]] = defaultdict(list)

    def work(self) -> None:
        dice = random.Random(min(self.expected))
        self.stop.wait(dice.uniform(0, self.pause))
        for _ in range(MOST_ROUNDS):
            if self.stop.is_set():
                return
            self.call("read", "GET", dice.choice(READS).format(thing=dice.choice(THINGS)))
            item = dice.choice(list(self.expected))
            self.check(item)
            self.correct(item, dice)

    def correct(self, item: str, dice: random.Random) -> None:
        status, pinned = self.expected[item]
        choices: list[tuple[str, dict[str, str] | None, tuple[str, bool]]] = [
            ("done", None, ("done", pinned)),
            ("ignore", None, ("ignored", pinned)),
            ("snooze", {"until": "3d"}, ("snoozed", pinned)),
            ("unpin", None, ("open", False)) if pinned else ("pin", {"tier": "high"}, ("open", True)),
        ]
        action, body, after = dice.choice(choices) if status == "open" else ("reopen", None, ("open", pinned))
        if answer := self.call("correct", "POST", f"/v1/obligations/{item}/{action}", body):
            self.expected[item] = after
            self.corrections.append(answer[0]["correction"])

    def check(self, item: str) -> None:
        if found := self.call("read", "GET", f"/v1/obligations/{item}"):
            self.lost += (found["status"], found["pinned"]) != self.expected[item]

    def call(self, kind: str, method: str, path: str, body: object = None) -> Any:
        began = time.perf_counter()
        try:
            return self.http.request(method, path, json=body).raise_for_status().json()
        except httpx.HTTPError as error:
            self.errors.append(f"{method} {path}: {error!r}")
            return None
        finally:
            self.seconds[kind].append(time.perf_counter() - began)
            self.stop.wait(self.pause)


def prepare(steward: Steward, clients: int, waiting: Path) -> tuple[str, list[list[str]]]:
    """A key, and each client's items. They come from mail, and `waiting` is left for the intake."""
    seeds = clients * ITEMS_EACH
    steward("init", "--name", "Ada Byrne", "--me", OWNER)
    steward("import", write_mbox(steward.home.with_name("seed.mbox"), range(seeds), ask_every=1))
    steward("run", "triage")
    items = [item["id"] for item in steward("list")]
    assert len(items) == seeds, f"{len(items)} of {seeds} asks became items"
    steward("import", waiting)
    key = steward("key", "create", "--scope", "read", "--scope", "correct")["key"]
    return key, [items[number::clients] for number in range(clients)]


def load(
    steward: Steward, key: str, items: list[list[str]], pause: float, beside: Callable[[], object] = lambda: None
) -> dict[str, Any]:
    """Serve, with a client for each list of items, until `beside` and the first intake have both ended."""
    stop = threading.Event()
    with steward.serving() as url, ThreadPoolExecutor(len(items) + 1) as pool:
        began = time.monotonic()
        clients = [Client(url, key, each, pause, stop) for each in items]
        working = [pool.submit(each) for each in (beside, *(client.work for client in clients))]
        try:
            while not (working[0].done() and steward.has_finished_intake()):
                assert time.monotonic() - began < MOST_SECONDS, "the work did not end in time"
                time.sleep(0.1)
        finally:
            stop.set()
        seconds = round(time.monotonic() - began, 1)
    for each in working:
        each.result()
    return {"seconds": seconds, **tally(steward, clients)}


def tally(steward: Steward, clients: list[Client]) -> dict[str, Any]:
    """Read once the service has stopped, so that only what reached the disk counts."""
    items = {item["id"]: (item["status"], item["pinned"]) for item in steward("list", "--all")}
    audited = set(
        steward.query("SELECT json_extract(details, '$.correction') FROM audit WHERE action = 'item_corrected'")
    )
    made = [number for client in clients for number in client.corrections]
    wrong = sum(items[item] != state for client in clients for item, state in client.expected.items())
    with closing(sqlite3.connect(steward.home / "ledger.db")) as db:  # A `Home` would upgrade another release's store.
        broken_at = audit.check_chain(cast("Home", SimpleNamespace(db=db))).broken_at
    figures: dict[str, Any] = {
        "errors": [error for client in clients for error in client.errors],
        "failed_jobs": steward.query("SELECT job FROM job_runs WHERE exit_code"),
        "lost": sum(client.lost for client in clients) + wrong + len(made) - len(audited.intersection(made)),
        "audit_broken_at": broken_at,
    }
    for kind in ("read", "correct"):
        if len(took := [1000 * seconds for client in clients for seconds in client.seconds[kind]]) > 1:
            cuts = statistics.quantiles(took, n=100, method="inclusive")
            figures[kind] = {"count": len(took), "p50_ms": round(cuts[49]), "p99_ms": round(cuts[98])}
    return figures


def intake_speed(command: Sequence[str] = STEWARD, *, mbox: Path | None = None, mails: int = 500) -> dict[str, Any]:
    """The same intake on two copies of one home: `alone`, and `loaded` by ten polite clients."""
    with tempfile.TemporaryDirectory() as name:
        alone, loaded = Steward(command, Path(name, "alone")), Steward(command, Path(name, "loaded"))
        key, items = prepare(alone, 10, mbox or write_mbox(Path(name, "waiting.mbox"), range(100, 100 + mails)))
        shutil.copytree(alone.home, loaded.home)
        runs = {"alone": load(alone, key, [], pause=1), "loaded": load(loaded, key, items, pause=1)}
    return {"speed_kept": round(runs["alone"]["seconds"] / runs["loaded"]["seconds"], 2), **runs}


def stress(command: Sequence[str] = STEWARD) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as name:
        steward, more = Steward(command, Path(name, "home")), write_mbox(Path(name, "more.mbox"), range(200, 3200))
        key, items = prepare(steward, 20, write_mbox(Path(name, "waiting.mbox"), range(100, 200)))

        def import_more() -> None:
            assert steward("import", more)["added"] == 3000

        return load(steward, key, items, pause=0, beside=import_more)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=["speed", "stress"])
    parser.add_argument("--mails", type=int, default=500)
    parser.add_argument("--mbox", type=Path)
    parser.add_argument("--steward", nargs=1, default=STEWARD)
    options, figures = parser.parse_args(), dict[str, Any]()
    if options.only != "stress":
        figures |= intake_speed(options.steward, mbox=options.mbox, mails=options.mails)
    if options.only != "speed":
        figures["stress"] = stress(options.steward)
    print(json.dumps(figures, indent=2))
    runs = [run for run in figures.values() if isinstance(run, dict)]
    return int(any(run[each] for run in runs for each in ("errors", "failed_jobs", "lost", "audit_broken_at")))


if __name__ == "__main__":
    sys.exit(main())
