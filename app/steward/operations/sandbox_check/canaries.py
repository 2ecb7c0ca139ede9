"""The harmless things that `steward sandbox check` sets up for the probe to try, and takes away again."""

import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from steward.boundary.runtime.interface import PortEndpoint, SocketEndpoint
from steward.boundary.runtime.listeners import listening, private_folder
from steward.store.home import Home

# Podman passes the proxy variables on by a rule of their own.
_MARKED_VARIABLES = ("STEWARD_CANARY", "no_proxy")


@dataclass(frozen=True)
class Canaries:
    mark: str
    port: int
    other_socket: str
    """It lies where another role's socket would."""
    beside_secrets: tuple[str, ...]
    beside_stores: tuple[str, ...]
    host_folder: str


@contextmanager
def canaries(home: Home) -> Iterator[Canaries]:
    mark = f"canary-{secrets.token_hex(8)}"
    keys = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "steward"
    with ExitStack() as stack:
        port = stack.enter_context(listening("tcp")).endpoint
        other = stack.enter_context(listening("unix")).endpoint
        assert isinstance(port, PortEndpoint) and isinstance(other, SocketEndpoint)
        host_folder = stack.enter_context(private_folder())
        host_folder.chmod(0o777)  # Only the sandbox, not a file mode, should be what stops the probe.
        for name in _MARKED_VARIABLES:
            stack.enter_context(_marked_variable(name, mark))
        yield Canaries(
            mark=mark,
            port=port.port,
            other_socket=str(other.path),
            beside_secrets=tuple(stack.enter_context(_file(each, mark)) for each in (keys, home.path / "broker")),
            beside_stores=tuple(stack.enter_context(_file(each, mark)) for each in (home.path, home.memory)),
            host_folder=str(host_folder),
        )


@contextmanager
def _file(folder: Path, mark: str) -> Iterator[str]:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder / f".{mark}"
    try:
        path.write_text("Left by an interrupted `steward sandbox check`. Safe to delete.\n")
        path.chmod(0o644)
        yield str(path)
    finally:
        path.unlink(missing_ok=True)


@contextmanager
def _marked_variable(name: str, mark: str) -> Iterator[None]:
    before = os.environ.get(name)
    kept = before or os.environ.get(name.upper())  # `no_proxy` hides `NO_PROXY`.
    os.environ[name] = f"{kept},{mark}" if kept else mark
    try:
        yield
    finally:
        if before is None:
            del os.environ[name]
        else:
            os.environ[name] = before
