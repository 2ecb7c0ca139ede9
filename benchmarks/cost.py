"""What Steward costs at several sizes of mailbox: CPU time, peak memory and disk, beside an earlier release.

usage: python benchmarks/cost.py GENERATOR [--sizes 2000 20000] [--release COMMAND] [--sample-embedding SECONDS]
                                 [--repeats 7] [--keep FOLDER]

GENERATOR is a Python script that takes a count and a path, and writes an mbox of ada@firm.example's mail.
COMMAND is another installation's `steward`. Without it only this checkout is measured.

    import          `import` into a new home
    first run       `run`, with real embeddings
    one new mail    `import` of one reply that asks for something, then `run`
    page            `done` on one item, then `memory show index`
    forget          `forget` of a mail from the middle of the mailbox

The last three are medians of `--repeats`, taken in each home in turn, so that a busy minute slows them all alike.
Each figure is printed as soon as it is known, and the ratios at the end.
With `--sample-embedding`, embedding stops after that many CPU seconds and its cost is scaled to all passages. The rest
get copies of one vector, so that disk and later steps are those of a full home.

Agents run without a container, so that their CPU time is counted. Memory is that of all a command's processes together.
"""

import argparse
import json
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import format_datetime
from pathlib import Path

OWNER = "ada@firm.example"
THINGS = ("lease", "permit", "quote", "timetable", "floor plan", "receipt", "summary")
WITHOUT_VECTOR = "FROM search_passages WHERE wants_vector AND id NOT IN (SELECT passage FROM search_vectors)"


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float = 0
    peak_mb: float = 0
    output: str = ""

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.cpu_seconds + other.cpu_seconds, max(self.peak_mb, other.peak_mb))


def process_tree(pid: int) -> Iterator[int]:
    yield pid
    with suppress(OSError):
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                yield from process_tree(int(child))


def usage_now(pid: int) -> tuple[float, float]:
    """The CPU seconds and resident megabytes of a process and its descendants."""
    ticks = pages = 0
    for each in process_tree(pid):
        with suppress(OSError):
            fields = Path(f"/proc/{each}/stat").read_text().rpartition(")")[2].split()
            ticks, pages = ticks + int(fields[11]) + int(fields[12]), pages + int(fields[21])
    return ticks / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGE_SIZE") / 1e6


@dataclass(frozen=True)
class Installation:
    command: Sequence[str]
    home: Path

    def steward(self, *arguments: object, stop_after: float | None = None, **settings: str) -> Cost:
        environment = os.environ | {"STEWARD_HOME": str(self.home), "STEWARD_SANDBOX": "none"}
        environment |= {f"STEWARD_{name.upper()}": value for name, value in settings.items()}
        command, peak, stopped = [*self.command, *map(str, arguments)], 0.0, False
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            with subprocess.Popen(command, env=environment, stdout=output, stderr=errors) as process:
                while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
                    seconds, resident = usage_now(process.pid)
                    peak = max(peak, resident)
                    if stop_after and seconds > stop_after:
                        process.kill()
                        stopped = True
                    time.sleep(0.1)
            output.seek(0)
            errors.seek(0)
            _, status, usage = ended
            if status and not stopped:
                sys.exit(f"{' '.join(command)} failed:\n{output.read()}{errors.read()}")
            return Cost(usage.ru_utime + usage.ru_stime, max(peak, usage.ru_maxrss * 1024 / 1e6), output.read())

    def sql(self, statement: str) -> list[tuple]:
        with closing(sqlite3.connect(self.home / "ledger.db")) as db, db:
            return db.execute(statement).fetchall()

    def disk_mb(self) -> float:
        return sum(path.lstat().st_blocks for path in self.home.rglob("*")) * 512 / 1e6

    def first_run(self, sample_seconds: float | None) -> Cost:
        cost = self.steward("run", embeddings="off" if sample_seconds else "auto")
        embedding = self.steward("run", "index", stop_after=sample_seconds) if sample_seconds else Cost()
        [(made, left)] = self.sql(f"SELECT (SELECT count(*) FROM search_vectors), count(*) {WITHOUT_VECTOR}")
        if not made or (left and not sample_seconds):
            sys.exit(f"{made} passages were embedded and {left} were not. Is the embedding model there?")
        if left:
            start_up = self.steward("search", "start-up", "--limit", 1).cpu_seconds
            estimate = embedding.cpu_seconds + (embedding.cpu_seconds - start_up) * left / made
            print(f"    embedded {made:,} of {made + left:,} passages; all would take {estimate:.0f} s", flush=True)
            embedding = Cost(estimate, embedding.peak_mb)
            copy = "(SELECT vector FROM search_vectors LIMIT 1)"
            self.sql(f"INSERT INTO search_vectors (passage, vector) SELECT id, {copy} {WITHOUT_VECTOR}")
        return cost + embedding

    def one_new_mail(self, number: int) -> Cost:
        [(ref, sender, subject)] = self.sql(
            "SELECT ref, sender, subject FROM messages WHERE NOT bulk AND NOT own AND ref NOT LIKE '%@cost.example' "
            f"ORDER BY at DESC LIMIT 1 OFFSET {number}"
        )
        path = self.home.with_name("new.eml")
        path.write_text(
            f"From: {sender}\nTo: {OWNER}\nSubject: {subject}\nDate: {format_datetime(datetime.now(UTC))}\n"
            f"Message-ID: <{number}@cost.example>\nIn-Reply-To: <{ref.removeprefix('mail:')}>\n\n"
            f"Hi Ada,\n\nCould you send me the signed {THINGS[number % len(THINGS)]} by Friday?\n\nThanks\n"
        )
        return self.steward("import", path) + self.steward("run")

    def page(self, _: int) -> Cost:
        item = json.loads(self.steward("list", "--json").output)[0]["id"]
        return self.steward("done", item) + self.steward("memory", "show", "index")

    def forget(self, _: int) -> Cost:
        [(ref,)] = self.sql(
            "SELECT ref FROM messages WHERE state = 'present' AND NOT bulk "
            "AND id >= (SELECT max(id) / 2 FROM messages) ORDER BY id LIMIT 1"
        )
        return self.steward("forget", ref, "--yes")


