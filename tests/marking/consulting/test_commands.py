import json

import pytest
from typer.testing import CliRunner

from whywrong import InputError
from whywrong.cli import app

ROW = {"question": "Explain why 1 is not prime.", "key": "one factor", "working": "It has no other factor at all."}


@pytest.fixture
def run(llm_server, answering, tmp_path):
    judgement = {"line": 1, "quote": ROW["working"], "reason": "", "claims": [], "follows": True}
    answering(steps={"judgements": [judgement]})
    path = tmp_path / "class.jsonl"
    path.write_text("".join(json.dumps(ROW | {"student": name}) + "\n" for name in ("Sample Pupil", "Dummy Learner")))
    command = ["mark", str(path), "--format", "jsonl", "--llm", "local:m", "--llm-url", llm_server.url]
    return lambda *options: CliRunner().invoke(app, [*command, *options])


def test_a_run_reports_its_cost_and_a_rerun_is_free_until_a_student_is_forgotten(run, llm_server):
    first = run("--llm-price", "1,5")
    assert [json.loads(line)["steps"][0]["source"] for line in first.stdout.splitlines()] == ["llm", "llm"]
    assert "1 request, and 1 from the cache; 100 tokens in and 20 out, for $0.0002." in first.stderr
    assert (run().stdout, len(llm_server.requests)) == (first.stdout, 1)
    assert "deleted: 1" in CliRunner().invoke(app, ["cache", "--forget", "Dummy Learner"]).stdout
    run()
    assert len(llm_server.requests) == 2


def test_a_dry_run_prints_an_estimate_and_nothing_else(run, llm_server, tmp_path):
    result = run("--dry-run", "--samples", "3", "--out", str(tmp_path / "out"))
    assert result.stdout.startswith("Dry run of local:m: 3 requests") and result.stdout.count("\n") == 1
    assert not llm_server.requests and not (tmp_path / "out").exists()


def test_a_server_that_is_down_costs_no_row_and_is_an_error(run, llm_server):
    llm_server.stop()
    result = run()
    assert len(result.stdout.splitlines()) == 2
    assert isinstance(result.exception, InputError) and "can't be reached" in str(result.exception)


@pytest.mark.parametrize("options", [["--max-cost", "1"], ["--llm-price", "cheap"], ["--samples", "0"]])
def test_a_bad_option_stops_the_run_before_any_request(run, llm_server, options):
    assert isinstance(run(*options).exception, InputError)
    assert not llm_server.requests
