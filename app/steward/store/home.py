"""The home: one folder that holds everything Steward keeps, and the handle that every function takes."""

import fcntl
import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import IO

from steward.base.clock import DAY, parse_instant
from steward.base.errors import BadInput, Refused
from steward.base.settings import Settings
from steward.base.settings.loading import load_settings
from steward.store import locks
from steward.store.database import check_file, connect
from steward_protocol.files import write_atomically


def default_path() -> Path:
    if chosen := os.environ.get("STEWARD_HOME"):
        return Path(chosen).expanduser().absolute()
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "steward"


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.db: sqlite3.Connection | None = None
        self.locks: dict[str, str] = {}


class Home:
    """Safe to share between threads: each gets its own connection."""

    LOCK_QUEUE = "waiting"

    def __init__(self, path: Path, settings: Settings | None = None) -> None:
        self.path = path
        self.settings = settings or load_settings(path)
        self.database = path / "ledger.db"
        self.memory = path / "memory"
        self.stopping = threading.Event()
        """Set it from any thread to end this home's running work cleanly."""
        self._thread = _PerThread()
        self._is_checked = False
        try:
            self._fixed_now = parse_instant(self.settings.now) if self.settings.now else None
        except BadInput as error:
            raise BadInput(f"The setting NOW is wrong: {error}") from None

    @classmethod
    def open(cls, path: Path | None = None) -> "Home":
        """A home that `steward init` has made."""
        home = cls(path or default_path())
        if not home.database.exists():
            home._refuse_pages_alone()
            raise Refused(f"There is no Steward home at {home.path} yet. Run `steward init` first.")
        return home

    @classmethod
    def create(cls, path: Path | None = None, settings: Settings | None = None) -> "Home":
        """Make a home, or open the one that is there."""
        home = cls(path or default_path(), settings)
        home.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        home.path.chmod(0o700)
        if not home.database.exists():
            home._refuse_pages_alone()
            home.database.touch(mode=0o600)
        return home

    def now(self) -> datetime:
        return self._fixed_now or datetime.now().astimezone()

    @property
    def db(self) -> sqlite3.Connection:
        if self._thread.db is None:
            if not self._is_checked:
                self.check_store(whatever_its_size=False)
            self._thread.db = connect(self.database)
        return self._thread.db

    def check_store(self, *, whatever_its_size: bool = True) -> None:
        """Refuse a damaged or newer store. Call it before heavy writes: opening skips the check of a large one."""
        check_file(self.database, was_used=self._has_pages(), whatever_its_size=whatever_its_size)
        self._is_checked = True

    def check_store_daily(self) -> None:
        """The full check reads the whole file, so frequent jobs share one a day. SQLite refuses any damage it meets."""
        marker = self.path / "cache/checked"
        is_due = not (marker.exists() and 0 <= time.time() - marker.stat().st_mtime < DAY)
        self.check_store(whatever_its_size=is_due)
        if is_due:
            with suppress(OSError):
                write_atomically(marker, "")

    def _refuse_pages_alone(self) -> None:
        """Refuse a home with pages but no database: a new one would read every line as the owner's edit."""
        if self._has_pages():
            raise Refused(
                f"There is no Steward home at {self.path}: its pages are there, but not ledger.db. Put that back, or "
                "`steward restore` your latest export: here if a restore was cut short, else into a new home."
            )

    def _has_pages(self) -> bool:
        try:
            with (self.memory / "index.md").open("rb") as index:
                return b"\nrevision: r" in index.read(200)
        except OSError:
            return False

    def close(self) -> None:
        """Close this thread's connection. The next use opens another."""
        if self._thread.db is not None:
            self._thread.db.close()
            self._thread.db = None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing. One inside another is a savepoint. Keep it short: it holds the write lock."""
        db = self.db
        nested = db.in_transaction
        db.execute("SAVEPOINT inner" if nested else "BEGIN IMMEDIATE")
        try:
            yield db
            db.execute("RELEASE inner" if nested else "COMMIT")
        except BaseException:
            if db.in_transaction:
                for statement in ("ROLLBACK TO inner", "RELEASE inner") if nested else ("ROLLBACK",):
                    db.execute(statement)
            raise

    def lock_path(self, name: str) -> Path:
        return self.path / "locks" / name

    @contextmanager
    def lock(self, name: str, holder: str = "another command") -> Iterator[None]:
        """Wait for a lock shared by every process on this home. It is re-entrant.

        Whoever waits is told the `holder`. A lock taken inside another keeps that one's holder.
        """
        with ExitStack() as held:
            if not self.try_lock(name, holder, held):
                path = self.lock_path(name)
                file = held.enter_context(locks.opened(path))
                with locks.queueing(path, self.LOCK_QUEUE), locks.telling_of_wait(path):
                    fcntl.flock(file, fcntl.LOCK_EX)
                self._hold(name, holder, file, held)
            yield

    def try_lock(self, name: str, holder: str, held: ExitStack) -> bool:
        """Take a lock if it is free, until `held` is closed."""
        if name not in self._thread.locks:
            file = locks.opened(self.lock_path(name))
            if not locks.take(file):
                file.close()
                return False
            self._hold(name, holder, held.enter_context(file), held)
        return True

    def _hold(self, name: str, holder: str, file: IO[bytes], held: ExitStack) -> None:
        self._thread.locks[name] = next(iter(self._thread.locks.values()), holder)
        held.callback(self._thread.locks.pop, name)
        held.enter_context(locks.signed(file, self._thread.locks[name]))
