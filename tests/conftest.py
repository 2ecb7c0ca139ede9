"""Every test gets a throwaway home, a fixed clock, and no way to the real ones."""

import os
import time

import hypothesis
import pytest
from click.testing import CliRunner

from steward.cli.main import steward as root_command
from steward.evidence.owner.identity import declare_owner
from steward.store.home import Home
from tests.world import ME, MY_NAME, MY_SLACK_ID, NOW

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
hypothesis.settings.load_profile("seeded")
os.environ["TZ"] = "UTC"
time.tzset()


@pytest.fixture(autouse=True)
def environment(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("STEWARD_", "OTEL_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("STEWARD_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("STEWARD_NOW", NOW.isoformat())
    monkeypatch.setenv("STEWARD_EMBEDDINGS", "off")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")


@pytest.fixture
def home(environment):
    home = Home.create()
    declare_owner(home, MY_NAME, [ME, MY_SLACK_ID])
    yield home
    home.close()


@pytest.fixture
def steward(environment):
    """Run a command in this process and check its exit code. Returns click's result."""

    def run(*arguments, code=0, stdin=None):
        result = CliRunner().invoke(root_command, [str(each) for each in arguments], stdin, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run
