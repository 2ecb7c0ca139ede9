"""What is watched. `today` calls this, so it stays light."""

import json
import os
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from steward.base.clock import instant
from steward.base.errors import BadInput, NotFound
from steward.store import audit
from steward.store.home import Home
from steward.store.keys import Forbidden

_FAILURES_LISTED = 100
_OPENINGS = (b"From ", b"BEGIN:VCALENDAR")
_WHAT = "Give a Maildir, an mbox, a Thunderbird profile or an .ics file."


@dataclass(frozen=True)
class Unread:
    where: str
    reason: str


@dataclass(frozen=True)
class Watch:
    id: int
    path: str
    synced_at: datetime | None
    """Everything that was there at this time has been read."""
    changed_at: datetime | None
    """When one of its files last changed."""
    problem: str | None
    unreadable: int
    failed: list[Unread]
    """The first of the unreadable messages and files."""

    @property
    def is_calendar(self) -> bool:
        return self.path.lower().endswith(".ics")


def list_watches(home: Home) -> list[Watch]:
    watches = []
    for number, path, *times, problem in home.db.execute(
        "SELECT id, path, synced_at, changed_at, problem FROM watches ORDER BY id"
    ).fetchall():
        rows = home.db.execute(
            "SELECT failed FROM watched_files INDEXED BY watched_files_failed WHERE watch = ? AND failed IS NOT NULL",
            (number,),
        )
        failed = sorted(each for (listed,) in rows for each in json.loads(listed))
        synced, changed = (instant(each) if each else None for each in times)
        first = [Unread(*each) for each in failed[:_FAILURES_LISTED]]
        watches.append(Watch(number, path, synced, changed, problem, len(failed), first))
    return watches


def add_watch(home: Home, path: str | Path) -> Watch:
    """For the owner, who may name any path. The next `watch` job reads it. A repeat changes nothing."""
    real = _real(path)
    _check(home, real)
    with home.transaction() as db:
        added = db.execute("INSERT OR IGNORE INTO watches (path) VALUES (?)", (str(real),))
        if added.rowcount:
            audit.record(home, "watch_added", watch=added.lastrowid)
    return find_watch(home, real)


def add_watch_for_key(home: Home, path: str) -> Watch:
    """A key must not make Steward read the owner's files, or learn which exist, outside the folders set for that."""
    roots = [_real(each) for each in home.settings.watchable_folders.split(os.pathsep) if each.strip()]
    real = _real(path)
    if not (Path(path).is_absolute() and any(real.is_relative_to(root) for root in roots)):
        raise Forbidden(
            "A key may watch only an absolute path under the setting watchable_folders. "
            "Ask the owner to run `steward watch add PATH`."
        )
    return add_watch(home, real)


def find_watch(home: Home, path_or_id: str | Path | int) -> Watch:
    wanted = path_or_id if isinstance(path_or_id, int) else str(_real(path_or_id))
    for watch in list_watches(home):
        if wanted in (watch.id, watch.path):
            return watch
    raise NotFound(f"{path_or_id} is not watched.", step="`steward watch list` shows what is.", web_step="")


def remove_watch(home: Home, path_or_id: str | Path | int) -> Watch:
    """Its messages stay."""
    with home.transaction() as db:
        watch = find_watch(home, path_or_id)
        db.execute("DELETE FROM watched_files WHERE watch = ?", (watch.id,))
        db.execute("DELETE FROM watches WHERE id = ?", (watch.id,))
        audit.record(home, "watch_removed", watch=watch.id)
    return watch


def record_pass(home: Home, watch: Watch, started: datetime, changed_at: float, problem: str | None) -> None:
    with home.transaction() as db:
        db.execute(
            "UPDATE watches SET synced_at = coalesce(?, synced_at), changed_at = coalesce(?, changed_at), problem = ? "
            "WHERE id = ?",
            (None if problem else started.timestamp(), changed_at or None, problem, watch.id),
        )


def _real(path: str | Path) -> Path:
    if not str(path).isprintable() or not str(path).strip():
        raise BadInput(f"That path is empty, or holds a character that cannot be shown. {_WHAT}")
    return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111 (Path's own raises for an unknown user.)


def _check(home: Home, path: Path) -> None:
    own = home.path.resolve()
    if own.is_relative_to(path) or path.is_relative_to(own):
        raise BadInput(f"{path} overlaps Steward's own folder, {own}. {_WHAT}")
    try:
        if path.is_dir():
            return
        if not path.is_file():
            raise BadInput(f"There is no file or folder {path}. {_WHAT}")
        with path.open("rb") as file:
            start = file.read(1024).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}. Check its permissions.") from error
    if start and not start.startswith(_OPENINGS):
        raise BadInput(f"{path} is not a file that can be followed. {_WHAT} `steward import` reads others once.")
