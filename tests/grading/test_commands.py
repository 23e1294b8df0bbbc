"""`whywrong rubric`, `mark --rubric` and `bench rubric`, on invented scripts."""

import csv
import json

import pytest
from typer.testing import CliRunner

from whywrong.benchmarks import Run, measure
from whywrong.cli import app
from whywrong.evaluation.agreement import kappa
from whywrong.evaluation.datasets import Data
from whywrong.records import InputError

QUESTION = "Solve 3(x + 4) = 27"
SOLUTION = "Expand: 3x + 12 = 27 [M1]\n3x = 15\nx = 5 [2]\nSays, in words: 'checked' [½]"
WORKINGS = ["3x+12=27\n3x=15\nx=5", "3x+4=27\n3x=23\nx=23/3", "3x+12=27\n3x=15", "x+4=9", ""]
DEDUCTIONS = """version: 1
out_of: 4
items:
  - {id: wrong, text: Wrong answer, points: -2, unless: {answer: correct}}
"""


def table(path, *rows):
    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.fixture
def scripts(tmp_path):
    rows = [(n, "q1", QUESTION, SOLUTION, working) for n, working in enumerate(WORKINGS)]
    return table(tmp_path / "scripts.csv", ("id", "question_id", "question", "solution", "working"), *rows)


def grades(*arguments):
    return [json.loads(line)["grade"] for line in run("mark", *arguments, "--format", "jsonl").splitlines()]


def test_a_draft_grades_as_its_solution_does_until_it_is_edited(scripts, tmp_path):
    drafted = tmp_path / "drafted.yaml"
    run("rubric", scripts, "--out", drafted)
    assert [grade["low"] for grade in grades(scripts)] == [3, 0, 1, 0, 0]
    assert grades(scripts, "--rubric", drafted) == grades(scripts)
    drafted.write_text(drafted.read_text("utf-8").replace("points: 2", "points: 5"), "utf-8")
    assert grades(scripts, "--rubric", drafted)[0]["low"] == 6
    with pytest.raises(InputError, match="may hold your edits"):
        run("rubric", scripts, "--out", drafted)


def test_a_draft_from_a_key_or_a_text_file(scripts, tmp_path):
    key = table(tmp_path / "key.csv", ("question_id", "question", "solution"), ("q1", QUESTION, SOLUTION))
    assert run("rubric", key) == run("rubric", scripts)
    (text := tmp_path / "solution.txt").write_text(SOLUTION, "utf-8")
    assert "states: 3x + 12 = 27" in run("rubric", text, "--question", QUESTION)
    text.write_text("x = 5", "utf-8")
    with pytest.raises(InputError, match="no solution has marks"):
        run("rubric", text)


def subject(folder, rubric, *scripts):
    rows = [(n, QUESTION, working) for n, (working, _) in enumerate(scripts)]
    table(folder / "scripts.csv", ("id", "question", "working"), *rows)
    table(folder / "marks.csv", ("id", "items"), *((n, items) for n, (_, items) in enumerate(scripts)))
    (folder / "rubric.yaml").write_text(rubric, "utf-8")


def figures(part, folder, **settings):
    return {figure.name: figure.value for figure in measure(part, Run(Data(folder), **settings))}


def test_the_protocol(tmp_path):
    subject(tmp_path / "small", DEDUCTIONS, ("x=5", ""))
    subject(tmp_path / "large", DEDUCTIONS, ("x=5", ""), ("x=6", "wrong"), ("x=7", ""), ("x=8", ""))
    subject(tmp_path / "extra.apart", DEDUCTIONS, ("x=5", "wrong"))
    found = {name.removeprefix("exact checks: "): value for name, value in figures("rubric", tmp_path).items()}
    assert found["all items right, mean over subjects"] == 0.75
    assert found["all items right, extra (not in the other figures)"] == 0
    assert (found["all items right, on right work"], found["all items right, on wrong work"]) == (0.5, 1)
    assert (found["items that agree"], found["harshness, the marker's score less ours"]) == (0.6, 0.8)
    assert found["mean squared error of the score"] == 1.6


def test_three_entrants(tmp_path, llm_server, open_llm):
    rubric = DEDUCTIONS + "  - {id: bare, text: Shows no working, points: -1}\n"
    subject(tmp_path / "algebra", rubric, ("x=5", "bare"))

    def applies_everything(request):
        items = range(1, len(request.document["items_to_judge"]) + 1)
        judgement = {"applies": True, "line": 1, "quote": "x=5", "reason": "So it is.", "claims": []}
        return {"judgements": [{"item": item, **judgement} for item in items]}

    llm_server.reply = applies_everything
    found = figures("rubric", tmp_path, llm=open_llm())
    names = ("exact checks", "the model alone", "both")
    assert [found[f"{name}: all items right, mean over subjects"] for name in names] == [0, 0, 1]


def test_marks_must_name_the_rubrics_items(tmp_path):
    subject(tmp_path / "algebra", DEDUCTIONS, ("x=6", "wrnog"))
    with pytest.raises(InputError, match=r'marks\.csv.*no item "wrnog"'):
        figures("rubric", tmp_path)


def test_realmath_layout(tmp_path):
    scheme = "3x = 15 ------2 points\nx = 5 ------6 points"
    rows = [
        {"problem_statement": QUESTION, "reference_answer": scheme, "student_response": working, "gt": score}
        for working, score in (("3x=15\nx=5", 6), ("3x=15\nx=6", 4))
    ]
    (tmp_path / "realmath").mkdir()
    (tmp_path / "realmath/realmath_eval.json").write_text(json.dumps(rows), "utf-8")
    found = figures("realmath", tmp_path)
    assert found["RealMath, exact checks: mean squared error"] == 2
    assert found["RealMath, every script given its question's mean: mean squared error"] == 1


def test_kappa():
    pairs = [(True, True)] * 20 + [(True, False)] * 5 + [(False, True)] * 10 + [(False, False)] * 15
    assert kappa("", pairs)[0].value == pytest.approx(0.4)
    assert kappa("", [(True, True)]) == []
