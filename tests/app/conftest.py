"""The app on an empty store: in this process, on a loopback port, and in a browser."""

import shutil
import socket
import threading
import time
from pathlib import Path

import pytest
import uvicorn
from fastapi.testclient import TestClient

from whywrong.app.application import create_app
from whywrong.app.desk import Desk

AXE = Path(__file__).with_name("node_modules") / "axe-core" / "axe.min.js"
QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync".split()


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.setenv("WHYWRONG_CACHE", str(tmp_path / "cache"))
    return Desk(tmp_path / "store" / "whywrong.db")


@pytest.fixture
def client(desk):
    with TestClient(create_app(desk), base_url="http://localhost") as client:
        yield client


@pytest.fixture
def live(desk):
    """The address of a real server."""
    server = uvicorn.Server(uvicorn.Config(create_app(desk), log_level="warning", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        while not server.started and thread.is_alive():
            time.sleep(0.01)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert program, "The browser tests need Chromium on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def browser_page(browser, live):
    """Fails the test if a script throws, or if the content security policy had to block anything."""
    faults = []
    page = browser.new_page(base_url=live, viewport={"width": 1280, "height": 860})
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def audit():
    def audited(page):
        """Asserts that axe-core finds nothing serious, and that the page fits a phone without scrolling sideways."""
        page.evaluate(AXE.read_text("utf-8"))
        found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false}).then(found => found.violations)")
        serious = [(one["id"], one["nodes"][0]["html"]) for one in found if one["impact"] in ("serious", "critical")]
        assert serious == []
        size = page.viewport_size
        page.set_viewport_size({"width": 375, "height": 740})
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        page.set_viewport_size(size)

    return audited
