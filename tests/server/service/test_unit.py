"""The unit is checked by systemd's own parser. `systemctl` is a stand-in that notes its arguments."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from steward.base.errors import BadInput
from steward.server.service.unit import unit_path, unit_text
from steward.store.home import Home

AWKWARD = 'my 100% "home" $HOME \\ é'


@pytest.fixture
def systemctl(tmp_path, monkeypatch):
    script = tmp_path / "bin" / "systemctl"
    script.parent.mkdir()
    script.write_text('#!/bin/sh\necho "$@" >> "$0.calls"\n[ -z "$NO_BUS" ] || { echo "$NO_BUS" >&2; exit 1; }\n')
    script.chmod(0o755)
    monkeypatch.setenv("PATH", f"{script.parent}:{os.environ['PATH']}")
    return lambda: script.with_suffix(".calls").read_text().replace("--user ", "").splitlines()


def test_install_starts_the_unit_and_uninstall_removes_it(home, steward, systemctl, monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_HEADERS", "key=secret")
    unit = Path(json.loads(steward("service", "install", "--json").stdout)["unit"])
    text = unit.read_text()
    assert f'"STEWARD_HOME={home.path}"' in text and '"STEWARD_EMBEDDINGS=off"' in text
    assert "STEWARD_NOW" not in text and "secret" not in text
    steward("service", "uninstall")
    assert "no unit" in steward("service", "uninstall").stdout
    name = unit.name
    assert systemctl() == [
        "daemon-reload",
        f"enable {name}",
        f"restart {name}",
        f"disable --now {name}",
        "daemon-reload",
    ]
    assert not unit.exists() and home.database.exists()


def test_without_a_user_manager_the_unit_is_written_and_the_next_step_named(home, steward, systemctl, monkeypatch):
    monkeypatch.setenv("NO_BUS", "Failed to connect to bus")
    error = steward("service", "install", code=1).stderr
    assert "Failed to connect to bus" in error and "enable --now" in error and unit_path(home).exists()
    steward("service", "uninstall", code=1)
    assert not unit_path(home).exists()


def test_each_home_has_its_own_unit(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    names = [unit_path(Home(tmp_path / folder)).name for folder in ("steward", "a", "b")]
    assert names[0] == "steward.service" and len(set(names)) == 3


def test_a_path_that_systemd_cannot_run_is_refused():
    with pytest.raises(BadInput, match="quote"):
        unit_text("steward.service", "/opt/it's/python", {})


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd-analyze is not installed")
def test_systemd_reads_awkward_paths_back_as_they_are(tmp_path):
    python = tmp_path / "my 100% $env é" / "python"
    python.parent.mkdir()
    python.symlink_to(sys.executable)
    unit = tmp_path / "steward.service"
    unit.write_text(unit_text(unit.name, str(python), {"STEWARD_HOME": f"/data/{AWKWARD}"}))

    def verify(level):
        environment = {"PATH": os.environ["PATH"], "XDG_RUNTIME_DIR": str(tmp_path), "SYSTEMD_LOG_LEVEL": level}
        command = ["systemd-analyze", "--user", "verify", unit]
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)

    assert unit.name not in verify("warning").stderr
    assert f"Environment: STEWARD_HOME=/data/{AWKWARD}\n" in verify("debug").stdout


def test_the_unit_keeps_the_proxy_and_the_private_ca_and_only_its_owner_reads_it(home, steward, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    carried = {"https_proxy": "http://me:pw@proxy.example:3128", "NO_PROXY": ".firm.example"}
    for name, value in (carried | {"SSL_CERT_FILE": "firm.pem"}).items():
        monkeypatch.setenv(name, value)
    steward("service", "install", "--no-start")
    for name, value in (carried | {"SSL_CERT_FILE": tmp_path / "firm.pem"}).items():
        assert f'Environment="{name}={value}"' in unit_path(home).read_text()
    assert unit_path(home).stat().st_mode & 0o077 == 0
