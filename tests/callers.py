"""Short ways to call Steward as its owner or as an agent, here or over a socket."""

from datetime import timedelta

import pytest

from steward.base.settings import Settings
from steward.operations.registry import LocalLink
from steward.server.api.app import build_app
from steward.server.service.server import serving
from steward.store import keys
from steward.store.caller import OWNER
from steward.store.home import Home
from tests.world import NOW


def new_key(home, *scopes, name="coder", owner="me"):
    return keys.create(home, scopes or ("read", "remember"), name=name, owner=owner)[1]


def calling(home, who=OWNER, user=None):
    """A function that calls an operation with keyword arguments."""
    link = LocalLink(home, who, user)
    return lambda operation, **arguments: link.call(operation, arguments)


def agent(home, *scopes, **labels):
    return calling(home, new_key(home, *scopes, **labels))


def later(home, **span):
    """The same home, with the clock moved on."""
    return Home(home.path, Settings(now=(NOW + timedelta(**span)).isoformat(), embeddings="off"))


@pytest.fixture
def url(home):
    with serving(build_app(home), 0) as port:
        yield f"http://127.0.0.1:{port}"
