"""Recording what a release promises. `scripts/freeze` runs this, and the tests beside it hold every later one to it."""

import dataclasses
import json
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

from steward.base.settings import Settings
from steward.store import migrations
from steward.store.home import Home
from tests.contract import surface
from tests.world import NOW

HERE = Path(__file__).parent
# What these print comes from stored rows alone, so a later release must print all of it too.
STORED = [
    *(["list", "--all"], ["show", "6"], ["priority", "list"], ["audit"], ["get", "mail:0@demo.example"]),
    *(["memory", "list"], ["memory", "show", "Atlas"], ["notes"], ["key", "list"], ["exclude", "list"]),
    *(["agenda"], ["get", "mail:9@demo.example"], ["watch", "list"]),
]
OTHERS = [
    *(["today"], ["prefs"], ["people"], ["search", "Atlas"], ["ask", "When is the Atlas launch?"], ["memory", "check"]),
    *(["status"], ["verify"], ["policy", "review"], ["board"], ["key", "create", "--scope", "read"]),
    *(["about", "Atlas"], ["draft", "5", "--no-open"]),
    *(["done", "5"], ["add", "Water the plants"], ["remember", "The wiki moved."]),
]
_OWNERS_WORK = [
    *(["pin", "5", "high"], ["snooze", "2", "monday"], ["add", "Book the venue", "--due", "friday"]),
    *(["edit", "8", "--title", "Read Tom's rollback plan", "--due", "friday"], ["merge", "7", "1"]),
    *(["remember", "Releases go out on Tuesdays.", "--name", "release-day"], ["key", "create", "--scope", "read"]),
    *(["exclude", "add", "domain", "noise.example"], ["memory", "note", "Atlas", "Ask about the pager rota."]),
    *(["people", "link", "--profiles"], ["board", "post", "launch", "goal", "Ship it."]),
    *(["forget", "mail:10@demo.example", "--yes"], ["run"]),
]


def promises(home, run):
    """Every command, flag, setting, route and JSON field. `run(*arguments)` gives a command's standard output."""
    fields = set()
    mail = home.path.parent / "one.eml"
    mail.write_text("From: a@b.example\nMessage-ID: <one@b.example>\n\nHello.\n")
    for arguments in [*STORED, *OTHERS, ["import", str(mail), __file__]]:
        name = " ".join(word for word in arguments[:2] if re.fullmatch("[a-z]+", word))
        fields |= surface.json_fields(json.loads(run(*arguments, "--json")), name)
    return {
        "commands": sorted(surface.command_line()),
        "settings": sorted(field.name for field in dataclasses.fields(Settings)),
        "routes": sorted(surface.routes(home)),
        "json": sorted(fields),
    }


def _run(*arguments):
    return subprocess.run([sys.executable, "-m", "steward", *arguments], check=True, stdout=subprocess.PIPE).stdout


def freeze(folder):
    os.environ.update(STEWARD_NOW=NOW.isoformat(), TZ="UTC", TMPDIR=folder, XDG_CONFIG_HOME=folder)
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
    path = Path(re.search(r"STEWARD_HOME=(\S+)", _run("demo").decode())[1])
    os.environ["STEWARD_HOME"] = str(path)
    for arguments in _OWNERS_WORK:
        _run(*arguments)
    fixture = HERE / f"format-{migrations.latest()}.zip"
    if not fixture.exists():  # A frozen home is never made again.
        _run("export", path.parent / "export")
        printed = {" ".join(arguments): json.loads(_run(*arguments, "--json")) for arguments in STORED}
        with zipfile.ZipFile(fixture, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("printed.json", json.dumps(printed, indent=1))
            for file in sorted([*path.rglob("*"), *(path.parent / "export").rglob("*")]):
                name = file.relative_to(path.parent)
                if file.is_file() and not {"broker", "cache", "locks"} & set(name.parts):
                    archive.write(file, name)
    with closing(Home.open()) as home:
        offered = promises(home, _run)
    contract = HERE / "contract.json"
    promised = {kind: sorted({*earlier, *offered[kind]}) for kind, earlier in json.loads(contract.read_text()).items()}
    contract.write_text(json.dumps(promised, indent=1) + "\n")


if __name__ == "__main__":
    (HERE.parents[1] / "docs/commands.md").write_text(surface.reference())
    if sys.argv[1:] != ["reference"]:
        with tempfile.TemporaryDirectory() as scratch:
            freeze(scratch)
