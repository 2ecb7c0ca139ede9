"""Time the memory jobs on generated mail: the first run, a run with nothing new, and a run after one more message.

usage: python -m benchmarks.memory_speed [--messages 50000]

The built-in judge runs in this process, through the real leases, so the figures are CPU seconds of both.
"""

import argparse
import os
import random
import tempfile
import time
from pathlib import Path

import pytest

from steward.evidence.owner.identity import declare_owner
from steward.memory import consolidation, job, repair
from steward.store.home import Home
from tests.memory.office import builtin_judge, judged_by
from tests.world import ME, MY_NAME, NOW, store

PEOPLE, PROJECTS, THREAD = 300, 30, 5
CHATTER = "Thanks for the notes on {project}. I had a look this morning and will come back to you. Are you in later?"
FACTS = (
    "The {thing} review is scheduled for {day} April.",
    "The {thing} budget is ${day},000.",
    "The {thing} order is on hold.",
    "The {thing} order was approved.",
)


def generate(home: Home, count: int) -> None:
    """One message in ten states a fact."""
    chance = random.Random(1)

    def word() -> str:
        return "".join(chance.choice("bdfglmnprst") + chance.choice("aeiou") for _ in range(3))

    people = [f"{word()}.{word()}@firm.example" for _ in range(PEOPLE)]
    projects = [f"{word()} {word()}".title() for _ in range(PROJECTS)]
    things = [word() for _ in range(40)]
    with home.transaction():
        for number in range(count):
            project, person = projects[number // THREAD % PROJECTS], chance.choice(people)
            text = CHATTER + (f" {chance.choice(FACTS)}" if chance.random() < 0.1 else "")
            store(
                home,
                text.format(project=project, thing=chance.choice(things), day=chance.randint(1, 28)),
                **({"sender": ME, "to": [person]} if chance.random() < 0.25 else {"sender": person}),
                subject=project,
                conversation=f"thread-{number // THREAD}",
                hours_ago=(count - number) / 6,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=50_000)
    os.environ["STEWARD_NOW"] = NOW.isoformat()
    with tempfile.TemporaryDirectory() as scratch, pytest.MonkeyPatch.context() as patch:
        home = Home.create(Path(scratch, "home"))
        declare_owner(home, MY_NAME, [ME])
        generate(home, parser.parse_args().messages)
        judged_by(patch, builtin_judge)

        def timed(label: str, module) -> None:
            start = time.process_time()
            summary = module.run(home).summary
            print(f"{label:18}{time.process_time() - start:7.2f} s  {summary}", flush=True)

        timed("first run", job)
        timed("nothing new", job)
        store(home, "The roof survey is booked for 2 April.", sender=ME)
        timed("one more message", job)
        timed("repair", repair)
        timed("repair again", repair)
        timed("consolidation", consolidation)


if __name__ == "__main__":
    main()
