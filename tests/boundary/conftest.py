import pytest

from steward.boundary.policy import broker_endpoint
from steward.boundary.runtime.selection import choose_runtime
from steward_agent.link import connect
from tests.standins.model import model  # noqa: F401


@pytest.fixture
def judge(home, model, monkeypatch):  # noqa: F811
    """This process in the judge's place: `inference.complete` works, and this is its raw client."""
    with broker_endpoint(home, "model", choose_runtime(home)) as endpoint:
        monkeypatch.setenv("STEWARD_BROKER_URL", f"unix:{endpoint.path}")
        with connect("broker") as client:
            yield client
