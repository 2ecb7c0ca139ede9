"""One-time sign-in links, and the sessions that they start.

Each is a file in `<home>/web/`, named for the hash of its secret and holding the time at which it ends. That is
real time, whatever the setting NOW says.
"""

import hashlib
import hmac
import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

from steward.base.clock import DAY
from steward.store import audit
from steward.store.home import Home
from steward_protocol.files import write_atomically

MOUNT = "/web"
LINK_SECONDS = 300
SESSION_SECONDS = 30 * DAY

_Kind = Literal["links", "sessions", "actions"]


def link(home: Home, port: int) -> str:
    """An address that signs one browser in, once, within `LINK_SECONDS`."""
    return f"http://127.0.0.1:{port}{MOUNT}/sign-in?token={_issue(home, 'links', LINK_SECONDS)}"


def redeem(home: Home, token: str) -> str | None:
    """Spend a link. Returns the new session's secret, or None if the link is unknown, used or too old."""
    path = _path(home, "links", token)
    with home.lock("web"):
        if not _is_live(path):
            return None
        path.unlink()
    audit.record(home, "web_signed_in")
    return _issue(home, "sessions", SESSION_SECONDS)


def base_path(home: Home) -> str:
    """Where this home's pages are, and the only path to which a browser sends the session's cookie.

    Cookies ignore ports, so one for `/` would go to every other server on 127.0.0.1. None of them can guess this path.
    """
    path = home.path / "web" / "path"
    if not path.exists():
        with home.lock("web"):
            if not path.exists():
                write_atomically(path, secrets.token_hex(8))
    return f"{MOUNT}/{path.read_text(encoding='ascii').strip()}/"


def is_session(home: Home, secret: str) -> bool:
    return _is_live(_path(home, "sessions", secret))


def actions_path(home: Home, session: str) -> Path:
    return _path(home, "actions", session)


def csrf_token(session: str) -> str:
    return hmac.new(session.encode(), b"csrf", "sha256").hexdigest()


def sign_out(home: Home, session: str) -> None:
    _path(home, "sessions", session).unlink(missing_ok=True)
    actions_path(home, session).unlink(missing_ok=True)
    audit.record(home, "web_signed_out", sessions=1)


def sign_out_everywhere(home: Home) -> int:
    """End every session and unused link. Returns how many sessions there were."""
    with home.lock("web"):
        sessions = sum(map(_is_live, _files(home, "sessions")))
        for path in (*_files(home, "links"), *_files(home, "sessions"), *_files(home, "actions")):
            path.unlink(missing_ok=True)
    audit.record(home, "web_signed_out", sessions=sessions)
    return sessions


def _issue(home: Home, kind: _Kind, seconds: int) -> str:
    secret = secrets.token_urlsafe(32)
    with home.lock("web"):
        for path in _files(home, kind):
            if not _is_live(path):
                path.unlink(missing_ok=True)
                (home.path / "web" / "actions" / path.name).unlink(missing_ok=True)
        write_atomically(_path(home, kind, secret), str(time.time() + seconds))
    return secret


def _files(home: Home, kind: _Kind) -> list[Path]:
    return list((home.path / "web" / kind).glob("*"))


def _path(home: Home, kind: _Kind, secret: str) -> Path:
    return home.path / "web" / kind / hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _is_live(path: Path) -> bool:
    with suppress(FileNotFoundError, ValueError):
        return float(path.read_bytes()) > time.time()
    return False
