"""Servers on loopback: a real one, and one that speaks three providers' protocols and misbehaves as it is told to."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from whywrong.models.llm import LanguageModel, Settings, sending

STARTS_WITHIN = 300
"""Seconds for a real server, which include downloading its model the first time."""


@dataclass
class Request:
    path: str
    headers: dict
    body: dict
    time: float

    @property
    def document(self):
        """What the pipeline showed the model."""
        return json.loads(self.body["messages"][-1]["content"])


@dataclass
class Fault:
    """Anything but a whole reply."""

    status: int = 200
    headers: dict = field(default_factory=dict)
    body: bytes | None = None
    text: str = ""
    ending: str = "stop"
    hang: bool = False
    drop: bool = False


def _openai(text, ending):
    message = {"role": "assistant", "content": text}
    if ending == "refusal":
        message, ending = {"role": "assistant", "content": None, "refusal": "No."}, "stop"
    choice = {"index": 0, "message": message, "finish_reason": ending}
    usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
    return {"id": "1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice], "usage": usage}


def _anthropic(text, ending):
    return {
        "id": "1",
        "type": "message",
        "role": "assistant",
        "model": "m",
        "content": [{"type": "text", "text": text}],
        "stop_reason": {"stop": "end_turn", "length": "max_tokens", "refusal": "refusal"}[ending],
        "usage": {"input_tokens": 100, "output_tokens": 20},
    }


def _google(text, ending):
    reason = {"stop": "STOP", "length": "MAX_TOKENS", "refusal": "SAFETY"}[ending]
    candidate = {"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": reason}
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 20, "totalTokenCount": 120}
    return {"candidates": [candidate], "usageMetadata": usage, "modelVersion": "m"}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        request = Request(self.path, {k.lower(): v for k, v in self.headers.items()}, body, time.monotonic())
        with server.lock:
            server.requests.append(request)
            server.active += 1
            server.most_active = max(server.most_active, server.active)
            scripted = server.script.pop(0) if server.script else None
        reply = server.reply(request) if scripted is None else scripted
        reply = reply if isinstance(reply, Fault) else Fault(text=json.dumps(reply))
        if reply.hang:
            server.closing.wait()
        with server.lock:
            server.active -= 1
        if not (reply.hang or reply.drop):
            self.send(reply)

    def send(self, reply):
        shaped = _anthropic if "/messages" in self.path else _google if ":generate" in self.path else _openai
        error = {"error": {"code": reply.status, "message": reply.text or "failed"}}
        body = reply.body or json.dumps(shaped(reply.text, reply.ending) if reply.status == 200 else error).encode()
        self.send_response(reply.status)
        for name, value in {"content-type": "application/json", "content-length": len(body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class FakeServer(ThreadingHTTPServer):
    """Answers from `script` while that lasts, and then with `reply(request)`."""

    request_queue_size = 64
    Fault = Fault

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.root = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.root}/v1"
        self.script, self.requests = [], []
        self.reply = lambda request: Fault(text="No script.")
        self.active = self.most_active = 0
        self.lock, self.closing = threading.Lock(), threading.Event()

    def stop(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


@pytest.fixture
def llm_server(monkeypatch, tmp_path):
    monkeypatch.setenv("WHYWRONG_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("WHYWRONG_LLM_KEY", raising=False)
    monkeypatch.setattr(sending, "FIRST_WAIT", 0.01)
    server = FakeServer()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    # So that no test can reach a real provider, whatever it names.
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", server.root)
    monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", server.root)
    for variable in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"):
        monkeypatch.setenv(variable, f"invented-{variable.lower()}")
    yield server
    server.stop()


@pytest.fixture
def open_llm(llm_server):
    """Opens models on the fake server, and closes them afterwards."""
    models = []

    def opened(name="local:m", **settings):
        models.append(LanguageModel(Settings(name, **{"url": llm_server.url} | settings)))
        return models[-1]

    yield opened
    for model in models:
        model.close()


@contextmanager
def _serving(tmp_path_factory, model, dtype="float32"):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    log = tmp_path_factory.mktemp("server") / "log.txt"
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", model]
    options = ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", dtype]
    quiet = {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1", "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1"}
    with log.open("w") as output:
        server = subprocess.Popen([*command, *options], env=os.environ | quiet, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + STARTS_WITHIN
        while not _is_listening(port):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text(errors="replace")[-2_000:]
            time.sleep(0.5)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        server.kill()
        server.wait()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="session")
def serve(tmp_path_factory):
    """`with serve(model) as url` runs a Hugging Face model behind the OpenAI protocol."""
    return partial(_serving, tmp_path_factory)
