"""Choosing a runtime, and what the image holds."""

import dataclasses
import importlib.metadata
import json
import re

import pytest

from steward.base.errors import BadInput, Refused, Untrusted
from steward.boundary.runtime.building import DEFAULT_BASE, BasePython, build_image, pip_target
from steward.boundary.runtime.image import Image, contents_digest, image_contents, record_image, record_path
from steward.boundary.runtime.listeners import listening, private_folder, runtime_folder
from steward.boundary.runtime.selection import choose_runtime
from tests.world import store

CURRENT = Image("sha256:" + "0" * 64, "", "base", "/usr/bin/python3")


def record(home, **changes):
    record_image(home, dataclasses.replace(CURRENT, **{"contents": contents_digest(image_contents())} | changes))


def choose(home, sandbox):
    home.settings = dataclasses.replace(home.settings, sandbox=sandbox)
    return choose_runtime(home)


def test_before_a_build_auto_is_none(home):
    assert (choose_runtime(home).name, choose_runtime(home).image_digest) == ("none", None)


@pytest.mark.parametrize("sandbox", ["podman", "openshell"])
def test_a_named_runtime_needs_its_image(home, sandbox):
    with pytest.raises(Refused, match="steward sandbox build"):
        choose(home, sandbox)


@pytest.mark.podman
def test_after_a_build_auto_is_podman_and_none_can_still_be_set(podman_home, image):
    assert (choose_runtime(podman_home).name, choose_runtime(podman_home).image_digest) == ("podman", image.digest)
    assert choose(podman_home, "none").name == "none"


@pytest.mark.podman
def test_a_missing_image_is_an_error_and_not_a_fall_back(podman_home):
    record(podman_home)
    with pytest.raises(Refused, match="no longer in Podman"):
        choose_runtime(podman_home)


def test_an_image_of_other_code_is_an_error_and_not_a_fall_back(home):
    record(home, contents="of an older release")
    with pytest.raises(Untrusted, match="other agent code"):
        choose_runtime(home)


def test_podman_gone_is_an_error_and_not_a_fall_back(home, monkeypatch, tmp_path):
    record(home)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Refused, match="Podman is not installed"):
        choose_runtime(home)


@pytest.mark.parametrize(
    "text",
    ["", "[]", "{}", json.dumps(dataclasses.asdict(CURRENT) | {"digest": "--privileged"}), "[" * 99_999],
    ids=len,
)
def test_a_damaged_record_is_an_error_and_not_a_fall_back(home, text):
    record_path(home).write_text(text)
    with pytest.raises(Untrusted, match="damaged"):
        choose_runtime(home)


def test_flags_that_cannot_be_read_are_named(home):
    with pytest.raises(BadInput, match="podman_flags"):
        build_image(dataclasses.replace(home.settings, podman_flags="'open"), "base")


def test_checking_no_sandbox_is_refused(home, steward):
    assert "steward sandbox build" in steward("sandbox", "check", code=3).stderr


def test_the_containerfiles_default_base_is_the_commands():
    assert f"ARG BASE={DEFAULT_BASE}\n" in image_contents()["Containerfile"].decode()


def test_the_pins_cover_all_that_the_agents_libraries_need():
    lines = image_contents()["requirements.txt"].decode().splitlines()
    pinned = {line.partition("==")[0] for line in lines}
    assert all("--hash=sha256:" in line for line in lines)
    assert pinned >= {"pydantic", "httpx", "snowballstemmer"}
    for name in pinned:
        for requirement in importlib.metadata.requires(name) or []:
            if not re.search(r"""extra ==|python_version < ["']3.11""", requirement):
                assert re.match(r"[\w-]+", requirement)[0].replace("_", "-") in pinned


def test_wheels_are_chosen_for_the_bases_python():
    debian = pip_target(BasePython("", 13, "aarch64", "glibc", "2.36"))
    assert {"--python-version=3.13", "--platform=manylinux_2_36_aarch64"} <= set(debian)
    assert "--platform=manylinux_2_37_aarch64" not in debian
    assert "--platform=musllinux_1_2_x86_64" in pip_target(BasePython("", 12, "x86_64", "", ""))


@pytest.mark.podman
def test_the_image_holds_only_the_agent_and_the_protocol(podman_home):
    listing = "import os; print(*(each for each in os.listdir('/app') if 'steward' in each), '|', end=' ');"
    listing += "print(os.path.exists('/app/steward_protocol/_shipped'))"
    with choose_runtime(podman_home).start("builtin", ["-c", listing], {}) as process:
        assert process.wait(60) == 0
    assert sorted(process.last_output().split()) == ["False", "steward_agent", "steward_protocol", "|"]


@pytest.fixture
def runtime_dir(monkeypatch):
    with private_folder() as folder:
        monkeypatch.setenv("XDG_RUNTIME_DIR", str(folder))
        yield folder


def test_sockets_go_in_a_private_runtime_folder_and_a_killed_runs_are_swept(runtime_dir):
    left = runtime_folder() / "99999999-left"
    left.mkdir()
    with listening("unix") as listener:
        assert listener.endpoint.path.parents[2] == runtime_dir
        assert listener.endpoint.path.parents[1].stat().st_mode & 0o777 == 0o700
    assert list(runtime_folder().iterdir()) == []


def test_a_runtime_folder_that_others_can_enter_is_refused(runtime_dir):
    runtime_folder().chmod(0o755)
    with pytest.raises(Untrusted, match="not private"):
        runtime_folder()


def test_a_runtime_folder_too_long_for_a_socket_is_passed_over(tmp_path, monkeypatch):
    long = tmp_path / ("x" * 120)
    long.mkdir()
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(long))
    with listening("unix") as listener:
        assert listener.endpoint.path.is_socket()


def test_an_old_image_that_stops_several_jobs_is_named_once(home, steward):
    store(home, "Can you send me the plan?")
    record(home, contents="of an older release")
    assert steward("run", code=4).stderr.count("steward sandbox build") == 1
