import pytest

from whywrong.records import InputError, Question
from whywrong.tables import Student, read_key, read_responses
from whywrong.tables.platforms.losses import has_gap

HEADER = "name,id,section,section_id,submitted"
ROW = "A,1,Year 9,31,2026-03-04 09:00:00 UTC"


def test_a_classic_quiz(export):
    reading = read_responses(export("canvas_classic"))
    assert [(r.student, r.question.id, r.working) for r in reading.responses[:8]] == [
        ("Student 01", "4701", "x = 5"),
        ("Student 01", "4702", "(x+3)2"),
        ("Student 01", "4703", "7"),
        ("Student 01", "4704", "7"),
        ("Sample Pupil (008)", "4701", "3x + 4 = 27\nx=\\frac{23}{3}"),
        ("Sample Pupil (008)", "4702", "(x + 3)(x + 3)"),
        ("Sample Pupil (008)", "4704", "30"),
        ("Sample Pupil (009)", "4701", ""),
    ]
    assert reading.responses[6].question.text == "Work out 5 + 6"
    assert reading.student(reading.responses[0]) == Student("Student 01", "007", canvas_id="101")
    receipt = reading.receipts[0]
    assert (receipt.set_aside, receipt.absent, receipt.to_confirm) == (1, 2, ["4703"])


def test_the_parts_of_an_answer(saved):
    (response,) = read_responses(saved(f'{HEADER},1: Give both,1.0\n{ROW},"1\\,000,5",1.0\n')).responses
    assert response.working == "1,000, 5"


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("id,question\n4703,Work out 4 + 3", Question("4703", "Work out 4 + 3")),
        ("id,key\n4703,7", Question("4703", "", "7")),
        ("id,question\nQ1,Work out 4 + 3", Question("Q1", "Work out 4 + 3")),
    ],
)
def test_the_key_replaces_a_damaged_question(saved, key, expected):
    path = saved(f"{HEADER},4703: Work out  + 3,1.0\n{ROW},7,1.0\n")
    (response,) = read_responses(path, read_key(saved(key, "key.csv"))).responses
    assert (response.question, response.doubt) == (expected, "")


@pytest.mark.parametrize(
    "text", ["", "Solve", "Solve 2x  6", "Solve 2x6", "Work out + 3", "Work out 3 ×", "What is ?", "Add 3 to ."]
)
def test_a_gap_in_a_question(text):
    assert has_gap(text)


@pytest.mark.parametrize(
    "text",
    ["Solve 2x = 6.  Show your work.", "Work out -3 + 5", "3 + 4 =", "Solve the puzzle: Ana has 3 pens.", "Is 7 odd ?"],
)
def test_a_whole_question(text):
    assert not has_gap(text)


def test_a_new_quiz(export):
    reading = read_responses(export("canvas_new"))
    assert [(r.question.id, r.working, bool(r.doubt)) for r in reading.responses] == [
        ("801", "(x + 3)(x + 3)\n= x^{2} + 6x + 9", False),
        ("802", "x<3", False),
        ("801", "x^2+9", False),
        ("802", "x>3", False),
        ("801", "x + 3\n[picture]", True),
    ]
    assert (reading.receipts[0].layout, reading.receipts[0].absent) == ("Canvas New Quizzes", 1)


def test_a_gradebook_is_not_taken_for_answers(export):
    with pytest.raises(InputError, match="Canvas gradebook, which holds marks but no work"):
        read_responses(export("canvas_gradebook"))


def test_an_analysis_that_the_teacher_has_worked_on(saved):
    content = f"{HEADER},1:\xa0Work out 2 + 3,1,Work out 4 + 3,1\nA,101.0,Year 9,31,,5,1,7,1\nTotal,,,,,,1,,1\n"
    reading = read_responses(saved(content))
    assert [(r.question.text, r.working) for r in reading.responses] == [
        ("Work out 2 + 3", "5"),
        ("Work out 4 + 3", "7"),
    ]
    assert [student.canvas_id for student in reading.roster.values()] == ["101"]
