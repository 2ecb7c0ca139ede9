"""The real app on a real loopback socket, and clients that hold keys to it."""

from contextlib import contextmanager

import httpx
import pytest

from steward.server.api.app import build_app
from steward.server.service.server import serving
from steward.store import keys


class Api(httpx.Client):
    """It sends a key with every scope, unless a request brings its own Authorization."""

    def __init__(self, home, app, port):
        self.home, self.app, self.port = home, app, port
        url = f"http://127.0.0.1:{port}"
        super().__init__(base_url=url, headers=self.key(*keys.SCOPES), trust_env=False, verify=False, timeout=60)

    def key(self, *scopes, **labels):
        return {"Authorization": f"Bearer {keys.create(self.home, scopes, **labels)[1]}"}


@contextmanager
def served(home):
    app = build_app(home)
    with serving(app, 0) as port, Api(home, app, port) as client:
        yield client


@pytest.fixture
def api(home):
    with served(home) as client:
        yield client


def fault(response):
    """The status and code of a failure, which must have the one shape."""
    (error,) = response.json().values()
    assert list(response.json()) == ["error"] and list(error) == ["code", "message"] and error["message"]
    return response.status_code, error["code"]
