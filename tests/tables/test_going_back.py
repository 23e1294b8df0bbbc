import csv

import pytest

from whywrong.records import InputError, Marking, Verdict
from whywrong.reports.totals import totals
from whywrong.tables import Student, Total, canvas_gradebook, moodle_worksheet


def rows(data):
    return list(csv.reader(data.decode("utf-8-sig").splitlines()))


def by_email(name, score, **more):
    return Total(Student(f"Pupil {name}", email=f"{name}@example.org"), score, 4, **more)


def test_a_canvas_gradebook_from_the_ids_in_a_quiz():
    export = canvas_gradebook(
        [
            Total(Student("=Sam", "007", canvas_id="101"), 2.5, 4),
            Total(Student("Ana", email="ana@example.org"), 1, 2),
            Total(Student("Ben", canvas_id="103"), None, 4, note="in review"),
            Total(Student("Cy"), 4, 4),
        ],
        "Equations",
    )
    assert rows(export.data) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Equations"],
        ["Points Possible", "", "", "", "", "4"],
        ["'=Sam", "101", "007", "", "", "2.5"],
        ["Ana (ana@example.org)", "", "", "ana@example.org", "", "2"],
    ]
    assert (export.sent, [name for name, _ in export.left_out]) == (2, ["Ben", "Cy"])
    assert export.notes == [("Ana", "scaled from a total out of 2")]


@pytest.mark.parametrize("title", ["equations", "5501", "Equations (5501)"])
def test_the_teachers_gradebook_gives_the_ids_and_the_points(export, title):
    marks = [by_email("one", 3), by_email("two", 0), by_email("three", 4), Total(Student("04, Student", "999"), 4, 4)]
    filled = canvas_gradebook(marks, title, ("grades.csv", export("canvas_gradebook").read_bytes()))
    assert [(row[1], row[-1]) for row in rows(filled.data)] == [
        ("ID", "Equations (5501)"),
        ("", "2000"),
        ("101", "1500"),
        ("102", "0"),
    ]
    assert filled.left_out == [
        ("04, Student", "no row of the gradebook has their id or email"),
        ("04, Student", "no work was matched to them"),
        ("Pupil, Sample (009)", "they are excused in Canvas"),
    ]
    assert filled.notes == [("Pupil, Sample (008)", "0 replaces 3.00")]


def test_two_students_with_one_id_are_both_left_out(export):
    twins = [Total(Student(name, email="one@example.org"), 4, 4) for name in ("Ana", "Ben")]
    filled = moodle_worksheet(twins, "sheet.csv", export("moodle_worksheet").read_bytes())
    assert (filled.sent, filled.left_out[1]) == (0, ("Ben", "another student has the same id or email"))


def test_a_moodle_worksheet_keeps_every_other_cell(export):
    data = export("moodle_worksheet").read_bytes()
    marks = [
        by_email("one", 3, feedback="Is x < 3?\nCheck."),
        by_email("two", None, note="in review"),
        by_email("five", 4),
    ]
    filled = moodle_worksheet(marks, "sheet.csv", data)
    expected = rows(data)
    expected[1][4], expected[1][10] = "7.5", '<p>Neat work.</p><p class="whywrong">Is x &lt; 3?<br>Check.</p>'
    assert (rows(filled.data), filled.sent) == (expected, 1)
    assert {("Pupil two", "in review"), ("Student 05", "their grade is locked in Moodle")} < {*filled.left_out}
    assert len(filled.left_out) == 5
    assert moodle_worksheet(marks, "again.csv", filled.data).data == filled.data


def test_a_worksheet_with_decimal_commas_gets_them_back():
    data = "ID;Vollständiger Name;Bewertung;Bestwertung\nTeilnehmer/in501;A;;10,00\n".encode("cp1252")
    filled = moodle_worksheet([Total(Student(moodle_id="501"), 1, 3)], "sheet.csv", data)
    assert rows(filled.data)[1] == ["Teilnehmer/in501", "A", "3,33", "10,00"]


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"Name,Grade\nA,1", "not a Moodle grading worksheet"), (b"Identifier,Grade,Scale\nParticipant 1,,Good", "scale")],
)
def test_a_worksheet_that_cannot_be_filled_is_named(content, message):
    with pytest.raises(InputError, match=message):
        moodle_worksheet([], "sheet.csv", content)


@pytest.mark.parametrize(
    ("verdicts", "score", "note"),
    [
        ("correct incorrect", 1, ""),
        ("incorrect incorrect", 0, ""),
        ("correct blank", 1, "1 blank answer counted as 0"),
        ("blank blank", None, "every answer is blank"),
        ("correct unsure", None, "1 response still in review"),
        ("unreadable incorrect", None, "1 response still in review"),
    ],
)
def test_nothing_undecided_becomes_a_zero(verdicts, score, note):
    markings = [Marking(None, "A", str(n), Verdict(verdict)) for n, verdict in enumerate(verdicts.split())]
    (total,) = totals((Student("A", "1"), marking) for marking in markings)
    assert (total.score, total.out_of, total.note) == (score, 2, note)


def test_a_flag_or_a_second_response_holds_a_score_back():
    right, flagged = (Marking(None, "A", "Q1", Verdict.CORRECT, needs_review=flag) for flag in (False, True))
    found = totals([(Student("A"), flagged), (Student("B"), right), (Student("B"), right)])
    assert [total.score for total in found] == [None, None]
