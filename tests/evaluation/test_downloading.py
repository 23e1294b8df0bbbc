"""`whywrong data`, against a stand-in for GitHub on loopback."""

import json
import re
import subprocess
import threading
from dataclasses import replace
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from typer.testing import CliRunner

from whywrong.benchmarks import BENCHMARKS
from whywrong.cli import app
from whywrong.evaluation.downloading import fetch
from whywrong.evaluation.sources import Published, sources, sources_named
from whywrong.records import InputError

ROWS = b'[{"invented": 1}]'


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        body = self.server.files.get(self.path)
        self.send_response(404 if body is None else 200)
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def github():
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.files, server.asked, server.url = {}, [], f"http://127.0.0.1:{server.server_port}"

    def publish(source, content=ROWS):
        id = subprocess.run(["git", "hash-object", "--stdin"], input=ROWS, capture_output=True, check=True).stdout
        for path in (path for file in source.files for path in file.paths):
            server.files[f"/{source.repository}/{source.revision}/{path}"] = content
            listing = json.dumps({"sha": id.decode().strip()}).encode()
            server.files[f"/repos/{source.repository}/contents/{path}?ref={source.revision}"] = listing

    server.publish = publish
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def data(github, folder, *names):
    return CliRunner().invoke(app, ["data", *names, "--out", str(folder), "--mirror", github.url])


def test_a_download_is_checked_credited_and_not_repeated(github, tmp_path):
    (bridge,) = sources_named(["bridge"])
    github.publish(bridge)
    printed = data(github, tmp_path, "bridge").stdout
    assert json.loads((tmp_path / "bridge/pairs.json").read_bytes()) == [{"invented": 1}] * 3
    for text in (printed, (tmp_path / "bridge/SOURCE.txt").read_text()):
        assert bridge.credit in text and bridge.licence in text and bridge.revision in text
    github.asked.clear()
    assert "there already" in data(github, tmp_path, "bridge").stdout and not github.asked


@pytest.mark.parametrize("checksum", ["", sha256(ROWS).hexdigest()])
def test_a_wrong_file_is_not_kept_and_a_users_file_is_not_replaced(github, tmp_path, checksum):
    source = replace(sources_named(["mae"])[0], files=(Published("data.json", ("a.json",), checksum),))
    github.publish(source, ROWS[:-1])
    with pytest.raises(InputError, match="checksum is wrong"):
        list(fetch(source, tmp_path, github.url))
    assert not list(tmp_path.rglob("*"))
    github.publish(source)
    list(fetch(source, tmp_path, github.url))
    assert (tmp_path / "mae/data.json").read_bytes() == ROWS
    (tmp_path / "mae/data.json").write_text("[]")
    with pytest.raises(InputError, match="left as it is"):
        list(fetch(source, tmp_path, github.url))
    assert (tmp_path / "mae/data.json").read_text() == "[]"


def test_one_failure_does_not_stop_the_rest_and_kaggle_is_explained(github, tmp_path):
    github.publish(sources_named(["realmath"])[0])
    result = data(github, tmp_path, "misconceptions", "realmath")
    assert "mae could not be downloaded" in str(result.exception) and "status 404" in result.stderr
    assert (tmp_path / "realmath/realmath_eval.json").is_file()
    assert "Sign in to Kaggle" in result.stdout and str(tmp_path / "eedi") in result.stdout


def test_listing_downloads_nothing(github, tmp_path):
    assert "gsm8k" in data(github, tmp_path / "new").stdout
    assert "no data set" in str(data(github, tmp_path / "new", "gsm9k").exception)
    assert not github.asked and not (tmp_path / "new").exists()


def test_every_download_is_pinned():
    for source in sources():
        assert set(source.benchmarks) <= set(BENCHMARKS)
        assert source.instructions or all(
            re.fullmatch("[0-9a-f]{40}", one.revision or source.revision) for one in source.files
        )
