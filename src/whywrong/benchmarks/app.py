"""The app's speed, through a real server on loopback, with invented classes."""

import csv
import io
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from statistics import quantiles
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from urllib.parse import urlencode

from whywrong.benchmarks import Run
from whywrong.evaluation.metrics import Figure
from whywrong.evaluation.synthetic import invented_responses
from whywrong.records import InputError, Response

_STUDENTS, _QUESTIONS, _WRONG = 150, 10, 0.35
_ASSIGNMENTS, _CLASSES = 67, 6
_VISITS = 60
_REQUESTS, _CLIENTS = 3_000, 8


class _Browser:
    def __init__(self, port: int) -> None:
        self.connection = HTTPConnection("127.0.0.1", port)

    def ask(self, address: str, body: bytes | None = None, kind: str = "application/x-www-form-urlencoded") -> str:
        """The page at the end of any redirection."""
        self.connection.request("GET" if body is None else "POST", address, body, {"Content-Type": kind})
        response = self.connection.getresponse()
        text = response.read().decode()
        if response.status >= 400:
            raise InputError(f"the app answered {response.status} to {address}, so there are no figures.")
        return self.ask(onward) if (onward := response.getheader("Location")) else text

    def send(self, address: str, fields: Mapping[str, object]) -> str:
        return self.ask(address, urlencode(fields).encode())

    def timed(self, address: str, body: bytes | None = None, kind: str = "application/json") -> float:
        start = perf_counter()
        self.ask(address, body, kind)
        return perf_counter() - start


def measure(run: Run) -> Iterator[Figure]:
    with TemporaryDirectory() as folder, _serving(Path(folder, "bench.db")) as port:
        browser, size = _Browser(port), _STUDENTS * _QUESTIONS
        with closing(browser.connection):
            seconds = _import(browser, 1)
            yield Figure("app, first import: from the upload to the class page (synthetic)", seconds, "s", size)
            for number in range(2, _ASSIGNMENTS + 1):
                run.progress("Filling the store", number, _ASSIGNMENTS)
                seconds = _import(browser, number)
            stored = f"{size * _ASSIGNMENTS:,} responses stored"
            yield Figure(f"app, the same with {stored} (synthetic)", seconds, "s", size)
            for name, times in _visits(browser).items():
                yield Figure(f"app, {stored}: {name}, p95 (synthetic)", _p95(times), "ms", len(times))
        yield from _api(port)


@contextmanager
def _serving(store: Path) -> Iterator[int]:
    command = [sys.executable, "-m", "whywrong", "serve", "--port", "0", "--db", str(store)]
    environment = {name: value for name, value in os.environ.items() if name != "WHYWRONG_TOKEN"}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as server:
        try:
            said = server.stderr.readline() if server.stderr else ""
            if not (port := re.search(r":(\d+)/", said)):
                raise InputError(f"the app did not start: {said.strip()}")
            yield int(port[1])
        finally:
            server.terminate()


def _import(browser: _Browser, number: int) -> float:
    """Upload a class's work, confirm it, and wait as its page does. Give the seconds."""
    table = io.StringIO()
    responses = invented_responses(_STUDENTS, _QUESTIONS, _WRONG, seed=number)
    rows = [
        (response.student, response.question.id, response.question.text, response.working) for response in responses
    ]
    csv.writer(table).writerows([("student", "question_id", "question", "working"), *rows])
    part = f'Content-Disposition: form-data; name="files"; filename="class.csv"\r\n\r\n{table.getvalue()}'
    browser.ask("/")
    start = perf_counter()
    browser.ask("/imports", f"--cut\r\n{part}\r\n--cut--\r\n".encode(), "multipart/form-data; boundary=cut")
    browser.send(f"/imports/{number}", {"title": f"Homework {number}", "class": f"Class {number % _CLASSES}"})
    while browser.ask(f"/jobs/{number}"):
        sleep(0.2)
    if 'id="reteach"' not in browser.ask(f"/assignments/{number}"):
        raise InputError("the app did not mark the class, so there are no figures.")
    return perf_counter() - start


def _visits(browser: _Browser) -> dict[str, list[float]]:
    """Each kind of page, of assignments and students drawn at random."""
    chance, size = Random(0), _STUDENTS * _QUESTIONS
    times: dict[str, list[float]] = {}
    for _ in range(_VISITS):
        number = chance.randint(1, _ASSIGNMENTS)
        assignment = f"/assignments/{number}"
        review = f"{assignment}/review/{(number - 1) * size + chance.randint(1, size)}"
        pages = {
            "home": "/",
            "class page": assignment,
            "review": review,
            "questions": f"{assignment}/questions",
            "export": f"{assignment}/export",
            "slips": f"{assignment}/slips",
            "history": f"{assignment}/history",
            "list of students": f"/classes/{chance.randint(1, _CLASSES)}",
            "student": f"/students/{chance.randint(1, _CLASSES * _STUDENTS)}",
            "learn": "/learn",
        }
        for name, address in pages.items():
            times.setdefault(name, []).append(browser.timed(address))
        form = urlencode({"seen": 10**8, "label": "slip"}).encode()
        saving = browser.timed(review, form, "application/x-www-form-urlencoded")
        times.setdefault("a group's correction and the next page", []).append(saving)
    return times


def _api(port: int) -> Iterator[Figure]:
    responses = invented_responses(1, _REQUESTS, _WRONG, seed=_ASSIGNMENTS + 1)

    def client(some: Sequence[Response]) -> list[float]:
        browser = _Browser(port)
        bodies = (json.dumps({"question": one.question.text, "working": one.working}).encode() for one in some)
        with closing(browser.connection):
            return [browser.timed("/api/mark", body) for body in bodies]

    start = perf_counter()
    with ThreadPoolExecutor(_CLIENTS) as pool:
        times = [one for some in pool.map(client, (responses[n::_CLIENTS] for n in range(_CLIENTS))) for one in some]
    name = f"API, {_CLIENTS} clients, each request on its own question"
    yield Figure(f"{name} (synthetic)", len(times) / (perf_counter() - start), "a second", len(times))
    yield Figure(f"{name}: p95 (synthetic)", _p95(times), "ms", len(times))


def _p95(seconds: Sequence[float]) -> float:
    return 1_000 * quantiles(seconds, n=20, method="inclusive")[-1]
