"""Time `steward import` of a generated mbox against the standard library merely parsing it.

usage: python benchmarks/import_speed.py [--mails 50000]

Each side runs in a process of its own. A tenth of the mails is imported too, to show whether memory grows with size.
Exits 1 if the import is the slower, or its memory grows by more than a quarter.
"""

import argparse
import base64
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import accumulate
from pathlib import Path

OWNER = "ada@firm.example"
STEWARD = (sys.executable, "-m", "steward")
PARSE_ONLY = """
import email, email.policy, mailbox, sys
box = mailbox.mbox(sys.argv[1], create=False)
print(sum(email.message_from_bytes(box.get_bytes(key), policy=email.policy.default) is not None for key in box.keys()))
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mib: float
    output: str


def generate(count: int) -> Iterator[str]:
    """Of ten mails, five are plain, three plain with HTML, one only HTML and one has a file. Half are replies."""
    dice = random.Random(1)
    vocabulary = ["".join(dice.choices("aaeeiioubcdfghklmnprsttvw", k=dice.randint(2, 9))) for _ in range(20_000)]
    zipf = list(accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))
    attachment = base64.encodebytes(dice.randbytes(20_000)).decode()

    def words(length: int) -> str:
        return " ".join(dice.choices(vocabulary, cum_weights=zipf, k=length))

    thread: list[str] = []
    for number in range(count):
        at = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=10 * number)
        if not thread or dice.random() < 0.5:
            thread, subject, quoted = [], words(5), ""
            other = f"Person {(person := dice.randrange(2000))} <p{person}@client{person % 90}.example>"
        sender, to = (OWNER, other) if len(thread) % 2 else (other, OWNER)
        lines = [words(12) for _ in range(dice.randint(2, 14))]
        plain = "\n".join([*lines, "", "-- ", words(4), quoted, ""])
        html = (
            "<html><body>"
            + "".join(f'<p class="text"><span>{line}</span></p>\n' for line in lines)
            + "</body></html>\n"
        )
        text_part, html_part = (
            f"Content-Type: text/plain; charset=utf-8\n\n{plain}",
            f"Content-Type: text/html\n\n{html}",
        )
        file_part = f"Content-Type: application/pdf; name=a.pdf\nContent-Transfer-Encoding: base64\n\n{attachment}"
        bodies = [text_part] * 5 + [multipart("alternative", text_part, html_part)] * 3
        body = dice.choice([*bodies, html_part, multipart("mixed", text_part, file_part)])
        replying = f"In-Reply-To: {thread[-1]}\nReferences: {' '.join(thread)}\n" if thread else ""
        thread.append(f"<{dice.getrandbits(64):x}@mail.example>")
        yield (
            f"From MAILER-DAEMON {at.ctime()}\nReceived: from out.example by mx.firm.example;\n {format_datetime(at)}\n"
            "Authentication-Results: mx.firm.example; spf=pass; dkim=pass; dmarc=pass\n"
            f"From: {sender}\nTo: {to}\nSubject: {'Re: ' if replying else ''}{subject}\nDate: {format_datetime(at)}\n"
            f"Message-ID: {thread[-1]}\n{replying}MIME-Version: 1.0\n{body}\n"
        )
        quoted = f"\nOn {at.ctime()}, {sender} wrote:\n" + "\n".join(f"> {line}" for line in lines)


def multipart(kind: str, *parts: str) -> str:
    return f'Content-Type: multipart/{kind}; boundary="b"\n\n' + "".join(f"--b\n{part}\n" for part in parts) + "--b--\n"


def measure(*command: str | Path, home: Path) -> Cost:
    started = time.perf_counter()
    with subprocess.Popen(command, env={**os.environ, "STEWARD_HOME": str(home)}, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed: {output}")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def import_generated(folder: Path, count: int) -> Cost:
    mbox, home = folder / f"{count}.mbox", folder / f"home-{count}"
    with mbox.open("w") as file:
        file.writelines(generate(count))
    measure(*STEWARD, "init", "--name", "Ada Byrne", "--me", OWNER, home=home)
    cost = measure(*STEWARD, "import", mbox, "--json", home=home)
    if json.loads(cost.output)["added"] != count:
        sys.exit(f"Not every mail was added: {cost.output}")
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mails", type=int, default=50_000)
    count = parser.parse_args().mails
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        tenth, whole = import_generated(folder, count // 10), import_generated(folder, count)
        mbox = folder / f"{count}.mbox"
        parsed = measure(sys.executable, "-c", PARSE_ONLY, mbox, home=folder)
        print(f"{count:,} mails, {mbox.stat().st_size / 2**20:.0f} MiB")
    for label, cost in (("standard library, parse only", parsed), ("import", whole), ("import, a tenth", tenth)):
        print(f"{label:30}{cost.seconds:7.1f} s{cost.cpu_seconds:7.1f} s CPU{cost.peak_mib:7.0f} MiB peak")
    sys.exit(whole.seconds > parsed.seconds or whole.peak_mib > 1.25 * tenth.peak_mib)


if __name__ == "__main__":
    main()
