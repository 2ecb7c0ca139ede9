"""How long `list` and `today` take on a large home, as a multiple of a bare Python start.

usage: python benchmarks/start_up.py [MESSAGES]

The home holds a year of invented mail. Its last month goes through the real triage job, and the commands are timed in
turn with `python -c pass`, so that a busy machine slows both alike.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import timedelta
from pathlib import Path

from steward.evidence import intake
from steward.evidence.message import Addressee, Message
from steward.evidence.owner.identity import declare_owner
from steward.jobs.running import run_jobs
from steward.ledger.linking import add_priority
from steward.ledger.listing import list_items
from steward.store.home import Home

ME = "me@firm.example"
ROUNDS = 21
REQUESTS = ["Can you review the {} plan by Friday?", "Please send the {} figures.", "I'll draft the {} summary."]
NEWS = ["The {} meeting went well.", "Notes on {} are in the folder.", "Thanks for the {} update."]


def fill(home: Home, count: int) -> None:
    chance = random.Random(1)
    with home.transaction():
        for number in range(count):
            other = f"person{chance.randrange(300)}@firm.example"
            own = chance.random() < 0.25
            text = chance.choice(REQUESTS if chance.random() < 0.2 else NEWS)
            message = Message(
                ref=f"mail:{number}@firm.example",
                venue="mail",
                conversation=str(number // 3),
                at=home.now() - timedelta(days=365 * (1 - number / count)),
                sender=ME if own else other,
                sender_name="",
                own=own,
                addressees=(Addressee(other, ""),),
                text=text.format(chance.choice(["Atlas", "Borealis", "budget", "hiring"])),
            )
            intake.add(home, message)


def seconds(*command: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["STEWARD_HOME"] = folder
        home = Home.create()
        declare_owner(home, "Ada Byrne", [ME])
        add_priority(home, "Atlas")
        fill(home, count)
        list(run_jobs(home, ["triage", "review"]))
        steward = str(Path(sys.executable).with_name("steward"))
        commands = {"python": (sys.executable, "-c", "pass"), "list": (steward, "list"), "today": (steward, "today")}
        rounds = [{name: seconds(*command) for name, command in commands.items()} for _ in range(ROUNDS)]
        medians = {name: statistics.median(each[name] for each in rounds) for name in commands}
        result = {"messages": count, "open_items": len(list_items(home))}
        result |= {f"{name}_ms": round(median * 1000) for name, median in medians.items()}
        ratios = {f"{name}_times_python": round(medians[name] / medians["python"], 1) for name in ("list", "today")}
        print(json.dumps(result | ratios))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 50_000)
