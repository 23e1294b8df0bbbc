"""The leaderboard, and the results and Inspect's logs that it is made from."""

import csv
import json
import re
import shutil
from pathlib import Path

import inspect_ai
import pytest
from inspect_ai.model import ModelOutput, get_model
from typer.testing import CliRunner

from whywrong.benchmarks.contests import inspecting
from whywrong.cli import app

SOLVING = "mathtutorbench", "--only", "problem_solving"


def leaderboard(*arguments):
    result = CliRunner().invoke(app, ["leaderboard", *map(str, arguments), "--format", "json"], catch_exceptions=False)
    return json.loads(result.stdout)["boards"]


def rows(board, name):
    (task,) = (task for task in board["tasks"] if task["task"] == name)
    return {row["entrant"]: row for row in task["results"]}


def test_runs_add_up_to_one_page(bench, server, rater, tmp_path):
    options = "--only", "problem_solving,mistake_location,scaffolding", "--entrants", "model", "--model", rater
    for name, says in (("=good<b>", "Answer: 1200"), ("middling", "Answer: 2"), ("poor", "Answer: 1")):
        server.says = lambda _, says=says: says
        assert bench("mathtutorbench", *options, "--llm-price", "1,2", "--out", tmp_path, llm=name)["complete"]
    page = (tmp_path / "leaderboard.html").read_text("utf-8")
    for title in ("Skills", "Expertise against pedagogy", "Accuracy against cost", "Correlation between subjects"):
        assert f"<h3>{title}</h3>" in page
    measured, _, quoted = page.partition("quoted, not measured here")
    assert "GPT-4o" in quoted and "GPT-4o" not in measured and "=good&lt;b&gt;" in measured
    assert not re.search(r"<script|<link|\bsrc=|https?:", page)
    (board,) = json.loads((tmp_path / "leaderboard.json").read_bytes())["boards"]
    assert [board] == leaderboard(tmp_path)
    located = rows(board, "mistake_location")
    assert [located[name]["rank"] for name in ("middling", 'always "no error"', "poor")] == [1, 1, 3]
    gaps = {(one["first"], one["second"]): one["value"] for one in board["tasks"][2]["comparisons"]}
    assert gaps["middling", "=good<b>"] == 0.5 and gaps["poor", 'always "no error"'] == -0.5
    with (tmp_path / "leaderboard.csv").open(encoding="utf-8-sig") as file:
        lines = list(csv.DictReader(file))
    assert {("measured", "'=good<b>"), ("quoted", "GPT-4o")} <= {(line["origin"], line["entrant"]) for line in lines}
    (without,) = leaderboard(tmp_path, "--apart", "scaffolding")
    assert rows(without, "overall")["middling"]["scores"]["mean"]["value"] == 0.25


def test_other_raters_and_other_samples_are_never_mixed(bench, rater, tmp_path):
    other = shutil.copytree(rater, tmp_path / "other")
    (other / "model.json").write_text((rater / "model.json").read_text() + "\n")
    for options in (["--model", rater], ["--model", other], [], ["--limit", 1]):
        bench("mathtutorbench", "--only", "scaffolding_hard", "--out", tmp_path, *options)
    assert len({(board["sample"], board["rater"]) for board in leaderboard(tmp_path)}) == 4


def test_a_result_of_the_first_format_opens_and_plots_harshness(tmp_path):
    (board,) = leaderboard(Path(__file__).with_name("format_1"), "--out", tmp_path)
    scores = rows(board, "calculus")["always full marks"]["scores"]
    assert scores["harshness"]["value"] < 0 and scores["all items right"]["items"] == 6
    assert "<h3>Harshness</h3>" in (tmp_path / "leaderboard.html").read_text("utf-8")


@pytest.fixture
def inspect(monkeypatch, tmp_path):
    """With its own files under the test's folder, and no `.env` within reach."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    monkeypatch.chdir(tmp_path)

    def run(task, reply, log_format="eval", **arguments):
        output = ModelOutput.from_content("m", reply)
        output.usage = inspect_ai.model.ModelUsage(
            input_tokens=5, input_tokens_cache_read=4, output_tokens=1, total_tokens=10
        )
        model = get_model("mockllm/m", custom_outputs=lambda *_: output, memoize=False)
        quietly = {"display": "none", "ctl_server": False, "log_realtime": False, "log_format": log_format}
        return inspect_ai.eval(f"whywrong/{task}", model, task_args=arguments, log_dir="logs", **quietly)[0]

    return run


@pytest.mark.parametrize("log_format", ["eval", "json"])
def test_inspect_runs_a_task_and_its_log_joins_the_leaderboard(inspect, bench, data, tmp_path, log_format):
    log = inspect("problem_solving", "<think>7</think>**Answer:** 1,200", log_format, data=str(data))
    assert log.results.scores[0].metrics["accuracy"].value == 0.25
    bench(*SOLVING, "--out", tmp_path / "out")
    (board,) = leaderboard(tmp_path / "out", tmp_path / "logs")
    row = rows(board, "problem_solving")["mockllm/m (by Inspect)"]
    assert (row["rank"], row["complete"], row["input_tokens"], len(board["tasks"][0]["results"])) == (1, True, 36, 3)


def test_inspect_sends_the_pipelines_own_prompt_for_a_rubric(inspect):
    scripts = Path(__file__).parents[2] / "benchmarks/scripts"
    judgement = {"applies": False, "line": 1, "quote": "", "reason": "", "claims": []}
    reply = json.dumps({"judgements": [{"item": item, **judgement} for item in range(1, 20)]})
    (sample,) = inspect("rubric", reply, data=str(scripts / "calculus"), limit=1).samples
    assert "items_to_judge" in sample.input[-1].text and '"applies":false' in sample.scores["judged"].answer


def test_a_bench_runs_log_is_scored_again_without_a_request(inspect, bench, server, tmp_path):
    found = bench(*SOLVING, "--logs", tmp_path / "logs", llm="m")["by"]
    (board,) = leaderboard(tmp_path / "logs")
    assert {name: row["scores"] for name, row in rows(board, "problem_solving").items()} == {
        name: found["problem_solving", name]["scores"] for name in ("m", "whywrong + m")
    }
    asked, logs = len(server.requests), map(inspect_ai.log.read_eval_log, (tmp_path / "logs").glob("*.eval"))
    log = next(log for log in logs if log.eval.model.endswith("/m"))
    inspecting.OPENED.clear()
    log.samples[1].output = ModelOutput.from_content("m", "Answer: 1800")
    again = inspect_ai.score(log, inspecting.judged(), action="overwrite", display="none")
    assert again.results.scores[0].metrics["accuracy"].value == 0.5 and len(server.requests) == asked