def measure(folder: Path, options: argparse.Namespace) -> None:
    commands = {"checkout": (sys.executable, "-m", "steward")}
    if options.release:
        commands["release"] = (options.release,)
    homes: dict[tuple[str, int], Installation] = {}
    seconds: dict[tuple[str, int, str], float] = {}

    def show(name: str, size: int, step: str, cost: Cost) -> None:
        seconds[name, size, step], disk = cost.cpu_seconds, homes[name, size].disk_mb()
        figures = f"{cost.cpu_seconds:9.2f} s CPU{cost.peak_mb:6.0f} MB peak{disk:7.0f} MB disk"
        print(f"{name:9}{size:8,}  {step:13}{figures}", flush=True)

    for size in options.sizes:
        mailbox = folder / f"{size}.mbox"
        subprocess.run([sys.executable, options.generator, str(size), mailbox], check=True)
        for name, command in commands.items():
            home = homes[name, size] = Installation(command, folder / f"{name}-{size}")
            home.steward("init", "--name", "Ada Byrne", "--me", OWNER)
            show(name, size, "import", home.steward("import", mailbox))
            show(name, size, "first run", home.first_run(options.sample_embedding))
    steps = {"one new mail": Installation.one_new_mail, "page": Installation.page, "forget": Installation.forget}
    for step, take in steps.items():
        rounds = [[take(home, number) for home in homes.values()] for number in range(options.repeats)]
        for key, costs in zip(homes, zip(*rounds, strict=True), strict=True):
            median = statistics.median(each.cpu_seconds for each in costs)
            show(*key, step, Cost(median, max(each.peak_mb for each in costs)))
    smallest = options.sizes[0]
    for (name, size, step), cost in seconds.items():
        if name == "release":
            print(f"{step} at {size:,}: the release costs {cost / seconds['checkout', size, step]:.2f} times as much")
        elif size != smallest:
            print(f"{step} at {size:,}: {cost / seconds[name, smallest, step]:.2f} times the cost at {smallest:,}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("generator", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[2000, 20_000])
    parser.add_argument("--release", metavar="COMMAND")
    parser.add_argument("--sample-embedding", type=float, metavar="SECONDS")
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a new folder in which to leave the homes")
    options = parser.parse_args()
    if options.keep:
        options.keep.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        measure(options.keep or Path(scratch), options)


if __name__ == "__main__":
    main()
