"""A broker takes over a second to start, so these tests share one, and empty its home between them."""

import sqlite3
from contextlib import closing

import pytest

from steward.base.settings import Settings
from steward.boundary.broker import running_broker
from steward.evidence.owner.identity import declare_owner
from steward.store import migrations
from steward.store.home import Home
from tests.standins.services import Services
from tests.world import ME, MY_NAME, MY_SLACK_ID


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    home = Home.create(folder / "home", Settings())
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(folder / "config"))
        patch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
        with running_broker(home):
            patch.undo()
            yield home


@pytest.fixture
def home(environment, shared, monkeypatch):
    shared.close()
    for path in sorted(shared.path.rglob("*")):
        if path.is_file() and path.name != "vault-key.json":  # The broker remembers where its key is.
            path.unlink()
    monkeypatch.setenv("STEWARD_HOME", str(shared.path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(shared.path.parent / "config"))
    home = Home.create()
    declare_owner(home, MY_NAME, [ME, MY_SLACK_ID])
    yield home
    home.close()


@pytest.fixture
def services(home, tmp_path):
    """Leaving it checks that no stand-in saw a write."""
    with Services(home, tmp_path) as services:
        yield services


@pytest.fixture
def graph(services):
    services.connect_outlook()
    return services.graph


@pytest.fixture
def slack(services):
    services.connect_slack()
    return services.slack


@pytest.fixture
def as_released(home, tmp_path):
    """Puts what is collected into the format of release 0.1, so that the next use of the home upgrades it."""

    def convert():
        with closing(sqlite3.connect(tmp_path / "old.db", isolation_level=None)) as old:
            migrations.migrate(old, 10)
            old.execute("ATTACH ? AS new", (str(home.database),))
            for table in ("owner", "messages", "pins", "sources", "receipts", "arrivals"):
                columns = ", ".join(row[1] for row in old.execute(f"PRAGMA main.table_info({table})"))
                old.execute(f"INSERT INTO main.{table} SELECT {columns} FROM new.{table}")
        home.close()
        (tmp_path / "old.db").replace(home.database)

    return convert
