"""The locked Podman container.

Podman runs in the runtime folder, because its monitor leaves a file named `oom` wherever it was started.
"""

import functools
import json
import re
import secrets
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from steward.base.errors import BadInput, Refused, StewardError
from steward.base.settings import Settings
from steward.boundary.runtime.interface import (
    AGENT_USER,
    RUN_SECONDS,
    Endpoints,
    RuntimeName,
    SocketEndpoint,
    Transport,
)
from steward.boundary.runtime.listeners import runtime_folder
from steward.boundary.runtime.process import AgentProcess, CleanUpOnExit, last_line, running
from steward_protocol.proposals import AgentName
from steward_protocol.shipped import shipped

MAX_PROCESSES = 128
_SIGN_OF_CGROUPS_V2 = Path("/sys/fs/cgroup/cgroup.controllers")
_WITHOUT_LIMIT = {"memory": [], "pids": ["--pids-limit=0"]}  # Left out, the pids limit would be Podman's own 2,048.


def protections(settings: Settings) -> dict[str, list[str]]:
    """Every flag that confines the agent, by what it is for."""
    memory = f"{settings.sandbox_memory_mb}m"
    return {
        "user": [f"--user={AGENT_USER}:{AGENT_USER}"],
        "network": ["--network=none"],
        "root": ["--read-only", "--read-only-tmpfs=false", "--image-volume=ignore"],
        "scratch": ["--tmpfs=/tmp:rw,noexec,nosuid,nodev,size=64m,mode=1777", "--ipc=none"],
        "capabilities": ["--cap-drop=all"],
        "privileges": ["--security-opt=no-new-privileges"],
        "seccomp": [f"--security-opt=seccomp={shipped('policies') / 'seccomp.json'}"],
        "processes": ["--pid=private"],
        "environment": ["--env-host=false", "--http-proxy=false"],
        "memory": [f"--memory={memory}", f"--memory-swap={memory}"],
        "pids": [f"--pids-limit={MAX_PROCESSES}"],
        "time": [f"--timeout={RUN_SECONDS + 2 * settings.lease_seconds}"],
        # What the agent prints, and what it has in memory, may be the owner's mail.
        "traces": ["--log-driver=none", "--ulimit=core=0:0"],
    }


@dataclass(frozen=True)
class Podman:
    settings: Settings
    image_digest: str
    name: RuntimeName = "podman"
    transport: Transport = "unix"

    @contextmanager
    def start(self, agent: AgentName, arguments: Sequence[str], endpoints: Endpoints) -> Iterator[AgentProcess]:
        container = f"steward-{agent}-{secrets.token_hex(6)}"
        command = [*podman_command(self.settings), "run", "--rm", "--pull=never", f"--name={container}"]
        applicable = protections(self.settings) | lifted_limits(self.settings)
        command += [flag for flags in applicable.values() for flag in flags]
        for link, endpoint in endpoints.items():
            assert isinstance(endpoint, SocketEndpoint)
            command.append(f"--volume={endpoint.path.parent}:/run/steward/{link}:ro,Z")
            command.append(f"--env=STEWARD_{link.upper()}_URL=unix:/run/steward/{link}/{endpoint.path.name}")
        command += [*run_flags(self.settings), "--entrypoint=python3", self.image_digest, *arguments]

        clean_up = CleanUpOnExit([[*podman_command(self.settings), "rm", "--force", "--time=0", container]])
        exit_code = None
        try:
            with running(command, folder=runtime_folder()) as process:
                yield process
                exit_code = process.wait()
        finally:
            clean_up.finish(clean_up=exit_code != 0)


def lifted_limits(settings: Settings) -> dict[str, list[str]]:
    """The flags in place of each limit whose controller is missing. On cgroups v2, crun would fail over it."""
    missing = _missing_controllers(settings) if _SIGN_OF_CGROUPS_V2.exists() else ()
    return {limit: _WITHOUT_LIMIT[limit] for limit in missing}


@functools.cache
def _missing_controllers(settings: Settings) -> tuple[str, ...]:
    return describe_host(settings).ignored_limits


def podman_command(settings: Settings) -> list[str]:
    return ["podman", *_flags("podman_flags", settings.podman_flags)]


def run_flags(settings: Settings) -> list[str]:
    return _flags("podman_run_flags", settings.podman_run_flags)


def call_podman(settings: Settings, *arguments: str, seconds: int = 120) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(
            [*podman_command(settings), *arguments],
            cwd=runtime_folder(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=seconds,
        )
    except FileNotFoundError:
        raise Refused("Podman is not installed. Install Podman 4.3 or newer: `sudo apt install podman`.") from None
    except subprocess.TimeoutExpired:
        raise StewardError(f"`podman {arguments[0]}` took over {seconds} s. Try `podman info`.") from None


def ask_podman(settings: Settings, *arguments: str, seconds: int = 120) -> str:
    """What a Podman command prints, if it succeeds."""
    done = call_podman(settings, *arguments, seconds=seconds)
    if done.returncode:
        raise StewardError(f"`podman {arguments[0]}` failed ({last_line(done.stderr)}). Run `steward doctor`.")
    return done.stdout.decode(errors="replace").strip()


def _flags(setting: str, text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise BadInput(f"The setting {setting} cannot be read: {error}. Write it as you would in a shell.") from None


VFS_FIX = 'Run `podman system reset`, which deletes all images, and set driver = "overlay" in storage.conf.'
LIMITS_FIX = "Boot with cgroups v2, and let systemd delegate the memory and pids controllers to your user."


@dataclass(frozen=True)
class PodmanHost:
    version: tuple[int, ...]
    rootless: bool
    seccomp: bool
    storage_driver: str
    ignored_limits: tuple[str, ...]
    """Of `memory` and `pids`, those that it cannot apply."""


def describe_host(settings: Settings) -> PodmanHost:
    return read_info(ask_podman(settings, "info", "--format=json"))


def read_info(text: str) -> PodmanHost:
    info = json.loads(text)
    host = info["host"]
    rootless = host["security"]["rootless"]
    controllers = [] if rootless and host["cgroupVersion"] == "v1" else host.get("cgroupControllers") or []
    return PodmanHost(
        version=tuple(map(int, re.findall(r"\d+", info["version"]["Version"])[:3])),
        rootless=rootless,
        seccomp=host["security"]["seccompEnabled"],
        storage_driver=info["store"]["graphDriverName"],
        ignored_limits=tuple(each for each in ("memory", "pids") if each not in controllers),
    )
