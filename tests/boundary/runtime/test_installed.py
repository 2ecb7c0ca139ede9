"""The operator's whole path, from a wheel and as an ordinary user: build, check, then the main job in the container."""

import json
import os
import pwd
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

import pytest

from steward.base.settings import Settings
from steward.boundary.runtime.podman import podman_command
from tests.containers import BASE, as_environment, containers_of, podman_settings
from tests.world import ME, MY_NAME, NOW, need

pytestmark = pytest.mark.podman

ROOTLESS_USER = "steward-rootless"
MAIL = f"""From: Ben Whitfield <ben@firm.example>
To: {ME}
Date: Wed, 10 Mar 2027 08:00:00 +0000
Message-ID: <budget@firm.example>
Subject: Budget

Could you send me the budget by Friday?
"""


class OrdinaryUser:
    """Whoever runs the tests, or ROOTLESS_USER if that is root, with Steward's wheel unpacked in `folder`."""

    def __init__(self, folder):
        self.folder = folder
        self.account = pwd.getpwuid(os.getuid())
        self.python, self.switch = sys.executable, {}
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("STEWARD_")}
        self.settings = podman_settings(rootless=True)
        libraries = sysconfig.get_path("platlib")
        if os.getuid() == 0:
            self._leave_root()
            if self.run("test", "-r", libraries, check=False).returncode:
                libraries = shutil.copytree(libraries, folder / "libraries")
        self.environment |= as_environment(self.settings) | {
            "STEWARD_HOME": str(folder / "home"),
            "STEWARD_NOW": NOW.isoformat(),
            "STEWARD_EMBEDDINGS": "off",
            "XDG_CONFIG_HOME": str(folder / "config"),
            "PYTHONPATH": f"{folder / 'installed'}:{libraries}",
        }

    def _leave_root(self):
        need(any(each.pw_name == ROOTLESS_USER for each in pwd.getpwall()), f"Run: useradd -m {ROOTLESS_USER}")
        self.account = pwd.getpwnam(ROOTLESS_USER)
        self.switch = {"user": self.account.pw_uid, "group": self.account.pw_gid, "extra_groups": []}
        os.chown(self.folder, self.account.pw_uid, self.account.pw_gid)
        self.settings["podman_flags"] += " --storage-driver overlay"  # Debian's default, vfs, copies each layer whole.
        self.python = f"/usr/bin/python3.{sys.version_info.minor}"  # Root's own may be under /root.
        need(Path(self.python).exists(), f"{self.python} is not installed")
        self.environment = {name: value for name, value in self.environment.items() if not name.startswith("XDG_")}
        self.environment |= {"HOME": self.account.pw_dir, "USER": ROOTLESS_USER, "PATH": "/usr/bin:/usr/sbin"}

    def run(self, *command, check=True, stdin=None):
        done = subprocess.run(
            command, cwd=self.folder, env=self.environment, stdin=stdin, capture_output=True, text=True, **self.switch
        )
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def steward(self, *arguments):
        return self.run(self.python, "-m", "steward", *arguments)

    def podman(self, *arguments, **options):
        return self.run(*podman_command(Settings(**self.settings)), *arguments, **options)


@pytest.fixture
def user(image, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={tmp_path}"]
    subprocess.run(build, cwd=Path(__file__).parents[3], check=True, capture_output=True)
    umask = os.umask(0o022)
    with tempfile.TemporaryDirectory(prefix="steward-test-") as name:
        with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
            wheel.extractall(Path(name, "installed"))
        Path(name, "mail.eml").write_text(MAIL)
        os.umask(umask)
        user = OrdinaryUser(Path(name))
        if user.podman("image", "exists", BASE, check=False).returncode:
            save = [*podman_command(Settings(**podman_settings())), "save", "--quiet", BASE]
            with subprocess.Popen(save, stdout=subprocess.PIPE) as saving:
                user.podman("load", stdin=saving.stdout)
        yield user


def asks(listed):
    return [(item["kind"], item["sources"]) for item in json.loads(listed)]


def test_the_main_job_runs_in_the_container(podman_home, steward, tmp_path, monkeypatch):
    monkeypatch.delattr("steward.boundary.runtime.none.NoSandbox.start")
    (tmp_path / "mail.eml").write_text(MAIL)
    steward("import", tmp_path / "mail.eml")
    steward("run")
    assert asks(steward("list", "--json").stdout) == [("ask", ["mail:budget@firm.example"])]
    assert "mail:budget@firm.example" in steward("ask", "Who asked for the budget?").stdout
    assert containers_of(podman_home) == []


def test_rootless_from_a_wheel_the_image_builds_holds_and_runs_the_main_job(user):
    assert user.podman("info", "--format={{.Host.Security.Rootless}}").stdout.strip() == "true"
    user.steward("init", "--name", MY_NAME, "--me", ME)
    user.steward("sandbox", "build", "--base", BASE)
    assert json.loads(user.steward("sandbox", "check", "--json").stdout)["ok"]
    user.steward("import", "mail.eml")
    assert "sandbox: none" not in user.steward("run", "triage").stderr
    assert asks(user.steward("list", "--json").stdout) == [("ask", ["mail:budget@firm.example"])]
