"""The decision log: a line for each request from an agent. No field can hold a secret, an address or message text."""

import json
from dataclasses import asdict, dataclass
from datetime import UTC, datetime

from steward_broker.store import Store
from steward_protocol.policy import Role, Service

_ROTATE_AT_BYTES = 4 * 1024 * 1024


@dataclass
class Line:
    role: Role
    service: Service | None = None
    rule: str | None = None
    """The policy's own pattern, never the path that was asked for."""
    allowed: bool = False
    reason: str = "ok"
    status: int = 0
    tokens: int = 0


def append(store: Store, line: Line) -> None:
    path = store.folder / "decisions.jsonl"
    with store.lock("decisions"):
        if path.exists() and path.stat().st_size > _ROTATE_AT_BYTES:
            path.replace(path.with_suffix(".1.jsonl"))
        with path.open("a") as file:
            print(json.dumps({"at": datetime.now(UTC).isoformat(timespec="seconds"), **asdict(line)}), file=file)
