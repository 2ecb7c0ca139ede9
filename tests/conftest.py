"""Every test gets a throwaway home, a fixed clock, and no way to the real ones."""

import gc
import os
import shutil
import time

import hypothesis
import pytest
from click.testing import CliRunner

from steward.base.settings import Settings
from steward.cli.main import steward as root_command
from steward.evidence.owner.identity import declare_owner
from steward.store.home import Home
from tests.world import ME, MY_NAME, MY_SLACK_ID, NOW

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
hypothesis.settings.load_profile("seeded")
os.environ["TZ"] = "UTC"
time.tzset()


def pytest_collection_finish():
    gc.freeze()  # Otherwise each full collection walks every library that any test imports.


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


@pytest.fixture(scope="session")
def empty_store(tmp_path_factory):
    """Copying it is much quicker than running every migration for each test."""
    home = Home.create(tmp_path_factory.mktemp("empty"), Settings())
    home.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    home.close()
    return home.database


@pytest.fixture
def home(environment, empty_store):
    home = Home.create()
    if not home.database.stat().st_size:
        shutil.copyfile(empty_store, home.database)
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
