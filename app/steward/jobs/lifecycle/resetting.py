"""Emptying a home. Each file is removed by name, so whatever else is in the folder stays."""

import json
import re
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from steward.base.errors import Refused
from steward.jobs.lifecycle import contents
from steward.jobs.sources.connecting import HOW_TO_REVOKE
from steward.store import instance
from steward.store.home import Home

_PAGE_OPENING = re.compile(rb"---\ntype: \w+\n(?:.*\n)*?revision: r[0-9a-f]{16}\n")
_REVOKING = {**HOW_TO_REVOKE, "model": "The model's key still works. Revoke it where it was issued."}


@dataclass(frozen=True)
class Reset:
    home: Path
    removes: list[str]
    keeps: list[str]
    revoke: list[str]
    """How to revoke each credential that is removed."""
    done: bool


def plan(home: Home, *, done: bool = False) -> Reset:
    _refuse_while_serving(home, "reset")
    if not (_is_stewards(home) or (home.path / contents.STAGING).exists()):
        raise Refused(f"There is no Steward home at {home.path}, so nothing was removed. Check STEWARD_HOME.")
    made = made_by_steward(home)
    gone = {*made, *_locks(home), home.path / contents.STAGING}
    vault = home.path / "broker/vault"
    return Reset(
        home.path,
        removes=[str(path.relative_to(home.path)) for path in made],
        keeps=sorted(str(path.relative_to(home.path)) for path in _others(home.path, gone)),
        revoke=[advice for name, advice in _REVOKING.items() if (vault / name).exists()],
        done=done,
    )


def reset(home: Home) -> Reset:
    result = plan(home, done=True)
    with exclusive(home, "reset"):
        clear_staging(home)
        remove_files(home, made_by_steward(home))
    remove_files(home, _locks(home))
    return result


@contextmanager
def exclusive(home: Home, command: str) -> Iterator[None]:
    """Hold the home so that no service, job or page write can run."""
    _refuse_while_serving(home, command)
    with home.lock("jobs"), instance.only_instance(home), home.lock("pages"):
        yield


def made_by_steward(home: Home) -> list[Path]:
    """Credentials first and the store last, so that a reset that was cut short can be run again."""
    if not home.database.exists():
        return []
    patterns = (*contents.CREDENTIAL_FILES, *contents.WORKING_FILES, *contents.RULE_FILES)
    found = [path for pattern in patterns for path in sorted(home.path.glob(pattern))]
    found += [*_pages(home), *(home.path / name for name in contents.DATABASE_FILES)]
    return [path for path in dict.fromkeys(found) if path.is_file()]


def remove_files(home: Home, paths: Iterable[Path]) -> None:
    """Remove these files, and each folder in the home that is then empty."""
    home.close()
    for path in paths:
        path.unlink(missing_ok=True)
        with suppress(OSError):
            for folder in path.parents[: len(path.relative_to(home.path).parts) - 1]:
                folder.rmdir()


def clear_staging(home: Home) -> None:
    """Remove the staging folder, and what an interrupted restore had moved in ahead of the database."""
    record = home.path / contents.MOVING
    if record.exists() and not home.database.exists():
        for path in (home.path / name for name in json.loads(record.read_bytes())):
            if path.is_dir():
                shutil.rmtree(path)
            path.unlink(missing_ok=True)
    shutil.rmtree(home.path / contents.STAGING, ignore_errors=True)


def has_sound_store(home: Home) -> bool:
    query = "SELECT name FROM sqlite_schema WHERE name IN ('audit_no_update', 'thread_keys')"
    return len(_read(home, query)) == 2


def _is_stewards(home: Home) -> bool:
    """Whether this is a Steward home. If the database is unreadable, the lock files decide."""
    has_locks = any((home.path / contents.LOCKS / name).exists() for name in ("jobs", "pages"))
    is_anothers = bool(_read(home, "SELECT name FROM sqlite_schema")) and not has_sound_store(home)
    return home.database.is_file() and (has_sound_store(home) or (has_locks and not is_anothers))


def _read(home: Home, query: str) -> list[str]:
    """Query without `home.db`, which would migrate a file that is not Steward's, and refuse a damaged or newer one."""
    try:
        with closing(sqlite3.connect(f"{home.database.absolute().as_uri()}?mode=rw", uri=True)) as db:
            return [name for (name,) in db.execute(query)]
    except sqlite3.DatabaseError:
        return []


def _pages(home: Home) -> Iterator[Path]:
    names = _read(home, "SELECT name FROM page_files ORDER BY name")
    yield from (home.memory / f"{name}.md" for name in names if contents.is_plain_path(name))
    yield from contents.read_only_copies(home.memory)
    if not names:  # The store is damaged, so pages are known by their front matter.
        for path in sorted(filter(Path.is_file, home.memory.rglob("*.md"))):
            with path.open("rb") as file:
                if _PAGE_OPENING.match(file.read(200)):
                    yield path


def _locks(home: Home) -> list[Path]:
    found = (home.path / contents.LOCKS).glob("*")
    return [path for path in found if path.is_file() and (not path.stat().st_size or path.name == "service.json")]


def _others(folder: Path, gone: set[Path]) -> Iterator[Path]:
    """A folder that holds nothing of Steward's is named once, and not looked into."""
    holding = {parent for path in gone for parent in path.parents}
    folders = [folder]
    while folders:
        for path in folders.pop().iterdir():
            if path in holding and path.is_dir():
                folders.append(path)
            elif path not in gone:
                yield path


def _refuse_while_serving(home: Home, command: str) -> None:
    if service := instance.running(home):
        raise Refused(f"Steward is serving this home (process {service.pid}). Stop it, then {command} again.")
