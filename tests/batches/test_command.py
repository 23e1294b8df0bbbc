"""`whywrong mark` on tables that are streamed."""

import csv
import io
import json
import subprocess
import sys
import time

import psutil
import pyarrow.parquet
import pytest

from whywrong import Question, Response
from whywrong.reports import json_line

# The real command, with a threshold and batches that a small table exceeds.
SMALL = """
from importlib import import_module
import_module("whywrong.cli.mark").MOST_HELD = 10
import_module("whywrong.batches.running")._BATCH_ROWS = 5
import_module("whywrong.cli").main()
"""


def command(*arguments):
    return [sys.executable, "-c", SMALL, "mark", *map(str, arguments)]


def run(*arguments):
    return subprocess.run(command(*arguments), capture_output=True, encoding="utf-8", check=False)


def test_a_killed_run_goes_on_from_where_it_was(responses, expected, table, tmp_path, cache, workers_started):
    out, arguments = tmp_path / "out", (table(responses), "--out", tmp_path / "out", "--format", "jsonl")
    out.mkdir()
    (out / "report.html").write_text("An earlier run's.", "utf-8")
    log = out / "unfinished.db-wal"
    with subprocess.Popen(command(*arguments, "--jobs", 1), stderr=subprocess.DEVNULL) as first:
        while not (log.exists() and log.stat().st_size > 100_000):
            assert first.poll() is None
            time.sleep(0.002)
        worker = psutil.Process(workers_started()[0][0])
        first.kill()
    assert not (out / "markings.jsonl").exists()

    second = run(*arguments, "--jobs", 2)
    assert second.stdout == (out / "markings.jsonl").read_text("utf-8") == "".join(map(json_line, expected))
    assert "Resumed: " in second.stderr and "6 responses under a key in doubt" in second.stderr
    assert [path.name for path in out.iterdir()] == ["markings.jsonl"]
    assert not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE
    assert not [path for path in cache.rglob("*") if path.is_file()]


def test_parquet_holds_what_jsonl_does(responses, expected, table, tmp_path):
    done = run(table(responses), "--out", tmp_path / "out", "--format", "parquet")
    rows = pyarrow.parquet.read_table(tmp_path / "out" / "markings.parquet").to_pylist()
    assert rows == [json.loads(json_line(marking)) for marking in expected]
    assert f"{len(rows)} responses: " in done.stdout and "Commonest misconceptions" in done.stdout


@pytest.mark.parametrize("copies", [1, 6])
def test_csv_has_a_row_for_each_and_no_formula(copies, table):
    rows = [Response(Question(text="Solve 3(x+4)=27"), "3x+4=27\nx=23/3", student="=1+1"), Response(id="007")] * copies
    written = list(csv.DictReader(io.StringIO(run(table(rows), "--format", "csv").stdout)))
    assert [row["verdict"] for row in written] == ["incorrect", "blank"] * copies
    assert (written[0]["student"], written[0]["diagnosis_kind"], written[1]["id"]) == ("'=1+1", "misconception", "007")


def test_a_report_can_be_asked_for(responses, table, tmp_path):
    assert run(table(responses[:20]), "--out", tmp_path / "out", "--report").returncode == 0
    assert (tmp_path / "out" / "report.html").exists()


def test_a_mistyped_rubric_is_refused_before_any_marking(responses, table, tmp_path):
    (tmp_path / "rubric.yaml").write_text("version: 1\nquestion_id: nine\nitems: [{text: A, points: 1}]", "utf-8")
    done = run(table(responses), "--rubric", tmp_path / "rubric.yaml")
    assert done.returncode == 1 and 'no response has the question_id "nine"' in done.stderr


def test_parquet_needs_a_folder(table):
    assert "needs --out" in run(table([Response()]), "--format", "parquet").stderr
