import shutil

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

from steward.server.api.app import build_app
from steward.server.service.server import serving
from steward.server.web import sign_in
from tests.server.web.visitor import Visitor
from tests.world import need

FLAGS = (
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
)


@pytest.fixture
def client(home):
    with TestClient(build_app(home), base_url="http://127.0.0.1:8737") as client:
        yield client


@pytest.fixture
def visitor(home, client):
    return Visitor(home, client)


@pytest.fixture(scope="module")  # Playwright holds this thread's event loop, which other modules may want.
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    need(path, "Chromium is not on PATH.")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def port(home):
    with serving(build_app(home), 0) as port:
        yield port


@pytest.fixture
def open_page(home, port, chromium):
    """Sign a new browser in. The test fails if a script throws, a dialog opens or the CSP has to stop anything."""
    contexts, faults = [], []

    def opened(**options):
        contexts.append(chromium.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.goto(sign_in.link(home, port))
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not faults
