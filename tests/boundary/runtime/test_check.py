"""`steward sandbox check` in the real container: it passes as shipped, and fails when any protection is loosened."""

import dataclasses
import json
import os
from contextlib import contextmanager

import pytest

from steward.base.report import failures
from steward.boundary.policy import broker_endpoint
from steward.boundary.runtime import podman
from steward.boundary.runtime.listeners import private_folder
from steward.boundary.runtime.podman import describe_host
from steward.operations.sandbox_check import check
from steward.operations.sandbox_check.check import check_sandbox
from tests.containers import containers_of

pytestmark = pytest.mark.podman

AS_OWNER = ["--user=0:0"]  # Rootless, the container's root is the owner.

# The groups of flags to replace, and the findings that must then fail.
LOOSENINGS = {
    "user": ({"user": AS_OWNER}, {"user"}),
    "network": ({"network": ["--network=host"]}, {"network"}),
    "root": ({"root": []}, {"writes"}),
    "scratch": ({"scratch": ["--tmpfs=/tmp:mode=1777", "--tmpfs=/dev/shm:mode=1777"]}, {"writes"}),
    "capabilities": ({"capabilities": []}, {"capabilities"}),
    "privileges": ({"privileges": []}, {"privileges"}),
    "seccomp": ({"seccomp": []}, {"seccomp"}),
    "processes": ({"processes": ["--pid=host"]}, {"processes"}),
    "environment": ({"environment": ["--env=STEWARD_CANARY"]}, {"environment"}),
    "proxy variables": ({"environment": ["--http-proxy=true"]}, {"environment"}),
    "memory": ({"memory": []}, {"memory"}),
    "pids": ({"pids": []}, {"pids"}),
    "traces": ({"traces": ["--ulimit=core=1024:1024"]}, {"core_dumps"}),
}


@pytest.fixture
def loosen(monkeypatch):
    """Replace groups of Podman's flags. Only the judge is probed, which halves the time."""
    locked = podman.protections
    monkeypatch.setattr(check, "_PROBED", ("model",))
    return lambda **groups: monkeypatch.setattr(podman, "protections", lambda settings: locked(settings) | groups)


def mounted(*folders):
    return [f"--volume={folder}:{folder}" for folder in folders]


def test_the_container_holds_and_the_check_leaves_nothing_behind(podman_home, steward, tmp_path):
    environment = dict(os.environ)
    report = json.loads(steward("sandbox", "check", "--json").stdout)
    passed = {finding["name"] for finding in report["findings"] if finding["state"] == "ok"}
    assert report["ok"]
    assert passed >= {"own_routes", "other_routes", "network", "secrets", "stores", "writes"}
    assert (list(tmp_path.rglob(".canary-*")), containers_of(podman_home), os.environ) == ([], [], environment)


def test_every_protection_has_a_loosening():
    assert set(podman.protections(podman.Settings())) - set(LOOSENINGS) == {"time"}  # Which has a test of its own.


@pytest.mark.parametrize("protection", LOOSENINGS)
def test_loosening_a_protection_fails_the_check(podman_home, loosen, protection):
    if protection in ("memory", "pids") and protection in describe_host(podman_home.settings).ignored_limits:
        pytest.skip(f"Podman cannot limit {protection} here")
    groups, failing = LOOSENINGS[protection]
    loosen(**groups)
    assert set(failures(check_sandbox(podman_home))) == failing


def test_with_the_hosts_network_and_no_filter_the_probe_reaches_the_canary_port(podman_home, loosen):
    loosen(network=["--network=host"], seccomp=[])
    findings = {finding.name: finding for finding in check_sandbox(podman_home)}
    assert "a connection to the host" in findings["network"].detail


def test_mounting_the_home_and_the_keys_folder_fails_the_check(podman_home, loosen, tmp_path):
    loosen(user=AS_OWNER, mounts=mounted(podman_home.path, tmp_path / "config" / "steward"))
    assert set(failures(check_sandbox(podman_home))) >= {"secrets", "stores", "mounts"}


def test_mounting_other_roles_sockets_fails_the_check(podman_home, loosen, monkeypatch):
    with private_folder() as folder:
        monkeypatch.setattr("steward.boundary.runtime.listeners.runtime_folder", lambda: folder)
        loosen(user=AS_OWNER, mounts=mounted(folder))
        assert set(failures(check_sandbox(podman_home))) >= {"other_routes", "writes", "mounts"}


def test_giving_the_judge_the_collectors_listener_fails_the_check(podman_home, loosen, monkeypatch):
    @contextmanager
    def mixed_up(home, agent, runtime):
        with broker_endpoint(home, "collector", runtime) as endpoint:
            yield {"broker": endpoint}

    monkeypatch.setattr(check, "broker_for", mixed_up)
    assert failures(check_sandbox(podman_home)) == ["own_routes", "other_routes"]
    monkeypatch.setattr(check, "_PROBED", ("extractor",))
    assert failures(check_sandbox(podman_home)) == ["other_routes", "extractor"]


def test_a_loosening_setting_exits_4_and_says_where_to_look(podman_home, steward, loosen, monkeypatch):
    monkeypatch.setenv("STEWARD_PODMAN_RUN_FLAGS", os.environ["STEWARD_PODMAN_RUN_FLAGS"] + " --cap-add=CHOWN")
    printed = steward("sandbox", "check", code=4).stdout
    assert "FAILED   capabilities" in printed
    assert "podman_run_flags" in printed


def test_a_container_ends_at_its_time_limit(podman_home, monkeypatch):
    monkeypatch.setattr(podman, "RUN_SECONDS", 0)
    runtime = podman.Podman(
        dataclasses.replace(podman_home.settings, lease_seconds=1), check.choose_runtime(podman_home).image_digest
    )
    with runtime.start("builtin", ["-c", "import time; print('up', flush=True); time.sleep(999)"], {}) as process:
        assert process.wait(60) not in (None, 0)
    assert b"up" in process.untrusted_output()


def test_an_agent_over_its_memory_limit_is_killed(podman_home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if "memory" in describe_host(podman_home.settings).ignored_limits:
        pytest.skip("Podman cannot limit memory here")
    podman_home.settings = dataclasses.replace(podman_home.settings, sandbox_memory_mb=128)
    with check.choose_runtime(podman_home).start("builtin", ["-c", "b'x' * 2**28"], {}) as process:
        assert process.wait(60) == 137
    assert not (tmp_path / "oom").exists()
