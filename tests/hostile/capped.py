"""The real command in a process of its own, which the kernel stops if it takes too much memory or time."""

import json
import resource
import subprocess
import sys
from dataclasses import dataclass

MEMORY_BYTES = 2**30


@dataclass(frozen=True)
class Ran:
    code: int
    stdout: str
    stderr: str
    cpu_seconds: float

    @property
    def json(self):
        return json.loads(self.stdout)


def capped(*arguments, code=0, cpu_seconds=15, stdin=""):
    """The caps hold for each process that the command starts, too."""

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))

    before = _children_seconds()
    command = [sys.executable, "-m", "steward", *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, preexec_fn=cap, check=False)
    assert done.returncode == code and "Traceback" not in done.stderr, (done.returncode, done.stderr[-2000:])
    return Ran(done.returncode, done.stdout, done.stderr, _children_seconds() - before)


def _children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
