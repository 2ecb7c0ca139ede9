"""Building the image. Wheels are downloaded on the host, where pip has the owner's proxy and certificates."""

import contextlib
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from steward.base.errors import BadInput, StewardError, Untrusted
from steward.base.settings import Settings
from steward.boundary.runtime.image import Image, contents_digest, image_contents, record_image, recorded_image
from steward.boundary.runtime.listeners import runtime_folder
from steward.boundary.runtime.podman import (
    LIMITS_FIX,
    VFS_FIX,
    call_podman,
    describe_host,
    lifted_limits,
    podman_command,
    run_flags,
)
from steward.boundary.runtime.process import last_line, running
from steward.store import audit
from steward.store.home import Home

DEFAULT_BASE = "docker.io/library/python:3.12-slim-bookworm"
_SLOW_SECONDS = 1800
_QUIET_SECONDS = 30
_STEP = re.compile(rb"^(?:\[\d+/\d+\] )?STEP \d+/\d+: [A-Z]+(?= )", re.MULTILINE)
_DESCRIBE_PYTHON = """
import json, os, platform, sys
print(json.dumps([os.path.realpath(sys.executable), sys.version_info[1], platform.machine(), *platform.libc_ver()]))
"""


@dataclass(frozen=True)
class BasePython:
    path: str
    minor_version: int
    machine: str
    libc: str
    libc_version: str


def build_for_home(home: Home, base: str | None, tell: Callable[[str], None]) -> Image:
    """Build the image and record it. With no `base`, the last build's is kept."""
    if base is None:
        with contextlib.suppress(Untrusted):  # A new build replaces a damaged record.
            base = last.base if (last := recorded_image(home)) else None
    image = build_image(home.settings, DEFAULT_BASE if base is None else base, tell)
    record_image(home, image)
    audit.record(home, "image_built", digest=image.digest.removeprefix("sha256:"))
    return image


def build_image(settings: Settings, base: str, tell: Callable[[str], None] = lambda _: None) -> Image:
    """Build the image on `base`, reporting each step as it begins."""
    if not base or base.startswith("-"):
        raise BadInput(f"{base!r} is not an image's name. One looks like {DEFAULT_BASE}.")
    _warn_about_host(settings, tell)
    if call_podman(settings, "image", "exists", base).returncode:
        tell(f"Pulling {base}...")
        _pull(settings, base)
    tell(f"Looking for Python in {base}...")
    python = _python_in(settings, base)
    contents = image_contents()
    digest = contents_digest(contents)
    with tempfile.TemporaryDirectory(prefix="steward-build-") as name:
        folder = Path(name)
        for path, content in contents.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
        tell("Downloading the agent's libraries...")
        _download_wheels(folder, pip_target(python))
        tell("Building the image...")
        _run_build(
            settings,
            tell,
            *("build", "--network=none", "--http-proxy=false", "--pull-never", f"--build-arg=BASE={base}"),
            *(f"--tag=localhost/steward-agent:{digest[:12]}", f"--iidfile={folder / 'id'}", name),
        )
        return Image((folder / "id").read_text().strip(), digest, base, python.path)


def _warn_about_host(settings: Settings, tell: Callable[[str], None]) -> None:
    host = describe_host(settings)
    if host.storage_driver == "vfs":
        tell(f"Warning: Podman's vfs driver copies the whole image at each step, so this can take minutes. {VFS_FIX}")
    if host.ignored_limits:
        tell(f"Warning: containers here have no {' or '.join(host.ignored_limits)} limit. {LIMITS_FIX}")


def _run_build(settings: Settings, tell: Callable[[str], None], *arguments: str) -> None:
    """Tell each of Podman's steps as it begins, and the time taken while one is slow."""
    started = told_at = time.monotonic()
    told: set[bytes] = set()
    with running([*podman_command(settings), *arguments], folder=runtime_folder()) as process:
        exit_code = None
        while exit_code is None:
            exit_code, now = process.wait(0.5), time.monotonic()
            news = [step for step in _STEP.findall(process.untrusted_output()) if step not in told]
            for step in news:
                tell(f"  {step.decode()}")
            told.update(news)
            if news:
                told_at = now
            elif now - told_at > _QUIET_SECONDS:
                tell(f"  still working, after {now - started:.0f} s")
                told_at = now
            if exit_code is None and now - started > _SLOW_SECONDS:
                raise StewardError(f"`podman build` took over {_SLOW_SECONDS} s. Try `podman info`.")
        if exit_code:
            raise StewardError(f"`podman build` failed ({process.last_output()}). Run `steward doctor`.")


def _pull(settings: Settings, base: str) -> None:
    pulled = call_podman(settings, "pull", "--quiet", base, seconds=_SLOW_SECONDS)
    if pulled.returncode:
        raise StewardError(
            f"Cannot pull {base} ({last_line(pulled.stderr)}). Check the network, or name a local image that has "
            "Python 3.11 or newer: `steward sandbox build --base IMAGE`."
        )


def _python_in(settings: Settings, base: str) -> BasePython:
    lifted = [flag for flags in lifted_limits(settings).values() for flag in flags]
    run = ("run", "--rm", "--network=none", "--http-proxy=false", *lifted, *run_flags(settings), "--entrypoint=python3")
    described = call_podman(settings, *run, base, "-c", _DESCRIBE_PYTHON, seconds=_SLOW_SECONDS)
    if described.returncode:
        raise StewardError(
            f"Cannot run python3 in {base} ({last_line(described.stderr)}). Choose a base that has Python 3.11 or "
            "newer. If Podman is at fault, see the settings podman_flags and podman_run_flags."
        )
    python = BasePython(*json.loads(described.stdout))
    if python.minor_version < 11:
        raise BadInput(f"{base} has Python 3.{python.minor_version}. Choose a base that has 3.11 or newer.")
    return python


def pip_target(python: BasePython) -> list[str]:
    """pip's options for wheels that suit the base's Python, which need not be the host's."""
    if python.libc == "glibc":
        newest = int(python.libc_version.split(".")[1])
        platforms = ["manylinux2014", *(f"manylinux_2_{each}" for each in range(17, newest + 1))]
    else:
        platforms = ["musllinux_1_1", "musllinux_1_2"]
    return [
        f"--python-version=3.{python.minor_version}",
        *(f"--platform={each}_{python.machine}" for each in platforms),
    ]


def _download_wheels(folder: Path, target: list[str]) -> None:
    pip = [sys.executable, "-P", "-m", "pip", "download", "--quiet", "--disable-pip-version-check", "--no-input"]
    options = ["--no-deps", "--require-hashes", "--only-binary=:all:", f"--dest={folder / 'wheels'}", *target]
    done = subprocess.run([*pip, *options, f"--requirement={folder / 'requirements.txt'}"], capture_output=True)
    if done.returncode:
        raise StewardError(
            f"pip could not download the agent's libraries ({last_line(done.stderr)}). "
            "Check the network and pip's index settings, then build again."
        )
