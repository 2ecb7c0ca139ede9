"""Looking at a home as someone with the disk would, and killing a command at a chosen step."""

import json
import signal
import subprocess
import sys

_KILLED = """
import importlib, os, signal, sys
from steward.cli.main import steward
module, name, calls = sys.argv[1:4]
owner = importlib.import_module(module)
*path, name = name.split(".")
for part in path:
    owner = getattr(owner, part)
real, left = getattr(owner, name), [int(calls)]
def dying(*arguments, **options):
    left[0] -= 1
    if not left[0]:
        os.kill(os.getpid(), signal.SIGKILL)
    return real(*arguments, **options)
setattr(owner, name, dying)
steward(sys.argv[4:])
"""
# Closing a file drops every lock that its process holds on it, so the database is read from another process.
_SEARCH = """
import json, pathlib, sys
found = set()
for path in pathlib.Path(sys.argv[1]).rglob("*"):
    content = (path.name.encode() + (path.read_bytes() if path.is_file() else b"")).lower()
    found |= {(word, path.name) for word in sys.argv[2:] if word.lower().encode() in content}
print(json.dumps(sorted(found)))
"""


def traces(folder, *words):
    """Each word that is in the name or the bytes of a file under the folder, in any case, with the file's name."""
    printed = subprocess.check_output([sys.executable, "-S", "-c", _SEARCH, str(folder), *words])
    return [tuple(pair) for pair in json.loads(printed)]


def killed_at(module, name, *command, call=1):
    """Run a command in a new process, which dies as it reaches a function."""
    arguments = [sys.executable, "-c", _KILLED, module, name, str(call), *map(str, command)]
    assert subprocess.run(arguments).returncode == -signal.SIGKILL


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
