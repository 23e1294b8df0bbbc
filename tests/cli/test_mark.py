import json
import os

import pytest

CLASS = "student,question,working\nAna,Solve 3(x+4)=27,x=5\nБен,Solve 3(x+4)=27,3x+4=27\n"


@pytest.fixture(autouse=True)
def class_file(tmp_path):
    (tmp_path / "class.csv").write_text(CLASS, encoding="utf-8")


def test_results_go_to_standard_output_and_the_receipt_to_standard_error(whywrong, tmp_path):
    result = whywrong("mark", "class.csv", "class.csv", "--format", "jsonl", "--top", "1")
    markings = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.returncode == 0
    assert [(m["student"], m["verdict"]) for m in markings] == [("Ana", "correct"), ("Бен", "incorrect")] * 2
    assert len(markings[1]["candidates"]) == 1
    assert result.stderr == "class.csv: long layout, 2 responses, 2 students, 1 question.\n" * 2
    assert [path.name for path in tmp_path.iterdir()] == ["class.csv"]


def test_a_key_marks_a_wide_table(whywrong, tmp_path):
    (tmp_path / "wide.csv").write_text("Name,Q1\nAna,1/2\nBen,2\n")
    (tmp_path / "key.csv").write_text("question_id,key\nQ1,0.5\n")
    result = whywrong("mark", "wide.csv", "--key", "key.csv", "--format", "jsonl")
    assert [json.loads(line)["verdict"] for line in result.stdout.splitlines()] == ["correct", "incorrect"]


def test_the_example_class_gives_three_files_and_three_lessons(whywrong, tmp_path):
    result = whywrong("mark", "--example", "--out", "new/marked")
    out = tmp_path / "new" / "marked"
    assert result.returncode == 0
    assert "144 responses from 24 students" in result.stdout
    assert sorted(path.name for path in out.iterdir()) == ["markings.jsonl", "marksheet.xlsx", "report.html"]
    assert len((out / "markings.jsonl").read_text().splitlines()) == 144
    assert (out / "report.html").read_text(encoding="utf-8").count('<article class="lesson">') == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "there is nothing to mark"),
        (("class.csv", "lost.csv"), "lost.csv: No such file"),
        (("class.csv", "--key", "lost.csv"), "lost.csv: No such file"),
        (("class.csv", "--out", "class.csv"), "class.csv: cannot use this folder"),
    ],
)
def test_a_failure_is_one_line(whywrong, arguments, cause):
    result = whywrong("mark", *arguments)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith(f"whywrong: {cause}")
    assert result.stderr.count("\n") == 1


def test_an_input_is_never_written_over(whywrong, tmp_path):
    (tmp_path / "markings.jsonl").write_text('{"answer": "4"}')
    result = whywrong("mark", "markings.jsonl", "--out", str(tmp_path))
    assert "would be written over this input" in result.stderr
    assert (tmp_path / "markings.jsonl").read_text() == '{"answer": "4"}'


def test_a_file_that_cannot_be_replaced_leaves_nothing_behind(whywrong, tmp_path):
    (tmp_path / "out" / "marksheet.xlsx").mkdir(parents=True)
    result = whywrong("mark", "class.csv", "--out", "out")
    assert result.returncode == 1
    assert "marksheet.xlsx: cannot be written" in result.stderr.splitlines()[-1]
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["marksheet.xlsx"]


@pytest.mark.parametrize("output_format", ["table", "jsonl"])
def test_a_closed_pipe_loses_no_file_and_prints_no_traceback(whywrong, tmp_path, output_format):
    reading, writing = os.pipe()
    os.close(reading)
    result = whywrong("mark", "class.csv", "--out", "out", "--format", output_format, stdout=writing)
    os.close(writing)
    assert "Traceback" not in result.stderr
    assert "Exception ignored" not in result.stderr
    assert (tmp_path / "out" / "report.html").exists()


def test_a_windows_code_page_shows_what_it_lacks_as_escapes(whywrong):
    result = whywrong("mark", "class.csv", PYTHONIOENCODING="cp1252")
    assert result.returncode == 0
    assert r"\u0411\u0435\u043d" in result.stdout


def test_marking_to_jsonl_loads_no_report_library(whywrong):
    result = whywrong("mark", "class.csv", "--format", "jsonl", PYTHONPROFILEIMPORTTIME="1")
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"rich", "jinja2", "xlsxwriter", "python_calamine", "math_core"}


@pytest.mark.parametrize("output_format", ["table", "jsonl"])
def test_a_doubtful_key_is_a_warning_on_standard_error(whywrong, tmp_path, output_format):
    (tmp_path / "keyed.csv").write_text("question_id,question,key,answer\nQ1,Work out 6 * 7,48,42\n")
    result = whywrong("mark", "keyed.csv", "--format", output_format)
    assert result.returncode == 0
    assert "Check the key of Q1. The key is 48, but we make the answer 42." in result.stderr
    assert "we make the answer 42" in result.stdout
