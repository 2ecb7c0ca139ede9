"""A scratch folder with a home in it, and the owner who works there."""

import re
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta
from email.utils import format_datetime

from tests.faults.child import Child
from tests.world import ME, MY_NAME, MY_SLACK_ID, NOW, name_of

PAGE = "memory/projects/elm-wharf.md"
_PEOPLE = [f"{name}@firm.example" for name in ("ben.ito", "cara.holt", "dev.rao", "eva.lund", "finn.moss")]
_THINGS = ("roof", "drain", "crane", "lift", "boiler", "fence", "canopy")
_TEXTS = (
    "Could you send me the {thing} drawings, sheet {number}?",
    "The {thing} survey is scheduled for {day} April.",
    "Can you approve the {thing} order {number} by {day} April?",
    "The budget for the {thing} is ${number},000.",
    "The {thing} permit is on hold.",
    "We decided to replace the {thing}.",
)


def text_of(number):
    return _TEXTS[number % len(_TEXTS)].format(thing=_THINGS[number % 7], number=number + 10, day=number % 28 + 1)


def write_mbox(path, numbers):
    """Mail about one project. The owner wrote the first five, so she knows everyone."""
    with path.open("w") as mbox:
        for number in numbers:
            other = _PEOPLE[number % len(_PEOPLE)]
            sender, to = (ME, other) if number < len(_PEOPLE) else (other, ME)
            at = NOW - timedelta(days=6) + timedelta(minutes=20 * number)
            mbox.write(
                f"From {sender} {at.ctime()}\nFrom: {name_of(sender)} <{sender}>\nTo: {to}\n"
                f"Subject: Elm Wharf, part {number}\nDate: {format_datetime(at)}\n"
                f"Message-ID: <{number}@faults.example>\n\n{text_of(number)}\n\n"
            )
    return path


class Site:
    def __init__(self, folder):
        self.folder, self.home = folder, folder / "disk" / "home"
        self.exports, self.temporary = folder / "disk" / "exports", folder / "tmp"
        self.database = self.home / "ledger.db"
        for path in (self.exports, self.temporary):
            path.mkdir(parents=True)
        self.pins, self.notes = [], []
        """The corrections that `correct` has made since the home was last put back."""

    def environment(self, days=0):
        return {
            "STEWARD_HOME": str(self.home),
            "STEWARD_NOW": (NOW + timedelta(days=days)).isoformat(),
            "STEWARD_EMBEDDINGS": "off",
            "XDG_CONFIG_HOME": str(self.folder / "config"),
            "TMPDIR": str(self.temporary),
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        }

    def start(self, *commands, days=0, kill_at=None):
        return Child(self.environment(days), commands, kill_at=kill_at)

    def run(self, *commands, days=0):
        ended = self.start(*commands, days=days).wait()
        assert ended.code == 0, ended.output
        return ended

    def settle_in(self):
        """A week's mail, judged, with corrections of each sort to the list and to a page."""
        self.run(
            ["init", "--name", MY_NAME, "--me", ME, "--me", MY_SLACK_ID],
            ["add", "Book the van"],
            ["import", write_mbox(self.folder / "first.mbox", range(24))],
            ["memory", "project", "Elm Wharf"],
            ["run"],
            ["done", "2"],
            ["pin", "3", "high"],
            ["ignore", "4"],
            ["memory", "add", "Elm Wharf", "The gate code is with the porter"],
            ["memory", "note", "Elm Wharf", "Park on the north side."],
        )

    def correct(self):
        """One correction that Steward acknowledges, and one typed on a page."""
        self.pins.append(("low", "medium")[len(self.pins) % 2])
        self.run(["pin", "1", self.pins[-1]])
        self.notes.append(f"Typed after fault {len(self.notes)}.")
        self.edit(r"\Z", f"\n{self.notes[-1]}\n")

    def edit(self, pattern, replacement):
        text, found = re.subn(pattern, replacement, (self.home / PAGE).read_text(), count=1)
        assert found, pattern
        (self.home / PAGE).write_text(text)

    def empty_log(self):
        with closing(sqlite3.connect(self.database)) as db:
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def keep(self, name):
        return shutil.copytree(self.home, self.folder / name)

    def put_back(self, kept):
        for path in (self.home, self.exports):
            shutil.rmtree(path, ignore_errors=True)
        shutil.copytree(kept, self.home)
        self.exports.mkdir()
        self.pins, self.notes = [], []
