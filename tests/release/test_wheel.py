"""What a user installs: the wheel that the sdist builds, run from outside the checkout."""

import json
import os
import re
import subprocess
import sys
import tarfile
import zipfile
from importlib.metadata import PathDistribution
from pathlib import Path

import httpx2
import pytest
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]
WINDOWS = {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "LC_ALL": "C"}
"""A console and a locale that can't write most of maths."""


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    (sdist,) = SdistBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with tarfile.open(sdist) as archive:
        archive.extractall(folder / "sdist", filter="data")
    (source,) = (folder / "sdist").iterdir()
    (wheel,) = WheelBuilder(str(source)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "wheel")
    return folder / "wheel"


@pytest.fixture
def start(unpacked, tmp_path):
    """Starts the wheel's own script, without the extras' libraries. Relying on the default encoding is an error."""
    (script,) = PathDistribution(*unpacked.glob("*.dist-info")).entry_points.select(group="console_scripts")
    program = f"""
import sys
sys.modules.update(dict.fromkeys("numpy scipy sympy torch onnxruntime pyarrow pydantic_ai ray PIL".split()))
import {script.module} as module
assert module.__file__.startswith({str(unpacked)!r})
module.{script.attr}()
"""
    environment = os.environ | WINDOWS | {"PYTHONPATH": str(unpacked), "WHYWRONG_CACHE": str(tmp_path / "cache")}
    python = [sys.executable, "-u", "-X", "warn_default_encoding", "-W", "error::EncodingWarning", "-c", program]

    def started(*arguments):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "cp1252"}
        return subprocess.Popen([*python, *arguments], cwd=tmp_path, env=environment, **pipes)

    return started


def test_the_wheel_holds_every_file_of_the_package_and_nothing_else(unpacked):
    def files(folder):
        found = (path for path in (folder / "whywrong").rglob("[!.]*") if path.is_file())
        return {path.relative_to(folder) for path in found if "__pycache__" not in path.parts}

    assert files(unpacked) == files(ROOT / "src")
    assert [path.name for path in unpacked.iterdir() if path.suffix != ".dist-info"] == ["whywrong"]


def test_it_marks_the_example(start, tmp_path):
    with start("mark", "--example", "--out", "marked") as run:
        output, _ = run.communicate()
    assert run.returncode == 0, output
    markings = map(json.loads, (tmp_path / "marked" / "markings.jsonl").read_text("ascii").splitlines())
    named = {one["diagnosis"]["id"] for one in markings if one["diagnosis"]}
    assert "expand-first-term-only" in named
    assert "What to reteach" in (tmp_path / "marked" / "report.html").read_text("utf-8")
    assert zipfile.is_zipfile(tmp_path / "marked" / "marksheet.xlsx")


def test_it_serves_the_app_with_its_static_files(start):
    with start("serve", "--port", "0", "--db", "store.db", "--no-browser") as server:
        try:
            greeting = server.stdout.readline()
            address = re.search(r"http://127\.0\.0\.1:\d+", greeting)
            assert address, greeting + server.stdout.read()
            with httpx2.Client(base_url=address[0], trust_env=False, timeout=60) as client:
                home = client.get("/").raise_for_status().text
                static = re.findall(r'(?:href|src)="(/static/[^"]+)"', home)
                assert static
                assert [path for path in static if client.get(path).status_code != 200] == []
                marking = client.post("/api/mark", json={"question": "Expand 3(x + 4)", "answer": "3x + 4"}).json()
                assert marking["diagnosis"]["id"] == "expand-first-term-only"
        finally:
            server.kill()
