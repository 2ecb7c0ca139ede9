"""Running commands in a fork of this process, and killing it while its work is under way.

A step is one SQL statement, or one file opened for writing, renamed or removed, counted from the first write to the
store. At the chosen step the child tells its parent and carries on; the parent's SIGKILL lands wherever it has got to.
"""

import importlib
import os
import pkgutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
import traceback
from dataclasses import dataclass

import steward
from steward.cli.main import steward as root_command
from tests.processes import is_alive

_UNUSED = tuple(f"steward.{name}" for name in ("__main__", "cli.mcp", "nat", "server"))
_WRITES = ("INSERT", "UPDATE", "DELETE", "CREATE", "ALTER")
_FILE_EVENTS = ("os.rename", "os.remove", "tempfile.mkstemp")
_PATIENCE_SECONDS = 30


@dataclass(frozen=True)
class Ended:
    code: int
    output: str
    steps: int
    killed: bool
    """Before its work was done."""


def import_steward():
    """So that no child spends its time, or meets its kill, in an import."""
    for module in pkgutil.walk_packages(steward.__path__, "steward."):
        if not module.name.startswith(_UNUSED):
            importlib.import_module(module.name)


class Child:
    """Each command is a list of arguments or a function. The first that fails ends the child."""

    def __init__(self, environment, commands, *, kill_at=None):
        self._output = tempfile.TemporaryFile("w+")  # noqa: SIM115 (`wait` closes it)
        self._news, tell = os.pipe()
        sys.stdout.flush()
        self._pid = os.fork()
        if not self._pid:
            try:
                os._exit(self._work(environment, commands, _Steps(tell, kill_at)))
            except BaseException:
                traceback.print_exc()
            finally:
                os._exit(70)
        os.close(tell)

    def _work(self, environment, commands, steps):
        os.dup2(self._output.fileno(), 1)
        os.dup2(self._output.fileno(), 2)
        sys.stdout = sys.stderr = os.fdopen(1, "w", buffering=1)
        for name in [name for name in os.environ if name.startswith(("STEWARD_", "OTEL_"))]:
            del os.environ[name]
        os.environ.update(environment)
        tempfile.tempdir = None
        os.umask(0o077)
        steps.watch()
        code = 0
        for command in commands:
            try:
                command() if callable(command) else root_command.main([*map(str, command)], "steward")
            except SystemExit as stop:
                if code := stop.code:
                    break
        steps.tell("finished", steps.count)
        return code

    def wait(self, delay=0.0):
        """`delay` is the time from the chosen step to the kill. Fails if anything that the child started lives on."""
        started, steps = [], None
        with os.fdopen(self._news) as news:
            for word, number in map(str.split, news):
                if word == "started":
                    started.append(int(number))
                elif word == "finished":
                    steps = int(number)
                else:
                    time.sleep(delay)
                    os.kill(self._pid, signal.SIGKILL)
        code = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while left := [pid for pid in started if is_alive(pid)]:
            assert time.monotonic() < deadline, f"processes are left: {left}"
            time.sleep(0.02)
        with self._output as output:
            output.seek(0)
            return Ended(code, output.read(), steps or 0, killed=steps is None and code == -signal.SIGKILL)


class _Steps:
    def __init__(self, pipe, kill_at):
        self._pipe, self._kill_at = pipe, kill_at
        self.count = 0

    def tell(self, word, number):
        os.write(self._pipe, f"{word} {number}\n".encode())

    def watch(self):
        connect, start = sqlite3.connect, subprocess.Popen.__init__

        def connect_watched(*arguments, **options):
            db = connect(*arguments, **options)
            db.set_trace_callback(self._statement)
            return db

        def start_watched(process, *arguments, **options):
            start(process, *arguments, **options)
            self.tell("started", process.pid)

        sqlite3.connect, subprocess.Popen.__init__ = connect_watched, start_watched
        sys.addaudithook(self._event)

    def _statement(self, sql):
        if self.count or sql.lstrip().startswith(_WRITES):
            self._step()

    def _event(self, name, arguments):
        if self.count and (name in _FILE_EVENTS or (name == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))):
            self._step()

    def _step(self):
        self.count += 1
        if self.count == self._kill_at:
            self.tell("reached", self.count)
            os.sched_yield()
