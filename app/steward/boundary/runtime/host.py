"""What this machine's Podman is, and what it can enforce."""

import json
import re
from dataclasses import dataclass

from steward.base.settings import Settings
from steward.boundary.runtime.podman import ask_podman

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
