"""Time a pass over a watched Maildir in which nothing is new, against the pass that took it all in.

usage: python -m benchmarks.watch_speed [--mails 50000]

Each pass is `steward run watch` in a process of its own. Exits 1 unless the idle one costs under a twentieth.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from benchmarks.import_speed import OWNER, STEWARD, generate, measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mails", type=int, default=50_000)
    count = parser.parse_args().mails
    with tempfile.TemporaryDirectory() as name:
        home, folder = Path(name, "home"), Path(name, "Mail/cur")
        folder.mkdir(parents=True)
        for number, mail in enumerate(generate(count)):
            (folder / f"1800000000.{number}.host,U={number}:2,S").write_text(mail.partition("\n")[2])
        measure(*STEWARD, "init", "--name", "Ada Byrne", "--me", OWNER, home=home)
        measure(*STEWARD, "watch", "add", folder.parent, home=home)
        first, idle = (measure(*STEWARD, "run", "watch", "--json", home=home) for _ in range(2))
    if [json.loads(cost.output)["watch"]["counts"] for cost in (first, idle)] != [{"added": count}, {}]:
        sys.exit(f"The first pass should add every mail, and the second none: {first.output} {idle.output}")
    for label, cost in (("first pass", first), ("idle pass", idle)):
        print(f"{label:12}{cost.seconds:7.1f} s{cost.cpu_seconds:7.2f} s CPU{cost.peak_mib:7.0f} MiB peak")
    sys.exit(idle.cpu_seconds * 20 >= first.cpu_seconds)


if __name__ == "__main__":
    main()
