"""Allows one running service for each home. It holds a file lock, which the kernel frees however the process ends."""

import fcntl
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from steward import __version__
from steward.base.clock import instant
from steward.base.errors import Refused
from steward.store import locks, migrations
from steward.store.home import Home
from steward_protocol.files import write_atomically

_LOCK, _RECORD = "locks/service", "locks/service.json"
_TRIES = 10


@dataclass(frozen=True)
class Instance:
    pid: int
    port: int
    version: str
    format: int
    """The newest format of ledger.db that it reads."""
    started_at: datetime

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


def running(home: Home) -> Instance | None:
    try:
        with (home.path / _LOCK).open("rb") as file:
            if locks.take(file, fcntl.LOCK_SH):
                return None
        stored = json.loads((home.path / _RECORD).read_bytes())
    except FileNotFoundError:
        return None
    return Instance(stored["pid"], stored["port"], stored["version"], stored["format"], instant(stored["started_at"]))


@contextmanager
def only_instance(home: Home) -> Iterator[None]:
    lock, record = home.path / _LOCK, home.path / _RECORD
    with locks.opened(lock) as file:
        for _ in range(_TRIES):  # `running` takes the lock briefly to test it.
            if locks.take(file):
                break
            time.sleep(0.02)
        else:
            where = f" at {other.url} (process {other.pid})" if (other := running(home)) else ""
            raise Refused(f"Steward is already serving this home{where}. Open it with `steward web`, or stop it first.")
        record.unlink(missing_ok=True)
        try:
            yield
        finally:
            record.unlink(missing_ok=True)


def announce(home: Home, port: int) -> None:
    """Let other commands find this process, once it answers."""
    facts = {"pid": os.getpid(), "port": port, "version": __version__, "format": migrations.latest()}
    write_atomically(home.path / _RECORD, json.dumps({**facts, "started_at": time.time()}))
