import shutil

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

from steward.server.api.app import build_app
from steward.server.web import sign_in
from tests.server.web.service import Service
from tests.server.web.visitor import Visitor
from tests.world import need

PATIENCE = 60_000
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
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def service(home):
    service = Service(home)
    service.start()
    yield service
    service.stop()


@pytest.fixture
def browse(chromium):
    """Open a link in a new browser. The test fails if a script throws, a dialog opens or the CSP stops anything."""
    contexts, faults = [], []

    def opened(link, *, still_clock=False, **options):
        contexts.append(chromium.new_context(**options))
        contexts[-1].set_default_timeout(PATIENCE)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        if still_clock:  # The test then says how long things take, whatever the machine's load.
            page.clock.install(time=0)
            page.clock.pause_at(3600)
        page.goto(link)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def open_page(home, service, browse):
    return lambda **options: browse(sign_in.link(home, service.port), **options)
