"""Listening sockets that one agent can reach and nobody else can use."""

import contextlib
import os
import secrets
import shutil
import socket
import stat
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from steward.base.errors import Untrusted
from steward.boundary.runtime.interface import Endpoint, PortEndpoint, SocketEndpoint, Transport

# A socket's path may have 107 bytes, and ours take up to 50 of them.
_LONGEST_BASE = 56


@dataclass(frozen=True)
class Listener:
    socket: socket.socket
    endpoint: Endpoint

    @property
    def token(self) -> str:
        """The bearer token to demand. Empty for a Unix socket, which its folder protects."""
        return self.endpoint.token if isinstance(self.endpoint, PortEndpoint) else ""


@contextlib.contextmanager
def listening(transport: Transport) -> Iterator[Listener]:
    if transport == "tcp":
        with socket.create_server(("127.0.0.1", 0)) as port:
            yield Listener(port, PortEndpoint(port.getsockname()[1], secrets.token_urlsafe(32)))
        return
    with private_folder() as folder, _unix_socket() as listener:
        # The container's user is not ours. The 0700 runtime folder above keeps the host's other users out.
        path = folder / "socket"
        listener.bind(str(path))
        listener.listen()
        path.chmod(0o666)
        folder.chmod(0o711)
        yield Listener(listener, SocketEndpoint(path))


@contextlib.contextmanager
def private_folder() -> Iterator[Path]:
    """A new folder in the runtime folder. Those that a killed process left there are removed first."""
    parent = runtime_folder()
    for left in parent.iterdir():
        maker = left.name.partition("-")[0]
        if maker.isdecimal() and not Path("/proc", maker).exists():
            shutil.rmtree(left, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=f"{os.getpid()}-", dir=parent, ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def runtime_folder() -> Path:
    """`steward-UID` in XDG_RUNTIME_DIR, or in the temporary folder where there is no usable one."""
    bases = (os.environ.get("XDG_RUNTIME_DIR", ""), tempfile.gettempdir())
    folder = Path(next(filter(_is_usable, bases), "/tmp"), f"steward-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise Untrusted(f"{folder} is not private to you, so Steward will not put sockets in it. Remove it.")
    return folder


def _is_usable(base: str) -> bool:
    fits_a_mount = base.startswith("/") and ":" not in base and len(os.fsencode(base)) <= _LONGEST_BASE
    return fits_a_mount and os.access(base, os.W_OK | os.X_OK)


def has_selinux() -> bool:
    return Path("/sys/fs/selinux/enforce").exists()


def _unix_socket() -> socket.socket:
    """SELinux lets a container connect only to a socket of its own type, whatever the label of the socket's file."""
    if not has_selinux():
        return socket.socket(socket.AF_UNIX)
    label_of_new_sockets = Path("/proc/thread-self/attr/sockcreate")
    with contextlib.suppress(OSError):
        label_of_new_sockets.write_text("system_u:system_r:container_t:s0")
    try:
        return socket.socket(socket.AF_UNIX)
    finally:
        with contextlib.suppress(OSError):
            label_of_new_sockets.write_text("\n")
