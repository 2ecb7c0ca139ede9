"""Fixtures that run the agent in the real container. Import both: `image` and `podman_home`."""

import dataclasses
import fcntl
import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from steward.base.settings import Settings
from steward.boundary.runtime.building import build_image
from steward.boundary.runtime.image import Image, contents_digest, image_contents, record_image
from steward.boundary.runtime.podman import ask_podman, call_podman
from steward.store.home import Home
from tests.world import need

BASE = "localhost/steward-test-base:bookworm"


def podman_settings(*, rootless=None):
    """What Podman needs on hosts with cgroups v1, which crun refuses, and where root may not raise its limits."""
    rootless = os.getuid() != 0 if rootless is None else rootless
    old_cgroups = not Path("/sys/fs/cgroup/cgroup.controllers").exists()
    return {
        "podman_flags": "--runtime runc" if old_cgroups and shutil.which("runc") else "",
        "podman_run_flags": "" if rootless else "--ulimit nofile=1024:1024 --ulimit nproc=512:512",
    }


def as_environment(settings):
    return {f"STEWARD_{name.upper()}": value for name, value in settings.items()}


def containers_of(home):
    """The names of all containers, running or not, that the `podman_home` fixture's test started."""
    label = f"label=steward-test={home.path}"
    return ask_podman(home.settings, "ps", "--all", "--filter", label, "--format={{.Names}}").split()


def _make_base(settings, folder):
    """Debian with Python, made from apt's sources, so that the tests need no image registry."""
    need(shutil.which("mmdebstrap"), "mmdebstrap is not installed")
    archive = folder / "base.tar"
    sources = sorted(Path("/etc/apt/sources.list.d").glob("*.sources"))
    command = ["mmdebstrap", "--quiet", "--variant=minbase", "--include=python3", "bookworm", archive]
    subprocess.run([*command, *sources], check=True)
    ask_podman(settings, "import", str(archive), BASE, seconds=600)
    archive.unlink()


@pytest.fixture(scope="session")
def image(tmp_path_factory):
    """The agent's image. The first worker to want it builds it, and the others wait."""
    need(shutil.which("podman"), "Podman is not installed")
    folder = tmp_path_factory.getbasetemp()
    shared = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder
    record = shared / "image.json"
    with (shared / "image.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not record.exists():
            settings = Settings(**podman_settings())
            if call_podman(settings, "image", "exists", BASE).returncode:
                _make_base(settings, folder)
            record.write_text(json.dumps(dataclasses.asdict(build_image(settings, BASE))))
    return Image(**json.loads(record.read_text()))


@pytest.fixture
def podman_home(home, image, monkeypatch):
    """The test's home as it is after `steward sandbox build`."""
    settings = podman_settings()
    settings["podman_run_flags"] += " " + shlex.quote(f"--label=steward-test={home.path}")
    for name, value in as_environment(settings).items():
        monkeypatch.setenv(name, value)
    built = Home.open()
    # Saving a source file during a long run should not fail these tests as a stale image.
    contents = image_contents()
    monkeypatch.setattr("steward.boundary.runtime.selection.image_contents", lambda: contents)
    record_image(built, dataclasses.replace(image, contents=contents_digest(contents)))
    yield built
    built.close()
