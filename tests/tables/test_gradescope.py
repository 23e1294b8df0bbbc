import pytest

from whywrong import read_rubrics
from whywrong.records import InputError
from whywrong.tables import read_responses
from whywrong.tables.evaluations import marks_file, rubric_file


def test_evaluations_give_a_rubric_and_marks_but_no_responses(export, saved):
    reading = read_responses(export("2_Chain_rule"))
    assert (reading.responses, reading.receipts[0].students) == ([], 3)
    rubric = read_rubrics(saved(rubric_file(reading.evaluations), "rubric.yaml")).of("2")
    assert (rubric.out_of, [item.points for item in rubric.items]) == (5, [0, -2, -1])
    assert marks_file(reading.evaluations).decode().splitlines()[2:] == [
        "Student 02,008,two@example.org,2,2.5,0.5,2 3,'=see me",
        "Student 03,009,three@example.org,2,,0,,",
    ]


@pytest.mark.parametrize(
    ("footer", "points", "start"),
    [
        ("Point Values,-0.0,-2.0,-1.0\nScoring Method,negative", [0, -2, -1], 5),
        (",,,,,,,,Point Values,5,2,0\n,,,,,,,,Scoring Method,positive", [5, 2, 0], 0),
    ],
)
def test_point_values_are_paired_by_order(export, saved, footer, points, start):
    body = export("2_Chain_rule").read_text().partition("Point Values")[0]
    (evaluation,) = read_responses(saved(body + footer)).evaluations
    assert ([value for _, value in evaluation.items], evaluation.start) == (points, start)


def test_the_archive_has_a_file_for_each_question(export, saved, zipped):
    data = export("2_Chain_rule").read_bytes()
    reading = read_responses(saved(zipped({"Test/1.1_Limits.csv": data, "Test/2_Chain.csv": data}), "Test.zip"))
    assert [evaluation.question_id for evaluation in reading.evaluations] == ["1.1", "2"]


def test_missing_point_values_are_named(export, saved):
    with pytest.raises(InputError, match="3 rubric items but 0 Point Values"):
        read_responses(saved(export("2_Chain_rule").read_text().partition("Point Values")[0]))
