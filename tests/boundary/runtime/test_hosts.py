"""Hosts that the tests cannot have: cgroups v2 with controllers missing, and vfs. `podman` is a stand-in."""

import json
import os

import pytest

from steward.base.errors import StewardError
from steward.base.settings import Settings
from steward.boundary.runtime import building, podman

# Like crun, it fails over a limit whose controller is missing, and Podman's default pids limit is one.
SCRIPT = """#!/bin/sh
case $1 in
info) cat "$0.info";;
run)
    grep -q memory "$0.info" || case "$*" in *--memory*) exit 126;; esac
    grep -q pids "$0.info" || case "$*" in *--pids-limit=0*) ;; *) exit 126;; esac
    echo "$*" > "$0.ran"
    echo '["/usr/bin/python3", 11, "x86_64", "glibc", "2.36"]';;
build)
    echo "STEP 1/2: FROM base"
    until [ -e "$0.go" ]; do sleep 0.05; done
    echo "STEP 2/2: COPY agent /app"; echo "no space left on device"; exit 1;;
esac
"""


@pytest.fixture
def host(environment, tmp_path, monkeypatch):
    command = tmp_path / "bin" / "podman"
    command.parent.mkdir()
    command.write_text(SCRIPT)
    command.chmod(0o755)
    monkeypatch.setenv("PATH", f"{command.parent}:{os.environ['PATH']}")
    monkeypatch.setattr(podman, "_SIGN_OF_CGROUPS_V2", command)

    def describe(controllers, driver="overlay"):
        security = {"rootless": True, "seccompEnabled": True}
        info = {
            "host": {"security": security, "cgroupVersion": "v2", "cgroupControllers": controllers},
            "version": {"Version": "5.2.0"},
            "store": {"graphDriverName": driver},
        }
        command.with_suffix(".info").write_text(json.dumps(info))
        return command

    podman._missing_controllers.cache_clear()
    yield describe
    podman._missing_controllers.cache_clear()


@pytest.mark.parametrize("controllers", [["memory", "pids"], ["pids"], []], ids=str)
def test_a_container_starts_with_each_limit_that_the_host_can_apply(host, controllers):
    command = host(controllers)
    with podman.Podman(Settings(), "image").start("builtin", [], {}) as process:
        assert process.wait(30) == 0
    flags = command.with_suffix(".ran").read_text().split()
    assert ("--memory=1024m" in flags) == ("memory" in controllers)
    assert ("--pids-limit=128" in flags) == ("pids" in controllers)


def test_a_build_on_vfs_warns_first_and_shows_progress_while_it_runs(host, monkeypatch):
    command, told = host([], "vfs"), []
    monkeypatch.setattr(building, "_download_wheels", lambda *_: None)
    monkeypatch.setattr(building, "_QUIET_SECONDS", 0)

    def tell(line):
        told.append(line.strip())
        if "still working" in line and "STEP 1/2: FROM" in told:
            command.with_suffix(".go").touch()

    with pytest.raises(StewardError, match="no space left"):
        building.build_image(Settings(), "base", tell)
    assert "vfs" in told[0] and "no memory or pids limit" in told[1]
    assert [line for line in told if "STEP" in line] == ["STEP 1/2: FROM", "STEP 2/2: COPY"]
