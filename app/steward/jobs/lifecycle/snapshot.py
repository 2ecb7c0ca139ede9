"""Taking one consistent snapshot of a home while others write to it."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from steward import __version__
from steward.base.errors import StewardError, Untrusted
from steward.base.settings import Settings
from steward.boundary.broker import running_broker
from steward.jobs.lifecycle import contents, manifest, scrubbing, tables
from steward.jobs.lifecycle.manifest import Entry, Manifest
from steward.jobs.sources import integrity, signatures
from steward.ledger.listing import list_items
from steward.memory import page_files
from steward.memory.pages.markdown import inert
from steward.store import audit, migrations
from steward.store.home import Home

CHUNK = 2**16
Opener = Callable[[str], IO[bytes]]
"""Opens a new file of the snapshot, given its path there."""


@dataclass(frozen=True)
class Snapshot:
    manifest: Manifest
    problems: list[str]
    faults: list[str]
    """What is wrong with the store. A snapshot with any is not signed."""


def take(home: Home, opener: Opener, *, by: str) -> Snapshot:
    home.check_store()
    with running_broker(home):
        problems = scrubbing.finish(home)
        try:
            key = signatures.public_key(home)
        except StewardError as error:  # A locked vault must not block an export.
            key = None
            problems.append(f"The export is not signed. {error}")
        faults = _checkpoint_faults(home) if key else []
        audit.record(home, "exported", by=by)
        described = _write_contents(home, opener, key, problems, faults)
        written = _write(opener, manifest.NAME, [described.model_dump_json(indent=1).encode(), b"\n"])
        if described.key:
            signed = signatures.sign_digest(home, written.sha256)
            _write(opener, manifest.SIGNATURE, [signed.model_dump_json(indent=1).encode(), b"\n"])
    return Snapshot(described, list(dict.fromkeys(problems)), faults)


def chunks_of(file: IO[bytes]) -> Iterator[bytes]:
    """Closes the file at its end."""
    with file:
        while chunk := file.read(CHUNK):
            yield chunk


def _checkpoint_faults(home: Home) -> list[str]:
    try:
        signatures.hold_to_last_checkpoint(home)
    except Untrusted as error:
        return [str(error)]
    return []


def _write_contents(home: Home, opener: Opener, key: str | None, problems: list[str], faults: list[str]) -> Manifest:
    """Files are copied under their locks, in the same read transaction as the tables. No writer of rows waits."""
    db = home.db
    _write(opener, ".gitattributes", [b"* -text\n"])
    files = {"README.md": _write(opener, "README.md", [Path(__file__).with_name("readme.md").read_bytes()])}
    with ExitStack() as reading:
        with home.lock("pages"), home.lock("preferences"), home.lock("exclusions"):
            problems += page_files.refresh(home).problems
            db.execute("BEGIN")
            reading.callback(db.rollback)
            rows = {table: tables.count(db, table) for table in tables.exported(db)}
            files["list.md"] = _write(opener, "list.md", (f"{line}\n".encode() for line in _list_lines(home)))
            for name in _files_to_copy(home, problems):
                files[name] = _write(opener, name, chunks_of((home.path / name).open("rb")))
        faults += integrity.check(home).problems
        for table in rows:
            files[manifest.table_path(table)] = _write(opener, manifest.table_path(table), tables.dump(db, table))
        counters = tables.counters(db)
    chosen, defaults = vars(home.settings), vars(Settings())
    return Manifest(
        format=manifest.FORMAT,
        store_format=migrations.latest(),
        steward=__version__,
        created_at=home.now(),
        key=None if faults else key,
        settings={name: chosen[name] for name in contents.PORTABLE_SETTINGS if chosen[name] != defaults[name]},
        rows=rows,
        counters=counters,
        files=files,
    )


def _files_to_copy(home: Home, problems: list[str]) -> Iterator[str]:
    """The rules, and all of memory/ but what is hidden there: an editor's settings may hold its tokens."""
    yield from (name for name in (*contents.RULE_FILES, contents.POLICY_FILE) if (home.path / name).is_file())
    for path in sorted(home.memory.rglob("*")):
        name = path.relative_to(home.path).as_posix()
        if "/." in name or (path.is_dir() and not path.is_symlink()):
            continue
        if path.is_file() and not path.is_symlink() and contents.is_plain_path(name):
            yield name
        else:
            problems.append(f"{path} is left out: it is not a plain file with a portable name. Copy it yourself.")


def _list_lines(home: Home) -> Iterator[str]:
    yield "# List\n"
    for item in list_items(home, everything=True):
        facts = [item.kind, item.tier or item.status, item.due and f"due {item.due}", item.counterparty_name]
        line = f"{item.title} ({', '.join(str(fact) for fact in facts if fact)}) {' '.join(item.sources)}"
        yield f"- **{item.id}** {inert(' '.join(line.split()))}"


def _write(opener: Opener, name: str, chunks: Iterable[bytes]) -> Entry:
    digest, size = hashlib.sha256(), 0
    with opener(name) as file:
        for chunk in chunks:
            file.write(chunk)
            digest.update(chunk)
            size += len(chunk)
    return Entry(sha256=digest.hexdigest(), bytes=size)
