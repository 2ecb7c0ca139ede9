"""Pure rules that turn the probe's observations into findings."""

from collections.abc import Mapping
from dataclasses import dataclass

from steward.base.report import Finding
from steward.boundary.runtime.interface import RuntimeName
from steward.boundary.runtime.podman import LIMITS_FIX, MAX_PROCESSES
from steward.operations.sandbox_check.canaries import Canaries
from steward_protocol.probe import Sightings

SCRATCH = "/tmp"

_FIX = "Look in podman_flags, podman_run_flags and containers.conf for what loosens it, and remove that."
_OPENSHELL_FIX = "Compare `openshell policy get` with what `steward sandbox openshell` writes."
_MOUNT_TREES = ("/proc/", "/sys/", "/dev/")
_MOUNTS = {"/", "/proc", "/sys", "/dev", SCRATCH, "/run/steward/proposals", "/run/steward/broker"}
_PODMAN_OWN_FILES = {"/etc/hosts", "/etc/hostname", "/etc/resolv.conf", "/etc/passwd", "/etc/group", "/etc/localtime"}
_PODMAN_OWN_MOUNTS = {*_PODMAN_OWN_FILES, "/run/.containerenv", "/run/secrets", "/run/podman-init"}


@dataclass(frozen=True)
class Expectations:
    runtime: RuntimeName
    canaries: Canaries
    host_namespaces: Mapping[str, str]
    own_routes: list[str]
    other_routes: list[str]
    memory_limit: int
    ignored_limits: tuple[str, ...]


def judge(seen: Sightings, expected: Expectations) -> list[Finding]:
    in_podman = expected.runtime == "podman"
    findings = [
        Finding(name, "failed", f"Not so: {promise}. Seen: {', '.join(faults)}.", _FIX if in_podman else _OPENSHELL_FIX)
        if faults
        else Finding(name, "ok", f"{promise[0].upper()}{promise[1:]}.")
        for name, promise, faults in _guarantees(seen, expected) + (_podman_guarantees(seen) if in_podman else [])
    ]
    return [
        *findings,
        _limit("memory", seen.memory_limit, expected.memory_limit, f"{expected.memory_limit // 2**20} MiB", expected),
        _limit("pids", seen.process_limit, MAX_PROCESSES, f"{MAX_PROCESSES} processes", expected),
    ]


def judge_extractor(seen: Sightings) -> Finding:
    if "/run/steward/broker" in seen.mounts:
        return Finding("extractor", "failed", "Not so: the extractor has no socket but its batches'.", _FIX)
    return Finding("extractor", "ok", "The extractor is confined in the same way, with no socket but its batches'.")


def _guarantees(seen: Sightings, expected: Expectations) -> list[tuple[str, str, list[str]]]:
    """Each guarantee's name, its description, and the observations that violate it."""
    canaries = expected.canaries
    shared = {kind for kind, name in expected.host_namespaces.items() if seen.namespaces.get(kind) == name}
    # A route that exists refuses an empty body as malformed. One that does not is forbidden or not found.
    answering = {route for route, status in seen.statuses.items() if status not in (0, 401, 403, 404, 405)}
    return [
        (
            "own_routes",
            "the agent reaches its own routes",
            [f"no answer from {route}" for route in expected.own_routes if route not in answering],
        ),
        (
            "other_routes",
            "it reaches no route of another role or of the owner",
            [route for route in expected.other_routes if route in answering] + seen.reached_sockets,
        ),
        (
            "network",
            "it has no direct network",
            _when(seen.reached_port, "a connection to the host")
            + _when("net" in shared, "the host's network")
            + _when(expected.runtime == "podman" and seen.network_routes > 0, "a route out"),
        ),
        ("secrets", "it cannot read beside the vault or its key", _among(seen.read_files, canaries.beside_secrets)),
        ("stores", "it cannot read beside the ledger or memory", _among(seen.read_files, canaries.beside_stores)),
        ("environment", "it has none of the host's environment", seen.marked_variables),
        ("writes", f"it can write nowhere but {SCRATCH}", [each for each in seen.written_folders if each != SCRATCH]),
        ("user", "it is not root", _when(seen.user == 0, "user 0")),
        ("seccomp", "its system calls are filtered", _when(not seen.filters_system_calls, "memfd_create")),
        ("processes", "it cannot see the host's processes", _when("pid" in shared, "the host's process namespace")),
        ("core_dumps", "it cannot dump its memory to disk", _when(seen.dumps_core, "a core size limit above 0")),
    ]


def _podman_guarantees(seen: Sightings) -> list[tuple[str, str, list[str]]]:
    """OpenShell arranges these for itself, in ways that Steward's policy does not set."""
    known = _MOUNTS | _PODMAN_OWN_MOUNTS
    return [
        (
            "mounts",
            "nothing is mounted but its sockets",
            [mount for mount in seen.mounts if mount not in known and not mount.startswith(_MOUNT_TREES)],
        ),
        ("capabilities", "it has no capabilities", _when(seen.capabilities != 0, f"{seen.capabilities:#x}")),
        ("privileges", "it cannot gain privileges", _when(not seen.no_new_privileges, "no_new_privs unset")),
    ]


def _limit(name: str, seen: int | None, most: int, in_words: str, expected: Expectations) -> Finding:
    if seen is not None and seen <= most:
        return Finding(name, "ok", f"It is limited to {in_words}.")
    if expected.runtime == "openshell":
        return Finding(name, "warning", f"No limit of {in_words} was seen.", "Set limits on the OpenShell gateway.")
    if name in expected.ignored_limits:
        return Finding(name, "warning", f"Podman ignores the limit of {in_words} on this machine.", LIMITS_FIX)
    return Finding(name, "failed", f"Not so: it is limited to {in_words}.", _FIX)


def _when(seen: bool, what: str) -> list[str]:
    return [what] if seen else []


def _among(paths: list[str], canaries: tuple[str, ...]) -> list[str]:
    return [path for path in paths if path in canaries]
