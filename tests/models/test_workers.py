"""What several processes that each load a model rely on."""

import json
import os
import subprocess
import sys
import threading
import time
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from whywrong.models.threads import ONE_THREAD, thread_limit

FIXTURE = Path(__file__).parents[1] / "training" / "rater" / "format_1"
FILES = {"tokenizer.json": "encoder-tokenizer.json", "model.onnx": "encoder.onnx"}
WORKER = """
import json, os
from whywrong.models.embedder import Embedder
embedder = Embedder("invented/model")
threads = embedder._session.get_session_options().intra_op_num_threads
print(json.dumps([threads, os.environ["ORT_DISABLE_TELEMETRY"], [file.stat().st_size for file in embedder.files]]))
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.agents.add(self.headers["user-agent"])
        name = self.path.rpartition("/")[2]
        data = (FIXTURE / FILES[name]).read_bytes() if name in FILES else b""
        self.send_response(200 if data else 404)
        for header in (("etag", sha256(data).hexdigest()), ("x-repo-commit", "a" * 40), ("content-length", len(data))):
            self.send_header(header[0], str(header[1]))
        self.end_headers()
        return data

    def do_GET(self):
        self.server.downloads.append(self.path)
        data = self.do_HEAD()
        time.sleep(0.3)
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.mark.parametrize(("given", "limit"), [("1", 1), ("4,2", 4), ("0", None), ("", None), ("many", None)])
def test_the_limit_is_openmps(monkeypatch, given, limit):
    monkeypatch.setenv("OMP_NUM_THREADS", given)
    assert thread_limit() == limit


def test_workers_share_a_first_download_keep_to_one_thread_and_report_nothing(tmp_path):
    pytest.importorskip("onnxruntime")
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        hub.downloads, hub.agents = [], set()
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        plain = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "ORT_"))}
        # With no symbolic links, as on Windows.
        own = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_DISABLE_SYMLINKS": "1"}
        environment = plain | own | ONE_THREAD | {"HF_HOME": str(tmp_path)}
        command = [sys.executable, "-c", WORKER]
        workers = [subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) for _ in range(2)]
        results = [json.loads(worker.communicate()[0]) for worker in workers]
        hub.shutdown()
    assert results == [[1, "1", [(FIXTURE / name).stat().st_size for name in FILES.values()]]] * 2
    assert len(hub.downloads) == len(FILES)
    assert hub.agents and not any("torch" in agent for agent in hub.agents)
