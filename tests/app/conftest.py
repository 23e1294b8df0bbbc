"""The app on an empty store: in this process, on a loopback port, and in a browser."""

import csv
import html
import io
import re
import shutil
import socket
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import uvicorn
from fastapi.testclient import TestClient

from whywrong.app.application import create_app
from whywrong.app.desk import Desk
from whywrong.app.store.responses import responses_of

AXE = Path(__file__).with_name("node_modules") / "axe-core" / "axe.min.js"
QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync".split()


BRACKET = "Solve 3(x + 4) = 27"
CLASS = {
    "Student 01": "3x + 4 = 27\nx = 23/3",
    "Student 02": "3x+4=27\nx=23/3",
    "Student 03": "3(x + 4) = 27\n3x + 4 = 27\nx = 23/3",
    "Student 04": "3x + 12 = 27\nx = 5",
    "Student 05": "((",
}
"""Three who make one mistake, one who is right, and one who can't be read."""


class Teacher:
    """Does what the pages' forms do, and looks into the store."""

    def __init__(self, client):
        self.client, self.desk = client, client.app.state.desk

    def send(self, *files, **fields):
        return self.client.post("/imports", files=[("files", file) for file in files] or None, data=fields)

    def table(self, rows, header=("student", "question_id", "question", "working")):
        text = io.StringIO()
        csv.writer(text).writerows([header, *rows])
        return "class.csv", text.getvalue().encode()

    def imports(self, *files, **fields):
        """Gives the assignment's id, once it is marked."""
        draft = self.send(*(files or [self.table([(who, "1", BRACKET, work) for who, work in CLASS.items()])]))
        assert draft.status_code == 200, draft.text
        done = self.client.post(draft.url.path, data={"title": "Homework", "class": "9A"} | fields)
        assert done.status_code == 200, done.text
        self.wait()
        return int(done.url.path.split("/")[2])

    def wait(self):
        deadline = time.monotonic() + 120
        while self.sql("SELECT 1 FROM jobs WHERE state IN ('waiting', 'running')"):
            assert time.monotonic() < deadline
            time.sleep(0.01)

    def sql(self, query, *values):
        with self.desk.database.reading() as db:
            return [tuple(row) for row in db.execute(query, values)]

    def rows(self, assignment=1):
        with self.desk.database.reading() as db:
            return responses_of(db, assignment)

    def markings(self, assignment=1):
        return [row.marking for row in self.rows(assignment)]

    def seen(self, assignment=1):
        return self.sql("SELECT revision FROM assignments WHERE id = ?", assignment)[0][0]

    def corrects(self, place, assignment=1, page="", **fields):
        fields = {"seen": self.seen(assignment)} | {name.replace("_", "-"): value for name, value in fields.items()}
        return self.client.post(
            f"/assignments/{assignment}/review/{self.rows(assignment)[place].id}{page}", data=fields
        )

    def edits_questions(self, assignment=1, **fields):
        fields = {"seen": self.seen(assignment)} | {name.replace("_", "-"): value for name, value in fields.items()}
        response = self.client.post(f"/assignments/{assignment}/questions", data=fields)
        self.wait()
        return response

    def reads(self, page):
        """The words of a page, or of the page at an address."""
        if isinstance(page, str):
            page = self.client.get(page)
            assert page.status_code == 200, page.text
        return " ".join(html.unescape(re.sub("<[^>]+>", " ", page.text)).split())


@pytest.fixture
def teacher(client):
    return Teacher(client)


@pytest.fixture
def teacher_with(desk):
    """Starts the app on the same store, with other options."""

    @contextmanager
    def started(token=None, **options):
        app = create_app(Desk(desk.database.path, **options), token)
        with TestClient(app, base_url="http://localhost") as client:
            yield Teacher(client)

    yield started
    desk.close()


@pytest.fixture
def export():
    """One of the platforms' invented exports."""
    return lambda name: (name, (Path(__file__).parents[1] / "tables" / "exports" / name).read_bytes())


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
