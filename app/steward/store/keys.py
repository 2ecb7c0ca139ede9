"""Making, checking and revoking keys."""

import hashlib
import re
import secrets
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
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

    def require(self, scope: Scope, *, of_home_owner: bool = True) -> None:
        """Raise unless the key has this scope. Only the home owner's keys reach mail and data derived from it."""
        if scope not in self.scopes:
            raise Forbidden(f"This key lacks the {scope} scope. Make one with `steward key create --scope {scope}`.")
        if of_home_owner and self.owner != HOME_OWNER:
            raise Forbidden(f"This key belongs to {self.owner}, and reaches only that owner's notes and board.")


def create(home: Home, scopes: Iterable[Scope], *, name: str = "agent", owner: str = HOME_OWNER) -> tuple[Key, str]:
    """A new key, and its secret, which is not kept."""
    secret = f"stw_{secrets.token_urlsafe(32)}"
    chosen = set(scopes)
    granted = " ".join(scope for scope in SCOPES if scope in chosen)
    with home.transaction() as db:
        row = db.execute(
            "INSERT INTO keys (name, hash, scopes, owner, created_at) VALUES (?, ?, ?, ?, ?) RETURNING *",
            (_label(name), _hash(secret), granted, _label(owner), home.now().timestamp()),
        ).fetchone()
        audit.record(home, "key_created", key=row["id"], scopes=granted.replace(" ", "-"))
    return _key(row), secret


def authenticate(home: Home, secret: str) -> Key:
    row = home.db.execute("SELECT * FROM keys WHERE hash = ? AND revoked_at IS NULL", (_hash(secret),)).fetchone()
    if row is None:
        raise UnknownKey("The key is missing, wrong or revoked. Make one with `steward key create`.")
    return _key(row)


def list_keys(home: Home) -> list[Key]:
    return [_key(row) for row in home.db.execute("SELECT * FROM keys ORDER BY id")]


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


def _key(row: sqlite3.Row) -> Key:
    scopes = tuple(row["scopes"].split())
    return Key(row["id"], row["name"], scopes, row["owner"], instant(row["created_at"]), row["revoked_at"] is not None)
