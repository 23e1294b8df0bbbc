import pytest

from whywrong.records import InputError
from whywrong.tables import ColumnMap, Student, UnknownLayout, merged, read_pasted, read_responses, read_upload

ODD = b"Tuesday's homework\n\nWho,Sum,Put\nAna,2 + 3,5\nBen,2 + 3,6\n"


def test_an_unknown_layout_is_shown_and_then_read_as_the_teacher_says():
    with pytest.raises(UnknownLayout) as raised:
        read_upload("odd.csv", ODD)
    shown = raised.value.preview
    assert (shown.header_row, shown.headers, shown.rows[0]) == (3, ["Who", "Sum", "Put"], ["Ana", "2 + 3", "5"])
    reading = read_upload("odd.csv", ODD, columns=ColumnMap(["student", "question", "answer"], shown.header_row))
    assert [(r.student, r.question.text, r.answer) for r in reading.responses] == [
        ("Ana", "2 + 3", "5"),
        ("Ben", "2 + 3", "6"),
    ]


def test_a_table_with_no_header_can_be_mapped():
    reading = read_upload("odd.csv", b"Ana,5,7\nBen,6,8\n", columns=ColumnMap(["student", "responses", "responses"], 0))
    assert [(r.student, r.question.id, r.working) for r in reading.responses[:2]] == [
        ("Ana", "Q1", "5"),
        ("Ana", "Q2", "7"),
    ]


@pytest.mark.parametrize(("roles", "message"), [(["student", "", ""], "no column holds"), (["scan"], "cannot be")])
def test_a_mapping_that_cannot_work_is_named(roles, message):
    with pytest.raises(InputError, match=message):
        read_upload("odd.csv", ODD, columns=ColumnMap(roles, 3))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Name\t2 + 3\nAna\t5\n", [("Ana", "2 + 3", "5")]),
        ("2x = 6\nx = 3", [(None, "", "2x = 6\nx = 3")]),
        ("x = 2, y = 3\nx = 4, y = 5", [(None, "", "x = 2, y = 3\nx = 4, y = 5")]),
        ("Question: 2 + 3\nAna: 5\nBen Lee: 6", [("Ana", "2 + 3", "5"), ("Ben Lee", "2 + 3", "6")]),
        (
            "Name: Ana\n\nStep 1: 2x = 6\nAnswer: 3\n\nx = 4",
            [("Ana", "", "Step 1: 2x = 6\nAnswer: 3"), (None, "", "x = 4")],
        ),
        ("Working\n2x = 6\nx = 3", [(None, "", "Working\n2x = 6\nx = 3")]),
        ("2x = 6\nx = 3\nAnswer:\n3", [(None, "", "2x = 6\nx = 3\nAnswer:\n3")]),
    ],
)
def test_pasted_text(text, expected):
    assert [(r.student, r.question.text, r.working) for r in read_pasted(text).responses] == expected


def test_pasted_cells_in_an_unknown_layout_are_not_taken_for_a_working():
    with pytest.raises(UnknownLayout):
        read_pasted("Who\tPut\nAna\t5\n")
    with pytest.raises(InputError, match="no work in it"):
        read_pasted(" \n")


def test_a_scan_is_found_beside_its_table_but_never_for_an_upload(saved, tmp_path):
    path = saved("student,scan\nAna,photos\\ana.jpg\n")
    assert read_responses(path).responses[0].scan == str(tmp_path / "photos" / "ana.jpg")
    (uploaded,) = read_upload(str(path), path.read_bytes()).responses
    assert (uploaded.scan, "did not come with the table" in uploaded.doubt) == ("", True)


def test_namesakes_in_different_files_stay_apart():
    files = [f"Name,Email,answer\nSam,{email}@example.org,4\n".encode() for email in ("a", "b", "A")]
    reading = merged([read_upload("class.csv", data) for data in files])
    assert [r.student for r in reading.responses] == [f"Sam ({email}@example.org)" for email in "aba"]
    assert reading.student(reading.responses[1]).email == "b@example.org"


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        (Student("Sam"), Student("Sam"), False),
        (Student("Sam", "7"), Student("Sam", email="s@example.org"), False),
        (Student("Sam", "007"), Student("Sam", "7"), False),
        (Student("Sam", email="S@example.org"), Student("Samuel", "7", "s@example.org"), True),
        (Student("Sam Lee", "1", "lee@example.org"), Student("Ana Lee", "2", "lee@example.org"), False),
        (Student("Sam Lee", "1", "old@example.org"), Student("Lee, Sam", "1", "new@example.org"), True),
        (Student("Sam", "1", moodle_id="5"), Student("Sam", "1", moodle_id="9"), True),
        (Student("Sam", "1", canvas_id="5"), Student("Sam", "1", canvas_id="9"), False),
    ],
)
def test_who_is_who(one, other, same):
    assert one.is_(other) is other.is_(one) is same
