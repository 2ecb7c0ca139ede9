"""File locks that say who holds them and who is waiting. The kernel frees them however a process ends."""

import fcntl
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

_TELL_AFTER_SECONDS = 1


def opened(path: Path) -> IO[bytes]:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    return path.open("ab", buffering=0)


def take(file: IO[bytes], kind: int = fcntl.LOCK_EX) -> bool:
    """Take the lock if it is free."""
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@contextmanager
def signed(file: IO[bytes], holder: str) -> Iterator[None]:
    """Name the holder of a lock in its file. A full disk does not stop the work."""
    with suppress(OSError):
        file.truncate(0)
        file.write(f"{os.getpid()} {holder}".encode())
    try:
        yield
    finally:
        with suppress(OSError):
            file.truncate(0)


def holder_of(path: Path, *, dead: bool = False) -> tuple[str, str] | None:
    """The holder's process id and name. With `dead`, those of one that died holding the lock."""
    with suppress(FileNotFoundError), path.open("rb") as file:
        if take(file, fcntl.LOCK_SH) == dead:
            pid, _, holder = file.read().decode(errors="replace").partition(" ")
            return (pid, holder) if holder else None
    return None


@contextmanager
def queueing(path: Path, queue: str) -> Iterator[None]:
    """Show the holder that someone is in this queue for the lock."""
    with opened(path.with_suffix(f".{queue}")) as file:
        fcntl.flock(file, fcntl.LOCK_SH)
        yield


def has_queue(path: Path, queue: str) -> bool:
    with suppress(FileNotFoundError), path.with_suffix(f".{queue}").open("rb") as file:
        return not take(file)
    return False


@contextmanager
def telling_of_wait(path: Path) -> Iterator[None]:
    """If the block lasts, say on standard error who holds the lock."""

    def tell() -> None:
        found = holder_of(path)
        whom = f"{found[1]} (process {found[0]})" if found else "another command"
        print(f"Waiting for {whom}…", file=sys.stderr, flush=True)

    timer = threading.Timer(_TELL_AFTER_SECONDS, tell)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
