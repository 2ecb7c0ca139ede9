"""`verify --export`: checking an export with only its public key. It needs no home, broker or network."""

import tempfile
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from steward.base.errors import Untrusted
from steward.base.settings import Settings
from steward.jobs.lifecycle import manifest, rebuilding, unpacking
from steward.jobs.lifecycle.contents import is_plain_path
from steward.jobs.lifecycle.exporting import staging_in
from steward.jobs.lifecycle.manifest import Manifest
from steward.jobs.sources import integrity, signatures
from steward.jobs.sources.receipts import ReceiptsState
from steward.store.audit import ChainState
from steward.store.bindings import BindingsState
from steward.store.home import Home

_NOT_LISTED = (manifest.NAME, manifest.SIGNATURE)
_LEFT_BY_FILE_BROWSERS = ("Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class CheckedExport:
    ok: bool
    key: str
    exported_at: datetime
    files: int
    receipts: ReceiptsState
    audit: ChainState
    collected: dict[str, BindingsState]
    """Empty for an export by release 0.1, which bound nothing."""
    held_to: list[datetime]
    problems: list[str]


def check_export(path: Path, key: str, against: Path | None = None) -> CheckedExport:
    """Raises Untrusted unless `key` signed these very files. What is wrong inside them is reported."""
    key = unpacking.parse_key(key)
    with unpacking.opened(path) as package, staging_in(Path(tempfile.gettempdir())) as staging:
        described = unpacking.read_manifest(package, key)
        unpacking.unpack(package, described, staging / "snapshot")
        with closing(Home.create(staging / "tables", Settings())) as scratch:
            try:
                rebuilding.load_tables(scratch, described, staging / "snapshot")
                found = integrity.check(scratch)
            except rebuilding.WRONG_CONTENTS as error:
                raise package.altered(str(error)[:200].rstrip(".")) from error
            problems, held_to = [*found.problems, *_added_files(package, described)], []
            try:
                held_to = [signatures.hold_to_checkpoint(scratch, against).at] if against else []
            except Untrusted as error:
                problems.append(str(error))
            # Migrating an older export's tables may have added events.
            length = min(found.audit.length, described.rows["audit"])
            head = scratch.db.execute("SELECT hash FROM audit WHERE id = ?", (length,)).fetchone()
    return CheckedExport(
        ok=not problems,
        key=key,
        exported_at=described.created_at,
        files=len(described.files),
        receipts=found.receipts,
        audit=ChainState(length, head[0] if head else "", found.audit.broken_at),
        collected=found.collected if "bindings" in described.rows else {},
        held_to=held_to,
        problems=problems,
    )


def _added_files(package: unpacking.Package, described: Manifest) -> list[str]:
    others = sorted(set(package.names()) - {*described.files, *_NOT_LISTED})
    added = [name for name in others if is_plain_path(name) and Path(name).name not in _LEFT_BY_FILE_BROWSERS]
    return [f"The signature does not cover these files, which were added: {', '.join(added[:10])}."] if added else []
