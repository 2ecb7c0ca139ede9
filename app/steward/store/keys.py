"""Making, checking and revoking keys."""

import hashlib
import re
import secrets
import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from steward.base.clock import instant
from steward.base.errors import BadInput, NotFound, Untrusted
from steward.store import audit
from steward.store.home import Home

Scope = Literal["read", "correct", "export", "remember"]
SCOPES: tuple[Scope, ...] = ("read", "correct", "export", "remember")
HOME_OWNER = "me"
"""The owner label of the person whose mail this is."""

OWNER = "owner"
"""The author of what that person writes."""

USES = "cache/keys"
"""A file for each key holds its last use, so that a request that only reads never takes the database's write lock."""

_USE_PRECISION = 60
_LABEL = re.compile(r"[a-z0-9][a-z0-9_.-]{0,39}")


class UnknownKey(Untrusted):
    code = "unknown_key"


class Forbidden(Untrusted):
    code = "forbidden"


@dataclass(frozen=True)
class Key:
    id: int
    name: str
    scopes: tuple[Scope, ...]
    owner: str
    created_at: datetime
    revoked: bool
    expires_at: datetime | None = None
    expired: bool = False
    last_used_at: datetime | None = None
    """To the minute."""

    @property
    def history(self) -> str:
        used = f"last used {self.last_used_at:%Y-%m-%d %H:%M}" if self.last_used_at else "no use on record"
        ends = f"{'expired' if self.expired else 'expires'} {self.expires_at:%Y-%m-%d %H:%M}" if self.expires_at else ""
        return f"made {self.created_at:%Y-%m-%d}, {used}, {ends or 'never expires'}"

    def require(self, scope: Scope, *, of_home_owner: bool = True) -> None:
        """Raise unless the key has this scope. Only the home owner's keys reach mail and data derived from it."""
        if scope not in self.scopes:
            raise Forbidden(f"This key lacks the {scope} scope. Make one with `steward key create --scope {scope}`.")
        if of_home_owner and self.owner != HOME_OWNER:
            raise Forbidden(f"This key belongs to {self.owner}, and reaches only that owner's notes and board.")


def create(
    home: Home,
    scopes: Iterable[Scope],
    *,
    name: str = "agent",
    owner: str = HOME_OWNER,
    expires_at: datetime | None = None,
) -> tuple[Key, str]:
    """A new key, and its secret, which is not kept."""
    if expires_at and expires_at <= home.now():
        raise BadInput(f"{expires_at:%Y-%m-%d %H:%M} has passed. Give a later expiry, such as 90d.")
    expiry = expires_at.timestamp() if expires_at else None
    secret = f"stw_{secrets.token_urlsafe(32)}"
    chosen = set(scopes)
    granted = " ".join(scope for scope in SCOPES if scope in chosen)
    with home.transaction() as db:
        row = db.execute(
            "INSERT INTO keys (name, hash, scopes, owner, created_at, expires_at) VALUES (?, ?, ?, ?, ?, ?) "
            "RETURNING *",
            (_label(name), _hash(secret), granted, _label(owner), home.now().timestamp(), expiry),
        ).fetchone()
        audit.record(home, "key_created", key=row["id"], scopes=granted.replace(" ", "-"))
    return _key(home, row), secret


def authenticate(home: Home, secret: str) -> Key:
    row = home.db.execute("SELECT * FROM keys WHERE hash = ? AND revoked_at IS NULL", (_hash(secret),)).fetchone()
    if row is None:
        raise UnknownKey("The key is missing, wrong or revoked. Make one with `steward key create`.")
    key = _key(home, row)
    if key.expired:
        raise UnknownKey(f"The key expired on {key.expires_at:%Y-%m-%d}. Make another with `steward key create`.")
    _note_use(home, _use_file(home, row), key.last_used_at)
    return key


def list_keys(home: Home) -> list[Key]:
    return [_key(home, row) for row in home.db.execute("SELECT * FROM keys ORDER BY id")]


def working(home: Home) -> list[Key]:
    return [key for key in list_keys(home) if not (key.revoked or key.expired)]


def revoke(home: Home, key_id: int) -> None:
    with home.transaction() as db:
        if key_id not in {key.id for key in list_keys(home)}:
            raise NotFound(f"There is no key {key_id}. `steward key list` shows them.")
        now = home.now().timestamp()
        if db.execute("UPDATE keys SET revoked_at = ? WHERE id = ? AND revoked_at IS NULL", (now, key_id)).rowcount:
            audit.record(home, "key_revoked", key=key_id)


def _label(text: str) -> str:
    if not _LABEL.fullmatch(label := text.strip().lower()):
        raise BadInput(f"{text!r} cannot be a label. Use up to 40 letters, digits, dots, dashes and underscores.")
    return label


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.strip().encode(errors="replace")).hexdigest()


def _use_file(home: Home, row: sqlite3.Row) -> Path:
    return home.path / USES / f"{row['id']}-{_hash(row['hash'])[:8]}.used"


def _note_use(home: Home, file: Path, last: datetime | None) -> None:
    now = home.now().timestamp()
    if last is None or abs(now - last.timestamp()) >= _USE_PRECISION:
        with suppress(OSError):  # A full disk must not stop reads.
            for folder in (file.parent.parent, file.parent):
                folder.mkdir(mode=0o700, exist_ok=True)
            file.touch(mode=0o600)
            file.write_text(str(int(now)))


def _last_use(file: Path) -> datetime | None:
    try:
        return instant(int(file.read_text()))
    except (OSError, ValueError, OverflowError):
        return None


def _key(home: Home, row: sqlite3.Row) -> Key:
    expires_at = None if row["expires_at"] is None else instant(row["expires_at"])
    return Key(
        id=row["id"],
        name=row["name"],
        scopes=tuple(row["scopes"].split()),
        owner=row["owner"],
        created_at=instant(row["created_at"]),
        revoked=row["revoked_at"] is not None,
        expires_at=expires_at,
        expired=expires_at is not None and expires_at <= home.now(),
        last_used_at=_last_use(_use_file(home, row)),
    )
