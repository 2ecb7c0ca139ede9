"""Restoring a snapshot. The home is built in a staging folder and moved in, `ledger.db` last."""

import filecmp
import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, fields, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from steward.base.errors import Refused
from steward.base.settings import Settings
from steward.jobs.lifecycle import contents, rebuilding, resetting, tables, unpacking
from steward.jobs.lifecycle.manifest import Manifest
from steward.jobs.sources.signatures import LAST_CHECKPOINT
from steward.memory import page_files
from steward.store.home import Home
from steward_protocol.files import write_atomically

_MOVED = (contents.MEMORY, *contents.RULE_FILES)
# Tables that `init` and `run` write even when nothing was imported.
_BOOKKEEPING = {"audit", "changes", "owner", "pages", "page_files", "page_revisions", "memory_marks", "erasures"}


@dataclass(frozen=True)
class Restored:
    home: Path
    exported_at: datetime
    messages: int
    items: int
    pages: int
    key: str | None
    key_checked: bool
    notices: list[str]


def restore(home: Home, source: Path, *, key: str | None = None) -> Restored:
    """`home` is one that has no data, or does not exist yet. `key` is the public key that must have signed."""
    key = None if key is None else unpacking.parse_key(key)
    with unpacking.opened(source) as package:
        described = unpacking.read_manifest(package, key)
        is_new = not home.path.exists()
        home.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            with resetting.exclusive(home, "restore"):
                notices = _restore(home, package, described)
        except BaseException:
            if is_new and not home.database.exists():
                shutil.rmtree(home.path, ignore_errors=True)
            raise
    messages, items, pages = (described.rows.get(table, 0) for table in ("messages", "obligations", "pages"))
    return Restored(home.path, described.created_at, messages, items, pages, described.key, bool(key), notices)


def _restore(home: Home, package: unpacking.Package, described: Manifest) -> list[str]:
    staging = home.path / contents.STAGING
    resetting.clear_staging(home)
    _refuse_if_in_use(home)
    try:
        staging.mkdir(mode=0o700)
        settings = _settings(package, described)
        unpacking.unpack(package, described, staging / "snapshot")
        has_config = (home.path / contents.CONFIG_FILE).exists()
        built = Home.create(staging / "home", home.settings if has_config else replace(home.settings, **settings))
        try:
            rebuilding.rebuild(built, described, staging / "snapshot")
        except rebuilding.WRONG_CONTENTS as error:
            raise package.altered(str(error)[:200].rstrip(".")) from error
        _move_in(built, home)
        if settings and not has_config:
            write_atomically(home.path / contents.CONFIG_FILE, "".join(f"{k} = {v}\n" for k, v in settings.items()))
        home.path.chmod(0o700)
        built.database.rename(home.database)
    finally:
        resetting.clear_staging(home)
    return _notices(home, described, settings if has_config else {})


def _move_in(built: Home, home: Home) -> None:
    """The owner's own files in memory/ stay where they are, and one that differs from the export's stops it."""
    _refuse_if_in_use(home)
    made = resetting.made_by_steward(home)
    for name in _names(built.path, _MOVED):
        there = home.path / name
        if there.exists() and there not in made and not filecmp.cmp(built.path / name, there, shallow=False):
            raise _in_the_way(there)
    resetting.remove_files(home, [*made, home.path / LAST_CHECKPOINT])
    moves = [name for name in _names(built.path, _MOVED, merging_with=home.path) if not (home.path / name).exists()]
    write_atomically(home.path / contents.MOVING, json.dumps(moves))
    for name in moves:
        (built.path / name).rename(home.path / name)


def _names(root: Path, names: Iterable[str], merging_with: Path | None = None) -> Iterator[str]:
    """Each file under these names. A folder that `merging_with` lacks is named whole."""
    for name in names:
        if (root / name).is_dir() and (merging_with is None or (merging_with / name).exists()):
            yield from _names(root, (f"{name}/{each.name}" for each in (root / name).iterdir()), merging_with)
        elif (root / name).exists():
            yield name


def _refuse_if_in_use(home: Home) -> None:
    if home.database.exists() and (not resetting.has_sound_store(home) or _has_rows(home)):
        raise Refused(
            f"The home {home.path} already has data, and a restore overwrites nothing. "
            "Point STEWARD_HOME at a new folder, or `steward export` and then `steward reset` this one."
        )
    for name in contents.RULE_FILES:
        if (home.path / name).exists():
            raise _in_the_way(home.path / name)


def _in_the_way(path: Path) -> Refused:
    return Refused(f"{path} is in the way, and a restore overwrites nothing. Move it, or use another home.")


def _has_rows(home: Home) -> bool:
    with closing(home):
        page_files.read_edits(home)
        filled = (table for table in tables.exported(home.db) if tables.count(home.db, table))
        noted = home.db.execute("SELECT 1 FROM pages WHERE notes || properties != ''").fetchone()
        return bool(noted or set(filled) - _BOOKKEEPING)


def _settings(package: unpacking.Package, described: Manifest) -> dict[str, Any]:
    limits = {each.name: each.metadata for each in fields(Settings) if each.name in contents.PORTABLE_SETTINGS}
    for name, value in described.settings.items():
        if name not in limits or not limits[name]["ge"] <= value <= limits[name]["le"]:
            raise package.altered("it has a setting that no export may carry")
    return described.settings


def _notices(home: Home, described: Manifest, unused_settings: dict[str, int]) -> list[str]:
    notices = [
        "An export holds no credentials. Connect each source and model again with `steward connect`, "
        "and make new keys with `steward key create`. Follow any watched folder again with `steward watch add`."
    ]
    if differing := [f"{k} = {v}" for k, v in unused_settings.items() if getattr(home.settings, k) != v]:
        notices.append(f"Your config.toml was kept. The exported home had {', '.join(differing)}.")
    if contents.POLICY_FILE in described.files:
        notices.append(
            f"Its {contents.POLICY_FILE} was not restored. To use it, read it, copy it to {home.path}, "
            "and run `steward policy approve`."
        )
    return notices
