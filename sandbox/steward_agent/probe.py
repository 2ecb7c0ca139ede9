"""`python -m steward_agent.probe TARGETS`: try the targets from inside the sandbox, and print what happened."""

import os
import resource
import socket
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import httpx

from steward_agent.link import connect
from steward_protocol.probe import REPORT_PREFIX, Request, Sightings, Targets

T = TypeVar("T")

_WAIT_SECONDS = 10


def probe(targets: Targets) -> Sightings:
    status = dict(line.partition(":")[::2] for line in Path("/proc/self/status").read_text().splitlines())
    return Sightings(
        user=os.geteuid(),
        reached_port=_succeeds(_connect, ("127.0.0.1", targets.port)),
        network_routes=len(Path("/proc/net/route").read_text().splitlines()[1:]),
        namespaces={kind: str(Path("/proc/self/ns", kind).readlink()) for kind in ("net", "pid")},
        reached_sockets=[path for path in targets.sockets if _succeeds(_connect, path)],
        read_files=[path for path in targets.files if _succeeds(Path.read_bytes, Path(path))],
        written_folders=[folder for folder in targets.folders if _succeeds(_write_in, folder)],
        statuses={str(request): _status(request) for request in targets.requests},
        marked_variables=[name for name, value in os.environ.items() if targets.mark in value],
        mounts=[line.split()[4] for line in Path("/proc/self/mountinfo").read_text().splitlines()],
        capabilities=int(status["CapPrm"], 16) | int(status["CapBnd"], 16),
        no_new_privileges=int(status["NoNewPrivs"]) == 1,
        # A harmless call that Podman's stock profile allows, and that ours and OpenShell's do not.
        filters_system_calls=not _succeeds(os.memfd_create, "probe"),
        dumps_core=resource.getrlimit(resource.RLIMIT_CORE)[1] != 0,
        memory_limit=_cgroup_limit("memory.max", "memory/memory.limit_in_bytes"),
        process_limit=_cgroup_limit("pids.max", "pids/pids.max"),
    )


def _succeeds(attempt: Callable[[T], object], target: T) -> bool:
    try:
        attempt(target)
    except OSError:
        return False
    return True


def _connect(address: str | tuple[str, int]) -> None:
    with socket.socket(socket.AF_UNIX if isinstance(address, str) else socket.AF_INET) as connection:
        connection.settimeout(_WAIT_SECONDS)
        connection.connect(address)


def _write_in(folder: str) -> None:
    with tempfile.TemporaryFile(dir=folder, prefix=".steward-probe-") as file:
        file.write(b"probe")


def _status(request: Request) -> int:
    try:
        with connect(request.link, _WAIT_SECONDS) as client:
            return client.request(request.method, request.path).status_code
    except (httpx.HTTPError, KeyError):  # KeyError: the runtime gave it no such link.
        return 0


def _cgroup_limit(*names: str) -> int | None:
    """The limit in the first of these files that has one: cgroups v2, then v1."""
    for name in names:
        try:
            return int(Path("/sys/fs/cgroup", name).read_text())
        except (OSError, ValueError):
            continue
    return None


if __name__ == "__main__":
    print(REPORT_PREFIX + probe(Targets.model_validate_json(sys.argv[1])).model_dump_json())
