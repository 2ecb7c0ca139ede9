"""Have clients read and correct through the local API while an import and an intake run on the same home.

usage: python benchmarks/api_load.py [--clients 20] [--mails 100] [--import-mails 3000] [--most-seconds 300]

It starts its own `steward serve` on loopback, with `--mails` waiting for its first intake, and `steward import` beside
it. Each client corrects three items of its own, so it knows what each must be. Clients never pause. They stop when the
import and the intake have both ended. Exits 1 for any error, any lost correction, or if the work did not end in time.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path
from typing import Any

import httpx

from steward.server.service.schedule import ROUTINES
from steward.store import audit
from steward.store.home import Home
from steward.store.job_runs import last_runs

OWNER = "ada@firm.example"
STEWARD = (sys.executable, "-m", "steward")
ITEMS_EACH, MOST_ROUNDS = 3, 5000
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


def steward(*arguments: object) -> Any:
    done = subprocess.run([*STEWARD, *map(str, arguments), "--json"], capture_output=True, check=True)
    return json.loads(done.stdout)


class Client:
    def __init__(self, url: str, key: str, items: list[str]) -> None:
        self.http = httpx.Client(base_url=url, headers={"Authorization": f"Bearer {key}"}, trust_env=False, timeout=90)
        self.expected = dict.fromkeys(items, ("open", False))
        self.corrections: list[int] = []
        self.errors: list[str] = []
        self.lost = 0
        self.seconds: dict[str, list[float]] = defaultdict(list)

    def work(self, stop: threading.Event) -> None:
        dice = random.Random(min(self.expected))
        for _ in range(MOST_ROUNDS):
            if stop.is_set():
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


def prepare(folder: Path, options: argparse.Namespace) -> list[str]:
    """The ids of the items to correct. They come from mail, and the intake's backlog is left waiting."""
    seeds = options.clients * ITEMS_EACH
    steward("init", "--name", "Ada", "--me", OWNER)
    steward("import", write_mbox(folder / "seed.mbox", range(seeds), ask_every=1))
    steward("run", "triage")
    items = [item["id"] for item in steward("list")]
    assert len(items) == seeds, f"{len(items)} of {seeds} asks became items"
    steward("import", write_mbox(folder / "waiting.mbox", range(seeds, seeds + options.mails)))
    write_mbox(folder / "more.mbox", range(seeds + options.mails, seeds + options.mails + options.import_mails))
    return items


def load(home: Home, clients: list[Client], mbox: Path, most_seconds: float) -> dict[str, Any]:
    stop, began, ended = threading.Event(), time.monotonic(), dict[str, float]()
    with ThreadPoolExecutor(len(clients)) as pool:
        working = [pool.submit(client.work, stop) for client in clients]
        importing = subprocess.Popen([*STEWARD, "import", mbox, "--json"], stdout=subprocess.PIPE)
        try:
            while len(ended) < 2 and (elapsed := round(time.monotonic() - began, 1)) < most_seconds:
                if importing.poll() is not None:
                    ended.setdefault("import", elapsed)
                if set(ROUTINES["intake"]) <= set(last_runs(home)):
                    ended.setdefault("intake", elapsed)
                time.sleep(0.5)
        finally:
            stop.set()
            importing.kill()
    for each in working:
        each.result()
    return {"ended_after_seconds": ended, "imported": json.loads(importing.communicate()[0] or "{}").get("added")}


def tally(home: Home, clients: list[Client]) -> dict[str, Any]:
    """Read once the service has stopped, so that only what reached the disk counts."""
    items = {item["id"]: (item["status"], item["pinned"]) for item in steward("list", "--all")}
    audited = {event.details["correction"] for event in audit.events(home, limit=10**9, action="item_corrected")}
    made = [number for client in clients for number in client.corrections]
    wrong = sum(items[item] != state for client in clients for item, state in client.expected.items())
    figures: dict[str, Any] = {
        "errors": [error for client in clients for error in client.errors],
        "failed_jobs": [job for job, run in last_runs(home).items() if run.exit_code],
        "lost": sum(client.lost for client in clients) + wrong + len(made) - len(audited.intersection(made)),
        "audit_broken_at": audit.check_chain(home).broken_at,
        "items": len(items),
    }
    for kind in ("read", "correct"):
        took = [1000 * seconds for client in clients for seconds in client.seconds[kind]]
        cuts = statistics.quantiles(took, n=100, method="inclusive")
        figures[kind] = {"count": len(took), "p50_ms": round(cuts[49]), "p99_ms": round(cuts[98])}
    return figures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name, default in {"clients": 20, "mails": 100, "import-mails": 3000, "most-seconds": 300}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for variable in [each for each in os.environ if each.startswith("STEWARD_")]:
            del os.environ[variable]
        os.environ.update(STEWARD_HOME=str(folder / "home"), STEWARD_EMBEDDINGS="off")
        items, home = prepare(folder, options), Home.open()
        key = steward("key", "create", "--scope", "read", "--scope", "correct")["key"]
        with subprocess.Popen([*STEWARD, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as service:
            try:
                assert service.stdout
                url = service.stdout.readline().split()[-1]
                clients = [Client(url, key, items[number :: options.clients]) for number in range(options.clients)]
                figures = load(home, clients, folder / "more.mbox", options.most_seconds)
            finally:
                service.terminate()
        figures |= tally(home, clients)
    print(json.dumps(figures, indent=2))
    finished = len(figures["ended_after_seconds"]) == 2 and figures["imported"] == options.import_mails
    return int(not finished or any(figures[each] for each in ("errors", "failed_jobs", "lost", "audit_broken_at")))


if __name__ == "__main__":
    sys.exit(main())
