"""What a platform or a spreadsheet did to the work, followed through to the marking."""

import csv
import io
import json
import shutil

import pytest
from typer.testing import CliRunner

from whywrong import Question, mark, mark_responses
from whywrong.cli import app
from whywrong.tables import Key, read_upload


def from_moodle(question, key, working):
    text = io.StringIO()
    csv.writer(text).writerows(
        [
            ["Last name", "Status", "Grade/1.00", "Question 1", "Response 1", "Right answer 1"],
            ["One", "Finished", "1", question, working, key],
        ]
    )
    return next(mark_responses(read_upload("quiz.csv", text.getvalue().encode()).responses))


@pytest.mark.parametrize(
    ("question", "key", "working", "verdict"),
    [
        ("Expand (x+3)2", "", "x2+6x+9", "correct"),
        ("Factorise x2+6x+9", "(x+3)2", "(x+3)2", "correct"),
        ("Factorise x2+6x+9", "(x+3)2", "(x+3)^2", "correct"),
        ("Write 3000 in standard form", "", "3 × 103", "correct"),
        ("Write 0.003 in standard form", "3 × 10-3", "3 × 10^-3", "correct"),
        ("Work out 32 + 4", "13", "32 + 4\n= 9 + 4\n= 13", "correct"),
        ("Simplify a5 × a3", "", "a(5+3)\n= a8", "correct"),
        ("Simplify a5 × a3", "", "a5+3\n= a8", "correct"),
        ("Expand 2(x+3)", "", "(x+3)2\n= 2x+6", "correct"),
        ("Factorise 9 x2-16", "", "(3x+4)(3x-4)", "unsure"),
        ("Work out 312 ÷ 310", "", "9", "unsure"),
        ("Simplify 3x0", "", "3", "unsure"),
        ("Work out 16\\frac{1}{2}", "", "4", "unsure"),
        ("Work out 32 + 4", "", "13", "unsure"),
        ("Write 8 as a power of 2", "2^3", "23", "unsure"),
        ("How many ways are there?", "25", "32", "unsure"),
        ("Simplify x^5/x^7", "", "x-2", "unsure"),
        ("Write the root of x as a power", "sqrt(x)", "x1/2", "unsure"),
        ("Differentiate e^(2x)", "", "2e2x", "unsure"),
        ("Solve 2x < 6", "x", "x", "unsure"),
        ("Solve 2x", "x", "x", "unsure"),
        ("Solve 2x", "x", "x < 3", "unsure"),
        ("Solve -4", "-2", "-2", "unsure"),
        ("Solve 2x < 6", "", "2x < 6\nx", "unsure"),
        ("Solve 6 > 2x", "x < 3", "x", "unsure"),
        ("Solve -4 ≤ 2x < 6", "", "-2 ≤ x", "unsure"),
        ("Which sign goes between 3 and 5, < or >?", "", "", "unsure"),
        ("", "x", "x", "unsure"),
        ("Solve 2x < 6", "x", "x < 3", "correct"),
        ("Solve -4 < 2x < 6", "-2", "-2 < x < 3", "correct"),
        ("Simplify 3x - 2x", "x", "x", "correct"),
        ("Work out 1/2 + 1/4", "", "45720", "unsure"),
        ("Expand 2(x+3)", "", "'=2x+6", "correct"),
        ("Solve 2x < 6", "x", "-", "blank"),
        ("Work out 1/2 + 1/4", "4-Mar", "-", "blank"),
    ],
)
def test_damaged_work_is_never_marked_wrong(question, key, working, verdict):
    marking = from_moodle(question, key, working)
    assert (marking.verdict, marking.first_wrong_step, marking.needs_review) == (verdict, None, verdict == "unsure")


@pytest.mark.parametrize(
    ("question", "key", "working", "step"),
    [
        ("Expand (x+3)2", "", "x2+9", 1),
        ("Work out 32 + 4", "13", "32 + 4\n= 9 + 4\n= 14", 3),
        ("What is the square?", "(8)2", "(-4)2", None),
        ("Work out 30 + 6", "36", "34", 1),
        ("Work out 32 + 4", "36", "13", 1),
        ("Solve 2x < 6", "x", "x > 3", 1),
        ("Solve 2x < 6", "x", "x < 4", 1),
        ("Give the largest integer with 2x < 7", "3", "4", None),
    ],
)
def test_work_that_is_wrong_on_every_reading_still_is(question, key, working, step):
    marking = from_moodle(question, key, working)
    assert (marking.verdict, marking.first_wrong_step) == ("incorrect", step)


def test_from_any_source_only_a_likely_superscript_saves_an_answer():
    assert mark("Factorise x^2+6x+9", "(x+3)2").verdict != "incorrect"
    assert mark("Expand (x+3)2", "x^2+6x+9").verdict == "unsure"
    assert mark("Work out 3 × 3", "32").verdict == "incorrect"


def test_a_doubt_leaves_the_marks_open():
    content = "name,id,section_id,1: Write 8 as a power of 2,1.0\nA,1,3,23,0\n"
    key = Key({"1": Question("1", solution="2^3 [2]")})
    (marking,) = mark_responses(read_upload("quiz.csv", content.encode(), key).responses)
    assert (marking.grade.low, marking.grade.high) == (0, 2)


def test_the_command_takes_a_canvas_quiz_there_and_back(export, tmp_path):
    arguments = ["mark", str(export("canvas_classic")), "--format", "jsonl", "--out", str(tmp_path)]
    result = CliRunner().invoke(
        app, [*arguments, "--gradebook", str(export("canvas_gradebook")), "--assignment", "5502"]
    )
    assert len([json.loads(line) for line in result.stdout.splitlines()]) == 10
    assert len((tmp_path / "earlier-attempts.jsonl").read_text().splitlines()) == 4
    assert (tmp_path / "canvas-gradebook.csv").read_text(encoding="utf-8-sig").splitlines()[2:] == [
        '"Pupil, Sample",102,008,two@example.org,Year 9,3.33',
        '"Pupil, Sample",103,009,three@example.org,Year 9,3.33',
    ]
    assert "Left out (1 response still in review): Student 01" in result.stderr


def test_the_command_fills_in_the_worksheet_but_never_over_itself(export, tmp_path, saved):
    sheet = shutil.copy(export("moodle_worksheet"), tmp_path / "moodle-worksheet.csv")
    arguments = ["mark", str(sheet), "--key", str(saved("id,question\n1,Solve 2x < 6\n")), "--out"]
    assert "written over this input" in str(CliRunner().invoke(app, [*arguments, str(tmp_path)]).exception)
    assert CliRunner().invoke(app, [*arguments, str(tmp_path / "out")]).exit_code == 0
    filled = (tmp_path / "out" / "moodle-worksheet.csv").read_text(encoding="utf-8-sig").splitlines()
    assert [row["Grade"] for row in csv.DictReader(filled)] == ["10", "0", "", "", "7.00", ""]


def test_the_command_reads_gradescope_without_marking_it(export, tmp_path):
    result = CliRunner().invoke(app, ["mark", str(export("2_Chain_rule")), "--out", str(tmp_path)])
    assert (result.exit_code, result.stdout, "no work to mark" in result.stderr) == (0, "", True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["gradescope-marks.csv", "gradescope-rubric.yaml"]
