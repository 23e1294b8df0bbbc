"""All of MathTutorBench against a slow server on loopback: how long it takes, and what a kill halfway costs."""

import json
import os
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from tempfile import TemporaryDirectory
from threading import Event, Thread
from time import perf_counter, sleep

from whywrong.benchmarks import Run
from whywrong.benchmarks.contests import CONTESTS, tasks_of
from whywrong.benchmarks.contests.tasks import Options
from whywrong.evaluation.metrics import Figure
from whywrong.models.cache import FOLDER_VARIABLE
from whywrong.records import InputError

_LATENCY, _SETTLING = 0.2, 2.0
_MESSAGE = {"role": "assistant", "content": "Is there a mistake in step 2?\nAnswer: 2"}
_REPLY = json.dumps(
    {
        "id": "1",
        "object": "chat.completion",
        "created": 1,
        "model": "slow",
        "choices": [{"index": 0, "message": _MESSAGE, "finish_reason": "stop"}],
    }
).encode()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, half: int) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.half, self.answered = half, list[bytes]()
        self.is_halfway, self.is_resumed = Event(), Event()


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self) -> None:
        server, body = self.server, self.rfile.read(int(self.headers["content-length"]))
        sleep(_LATENCY)
        if len(server.answered) >= server.half and not server.is_resumed.is_set():
            server.is_halfway.set()
            server.is_resumed.wait()
            self.close_connection = True
            return
        server.answered.append(sha256(body).digest())
        head = f"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: {len(_REPLY)}\r\n\r\n"
        self.wfile.write(head.encode() + _REPLY)


def measure(run: Run) -> Iterator[Figure]:
    tasks = tasks_of("mathtutorbench", CONTESTS["mathtutorbench"], Run(run.data, model="none"), Options())
    prompts = [task.prompt(item.shown) for task in tasks for item in task.items]
    if not prompts:
        return
    with _Server(len(set(prompts)) // 2) as server, TemporaryDirectory() as cache:
        Thread(target=server.serve_forever, daemon=True).start()
        command = [
            sys.executable,
            "-m",
            "whywrong",
            "bench",
            "mathtutorbench",
            "--model",
            "none",
            "--entrants",
            "model",
        ]
        command += ["--data", str(run.data.folder), "--split", run.data.split]
        command += ["--llm", "slow", "--llm-url", f"http://127.0.0.1:{server.server_port}/v1"]
        environment, start, before = os.environ | {FOLDER_VARIABLE: cache}, perf_counter(), os.times()
        with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as first:
            while first.poll() is None and not server.is_halfway.wait(0.1):
                pass
            sleep(_SETTLING)  # So that every reply that was sent has arrived, and counts as finished.
            first.kill()
        server.is_resumed.set()
        second = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        seconds, after = perf_counter() - start - _SETTLING, os.times()
        server.shutdown()
    if second.returncode:
        raise InputError(second.stderr.strip().rpartition("whywrong: ")[2])
    sent = Counter(server.answered)
    yield Figure("Items", len(prompts))
    yield Figure("Distinct requests", len(sent))
    yield Figure("The whole suite, killed halfway and resumed", seconds, "s")
    if spent := after.children_user + after.children_system - before.children_user - before.children_system:
        yield Figure("The same, in processor time", spent, "s")
    yield Figure("Times faster than one request at a time", len(prompts) * _LATENCY / seconds)
    yield Figure("Finished requests that were sent again", sent.total() - len(sent))
