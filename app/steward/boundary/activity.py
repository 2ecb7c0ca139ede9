"""The broker's request log and token counts, read from its files without starting it or opening the vault."""

import json
import time
from dataclasses import dataclass
from typing import Any

from steward.base.errors import Untrusted
from steward.store.home import Home


@dataclass(frozen=True)
class ConnectedModel:
    url: str
    name: str
    fully_tested: bool = True
    """False if release 0.1 connected it, which tried neither `store: false` nor a bound on reasoning."""


@dataclass(frozen=True)
class TokensUsed:
    today: int
    by_day: dict[str, int]


@dataclass(frozen=True)
class LoggedRequest:
    at: str
    role: str
    service: str | None
    rule: str | None
    allowed: bool
    reason: str
    status: int
    tokens: int


def connected_model(home: Home) -> ConnectedModel | None:
    stored = _read(home, "model")
    return ConnectedModel(str(stored.get("url")), str(stored.get("name")), "takes_store" in stored) if stored else None


def tokens_used(home: Home) -> TokensUsed:
    """Days are this machine's real ones, whatever the setting NOW says."""
    by_day = _read(home, "tokens")
    return TokensUsed(by_day.get(time.strftime("%Y-%m-%d"), 0), by_day)


def recent_requests(home: Home, *, limit: int = 20, denied_only: bool = False) -> list[LoggedRequest]:
    """Newest first."""
    found: list[LoggedRequest] = []
    for name in ("decisions.jsonl", "decisions.1.jsonl"):
        path = home.path / "broker" / name
        for line in reversed(path.read_bytes().splitlines() if path.exists() else []):
            try:
                request = LoggedRequest(**json.loads(line))
            except (ValueError, TypeError):
                continue  # Half written.
            if not (denied_only and request.allowed):
                found.append(request)
            if len(found) >= limit:
                return found
    return found


def _read(home: Home, name: str) -> dict[str, Any]:
    path = home.path / "broker" / f"{name}.json"
    try:
        return dict(json.loads(path.read_bytes()))
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError):
        raise Untrusted(f"{path} is damaged. Remove it, then run `steward doctor`.") from None
