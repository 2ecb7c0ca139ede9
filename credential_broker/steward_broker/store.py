"""The broker's folder in the home. A CLI and a daemon may each run a broker, so every change takes a file lock."""

import fcntl
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from steward_broker.refusal import Refusal
from steward_protocol.files import write_atomically


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """Shuts out other threads and other brokers. It is not re-entrant."""
        self.folder.mkdir(mode=0o700, exist_ok=True)
        with (self.folder / f".{name}.lock").open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield

    def read(self, name: str) -> dict[str, Any]:
        """The object in `<name>.json`, or an empty one."""
        path = self.folder / f"{name}.json"
        try:
            return dict(json.loads(path.read_bytes()))
        except FileNotFoundError:
            return {}
        except (ValueError, TypeError):
            raise Refusal("state_damaged", f"{path} is damaged. Remove it, then run `steward doctor`.") from None

    def write(self, name: str, value: dict[str, Any]) -> None:
        write_atomically(self.folder / f"{name}.json", json.dumps(value, indent=1))

    def delete(self, name: str) -> bool:
        """Whether there was such a file."""
        path = self.folder / f"{name}.json"
        existed = path.exists()
        path.unlink(missing_ok=True)
        return existed

    @contextmanager
    def changing(self, name: str) -> Iterator[dict[str, Any]]:
        """Read, change and write back under a lock. An exception leaves the file as it was."""
        with self.lock(name):
            value = self.read(name)
            yield value
            self.write(name, value)
