import csv
import io

from python_calamine import CalamineWorkbook

BRACKET = "Solve 3(x + 4) = 27"
WITH_IDS = ("student", "student_id", "question", "working")
WORK = [("Student 01", "007", BRACKET, "x = 5"), ("Sample Pupil", "008", BRACKET, "(("), ("Z", "999", BRACKET, "4")]


def cells(download):
    return list(csv.reader(io.StringIO(download.content.decode("utf-8-sig"))))


def marks(teacher):
    book = CalamineWorkbook.from_filelike(io.BytesIO(teacher.client.get("/assignments/1/markbook").content))
    return book.get_sheet_by_name("Marks", load_merged_cells=False).to_python()


def test_the_markbook_has_ids_as_text_and_no_zero_for_what_is_in_review(teacher):
    teacher.imports(teacher.table(WORK, WITH_IDS))
    assert [row[1:3] for row in marks(teacher)] == [["Student ID", "Q1"], ["007", 1], ["008", "unsure"], ["999", 0]]
    teacher.edits_questions(key_1="x = 6")
    assert [row[2] for row in marks(teacher)[1:]] == ["unsure"] * 3


def test_canvas_is_matched_by_id_and_lists_whoever_is_left_out(teacher, export):
    teacher.imports(teacher.table(WORK, WITH_IDS))
    form = {"files": {"file": export("canvas_gradebook.csv")}, "data": {"column": "Fractions"}}
    account = teacher.reads(teacher.client.post("/assignments/1/export/canvas/check", **form))
    assert "1 score" in account and "still in review): Sample Pupil" in account and ": Z" in account
    assert [(row[1], row[-1]) for row in cells(teacher.client.post("/assignments/1/export/canvas", **form))[2:]] == [
        ("101", "10")
    ]


def test_a_name_alone_never_sends_a_mark_to_canvas(teacher, export):
    teacher.imports(export("canvas_classic.csv"))
    teacher.imports(teacher.table([("Student 01", "1", BRACKET, "x = 5")]))
    assert teacher.rows(2)[0].student_id == teacher.rows(1)[0].student_id
    assert "Download" not in teacher.client.post("/assignments/2/export/canvas/check").text


def test_the_teachers_moodle_worksheet_is_filled_in(teacher, export):
    teacher.imports(export("moodle_worksheet.csv"), **{"text-0": "Solve 2x < 6"})
    teacher.corrects(1, score="0.5", hint="Halve the 6.")
    sheet = cells(teacher.client.post("/assignments/1/export/moodle", files={"file": export("moodle_worksheet.csv")}))
    assert [float(row[4]) if row[4] else None for row in sheet[1:4]] == [10, 5, None]
    assert "Halve the 6." in sheet[2][-1] and sheet[3][-1] == "Away that week."
    assert "Choose the grading worksheet" in teacher.client.post("/assignments/1/export/moodle/check").text


def test_the_export_page_names_who_gets_no_score(teacher):
    teacher.imports()
    teacher.imports(teacher.table([("Student 01", "1", BRACKET, "5"), ("Student 02", "1", BRACKET, "((")]))
    page = teacher.reads("/assignments/2/export")
    assert "still in review: Student 02" in page and "not in this file: Student 03, Student 04, Student 05" in page


def test_a_slip_has_the_hint_and_never_the_key(teacher):
    work = [("Student 01", "1", "Solve 3(x + 4) = 243", "3x + 4 = 243\nx = 239/3"), ("Student 02", "1", BRACKET, "((")]
    teacher.imports(teacher.table(work))
    page = teacher.reads("/assignments/1/slips")
    assert teacher.markings()[0].hint in page and "Now try" in page and "77" not in page
    assert "Student 02 Still being marked" in page


def test_a_score_for_only_some_of_the_questions_is_pointed_out(teacher):
    rows = [(who, "1", "Work out 2 + 2", "4") for who in "ABC"] + [(who, "2", "Work out 1 + 2", "((") for who in "BC"]
    teacher.imports(teacher.table(rows))
    assert "out of 1, where most were out of 2, so Canvas and Moodle get it scaled up: A" in teacher.reads(
        "/assignments/1/export"
    )
