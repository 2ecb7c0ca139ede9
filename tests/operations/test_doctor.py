import dataclasses
import json
import sqlite3
from pathlib import Path

import pytest

from steward.boundary.runtime.podman import PodmanHost, read_info
from steward.jobs.connecting import connect_model
from steward.operations.doctor.boundary import judge_podman
from steward.operations.doctor.disk import Mount, judge, mount_of
from tests.containers import image, podman_home  # noqa: F401
from tests.standins.model import ScriptedModel, edit_policy, model, use_model  # noqa: F401

GOOD_HOST = PodmanHost((5, 2, 0), rootless=True, seccomp=True, storage_driver="overlay", ignored_limits=())


@pytest.fixture
def doctor(steward):
    """The findings by name. Each that is not `ok` must say how to fix it."""

    def run(code=0):
        findings = json.loads(steward("doctor", "--json", code=code).stdout)["findings"]
        assert all(bool(each["fix"]) == (each["state"] != "ok") for each in findings)
        return {each["name"]: each for each in findings}

    return run


@pytest.fixture
def no_podman(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))


@pytest.mark.usefixtures("no_podman")
class TestWithoutPodman:
    def test_a_new_home_has_warnings_and_no_failure(self, home, doctor):
        found = doctor()
        assert (found["podman"]["state"], found["sandbox"]["state"]) == ("warning", "warning")
        assert "steward sandbox build" in found["sandbox"]["fix"]
        assert "encryption" in found

    def test_no_home_says_to_make_one(self, doctor):
        assert "steward init" in doctor(1)["home"]["fix"]

    def test_a_wrong_setting_is_a_finding(self, home, doctor):
        (home.path / "config.toml").write_text('sandbocks = "none"')
        assert "sandbox?" in doctor(1)["home"]["fix"]

    def test_a_home_that_others_can_enter_fails(self, home, doctor):
        home.path.chmod(0o755)
        assert doctor(1)["home"]["fix"].startswith("chmod 700")

    def test_a_damaged_database_fails_and_stops_no_other_check(self, home, doctor):
        home.close()
        home.database.write_bytes(b"not a database" * 100)
        found = doctor(1)
        assert (found["database"]["state"], found["model"]["state"]) == ("failed", "ok")

    def test_an_altered_audit_trail_fails(self, home, doctor):
        with sqlite3.connect(home.database) as db:
            db.execute("INSERT INTO audit SELECT max(id) + 1, at, action, details, 'forged' FROM audit")
        assert doctor(1)["audit"]["state"] == "failed"

    def test_a_policy_with_an_unknown_key_fails(self, home, doctor):
        (home.path / "egress.toml").write_text("version = 1\nallow_all = true")
        assert "allow_all" in doctor(1)["policy"]["fix"]

    def test_a_model_with_no_approval_and_no_sandbox_fails_twice(self, home, doctor):
        with ScriptedModel() as server:
            connect_model(home, server.url)
        found = doctor(1)
        assert (found["policy"]["state"], found["sandbox"]["state"]) == ("failed", "failed")

    @pytest.mark.usefixtures("model")
    def test_drift_fails_with_the_difference(self, home, doctor):
        assert doctor()["vault"]["detail"] == "The vault's key is kept in a file outside the home."
        edit_policy(home, ("5_000_000", "6_000_000"))
        assert "6000000" in doctor(1)["policy"]["detail"]

    @pytest.mark.usefixtures("model")
    def test_a_model_that_the_first_release_connected_is_to_be_tested_again(self, home, doctor):
        assert doctor()["model"]["state"] == "ok"
        record = home.path / "broker/model.json"
        stored = json.loads(record.read_text())
        record.write_text(json.dumps({key: stored[key] for key in stored.keys() - {"takes_store", "thinking"}}))
        assert "steward connect model" in doctor()["model"]["fix"]

    def test_a_vault_key_that_others_can_read_fails(self, home, doctor, tmp_path):
        with ScriptedModel() as server:
            use_model(home, server)
        (tmp_path / "config/steward/vault.key").chmod(0o644)
        assert "chmod 600" in doctor(1)["policy"]["fix"]


@pytest.mark.podman
@pytest.mark.usefixtures("podman_home")
def test_a_built_sandbox_is_probed(doctor):
    assert "probes passed" in doctor()["sandbox"]["detail"]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, {}),
        ({"version": (4, 2, 1)}, {"podman": "failed"}),
        ({"seccomp": False}, {"podman": "failed"}),
        ({"rootless": False}, {"podman": "warning"}),
        ({"storage_driver": "vfs"}, {"storage": "warning"}),
        ({"ignored_limits": ("memory",)}, {"limits": "warning"}),
    ],
)
def test_podmans_shortcomings_are_named(change, expected):
    findings = judge_podman(dataclasses.replace(GOOD_HOST, **change), for_openshell=False)
    assert {each.name: each.state for each in findings if each.state != "ok"} == expected


@pytest.mark.parametrize(
    ("rootless", "cgroups", "controllers", "ignored"),
    [
        (True, "v1", ["memory", "pids"], ("memory", "pids")),
        (False, "v1", ["memory", "pids"], ()),
        (True, "v2", ["pids"], ("memory",)),
        (True, "v2", None, ("memory", "pids")),
    ],
)
def test_limits_that_podman_would_ignore_are_known(rootless, cgroups, controllers, ignored):
    security = {"rootless": rootless, "seccompEnabled": True}
    host = {"security": security, "cgroupVersion": cgroups, "cgroupControllers": controllers}
    info = {"host": host, "version": {"Version": "5.0.0-dev"}, "store": {"graphDriverName": "overlay"}}
    assert read_info(json.dumps(info)).ignored_limits == ignored


def test_the_mount_that_is_seen_at_the_home_is_found():
    mountinfo = (
        "1 0 8:1 / / rw - ext4 /dev/sda1 rw\n"
        "2 1 253:0 / /home/my\\040disk rw shared:1 - btrfs /dev/mapper/luks rw\n"
        "3 1 0:5 / /home/my rw - tmpfs tmpfs rw\n"
    )
    assert mount_of(Path("/home/my disk/steward"), mountinfo) == Mount("btrfs", "/dev/mapper/luks", "253:0")
    assert mount_of(Path("/srv"), mountinfo).source == "/dev/sda1"


@pytest.mark.parametrize(
    ("devices", "state"),
    [
        pytest.param({"": ""}, "warning", id="plain partition"),
        pytest.param({"": "CRYPT-LUKS2-1"}, "ok", id="LUKS"),
        pytest.param({"": "CRYPT-VERITY-1"}, "warning", id="verity"),
        pytest.param({"": "LVM-1", "slaves/a": "CRYPT-LUKS2-1"}, "ok", id="LVM on LUKS"),
        pytest.param({"": "LVM-1", "slaves/a": "CRYPT-LUKS2-1", "slaves/b": ""}, "warning", id="partly"),
        pytest.param({}, "warning", id="no device"),
    ],
)
@pytest.mark.parametrize("way", ["dev/block/253:0", "class/block/dm-0"])
def test_encryption_is_found_at_any_depth(tmp_path, way, devices, state):
    for place, uuid in devices.items():
        device = tmp_path / way / place
        (device / "dm").mkdir(parents=True)
        (device / "dev").touch()
        if uuid:
            (device / "dm/uuid").write_text(uuid)
    assert judge(Mount("ext4", "/dev/dm-0", "253:0"), tmp_path).state == state
