import pytest

from steward.boundary.runtime import selection
from steward.boundary.runtime.image import Image, contents_digest, image_contents, record_image
from steward.store.home import Home
from tests.containers import image, podman_home  # noqa: F401
from tests.standins import openshell


@pytest.fixture
def gateway(tmp_path, monkeypatch):
    return openshell.install(tmp_path / "openshell", monkeypatch)


@pytest.fixture
def openshell_home(home, gateway, monkeypatch):
    """A home set to OpenShell, whose stand-in needs no image."""
    monkeypatch.setenv("STEWARD_SANDBOX", "openshell")
    monkeypatch.setattr(selection, "_require_usable", lambda *_: None)
    record_image(home, Image("sha256:" + "0" * 64, contents_digest(image_contents()), "base", "/usr/bin/python3.11"))
    opened = Home.open()
    yield opened
    opened.close()
