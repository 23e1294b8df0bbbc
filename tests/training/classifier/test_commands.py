"""The labelling loop, from the command line."""

import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from whywrong import InputError, Labelled, Question, Response
from whywrong.cli import app
from whywrong.tables import read_labelled


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def test_train_then_mark_with_a_report(rows, ways, table, tmp_path):
    test = table([*ways, rows[0]], "test.csv")
    trained = run("train", "classifier", table(rows), "--quick", "--out", tmp_path / "model", "--test", test)
    assert "1 test row" in trained.stderr and "Test rows" in trained.stdout and "n = 7" in trained.stdout
    page = (tmp_path / "model" / "report.html").read_text("utf-8")
    assert all(title in page for title in ("Learning curve", "Calibration", "Accuracy against coverage", "look wrong"))
    marked = run("mark", test, "--model", tmp_path / "model", "--format", "jsonl", "--out", tmp_path / "marked")
    assert [json.loads(line)["diagnosis"]["id"] for line in marked.stdout.splitlines()][:7] == [
        row.label for row in ways
    ]
    assert "longer" in (tmp_path / "marked" / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("chosen", "options", "message"),
    [
        (slice(6, 15), (), "too few labels"),
        (slice(0, 12), (), "the one label 'across'"),
        (slice(None), ("--false-alarms", "5"), "--false-alarms must be a share"),
        (slice(None), ("--preset", "paper"), "--quick has no"),
    ],
)
def test_what_cannot_be_trained_gets_a_message(rows, table, tmp_path, chosen, options, message):
    with pytest.raises(InputError, match=message):
        run("train", "classifier", table(rows[chosen]), "--quick", "--out", tmp_path / "model", *options)
    assert not (tmp_path / "model").exists()


def test_the_check_finds_conflicts_copies_and_rare_labels(rows, table):
    retyped = replace(rows[0].response, id="again", working=rows[0].response.working.upper() + ".")
    path = table([*rows, Labelled(retyped, "a-cross"), Labelled(rows[1].response, "Across")])
    lines = run("train", "check", path, "--test", table(rows[:2], "test.csv"), "--format", "jsonl").stdout.splitlines()
    found = {one["name"]: one for one in map(json.loads, lines)}
    counts = {"conflicts": 1, "copies": 2, "rare labels": 1, "look-alike labels": 1, "in both files": 2}
    assert {name: one["count"] for name, one in found.items()} == counts
    assert "id row-0 is across but id again is a-cross" in found["conflicts"]["text"]


def test_the_next_to_label_are_the_new_and_the_doubtful(rows, ways, quick_folder, table, tmp_path):
    new = Response(Question("Q3", "Solve 2x = 6"), "=2x/3", "3/4")
    torn = replace(ways[0].response, working="hmm")
    pool = [Labelled(response, "") for response in (*(row.response for row in ways), torn, new, new)]
    sheet = tmp_path / "next.xlsx"
    command = "train", "next", table([*rows, *pool]), "--model", quick_folder, "--count", "2", "--out", sheet
    listed = [json.loads(line) for line in run(*command, "--format", "jsonl").stdout.splitlines()]
    assert [(one["working"], one["alike"]) for one in listed] == [("=2x/3", "2"), ("hmm", "1")]
    assert read_labelled(sheet) == ([], [new, torn])
    with pytest.raises(InputError, match="does not exist yet"):
        run(*command)


@pytest.mark.parametrize(
    ("written", "label"), [("Sound ", "sound"), ("CORRECT", "sound"), ("Neither", "unclear"), ("007", "007")]
)
def test_labels_are_read_as_people_write_them(tmp_path, written, label):
    (tmp_path / "labels.csv").write_text(f"Year 7\n\nQuestion;Answer;LABEL\n1+1;2;{written}\n;;\n1+1;3;\n")
    labelled, unlabelled = read_labelled(tmp_path / "labels.csv")
    assert ([row.label for row in labelled], len(unlabelled)) == ([label], 1)


@pytest.mark.parametrize(
    ("text", "message"), [("answer,label\n2,N/A\n", "row 2: the label"), ("answer\n2\n", "'label'")]
)
def test_an_unclear_table_of_labels_gets_a_message(tmp_path, text, message):
    (tmp_path / "labels.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_labelled(tmp_path / "labels.csv")
